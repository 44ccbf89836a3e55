#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "frameloom/core/extent.hpp"

// A pass as a layer of a convolutional network. Its target is cut into equal cells, each of one texel or of several
// that hold one pixel's channels, and every cell is the same function of the texels around it.
namespace frameloom::shader::matrix {

// What lies past an image's edge.
enum class Outside : std::uint32_t { clamp, repeat, mirror, zero };

// clamp(slope * n + offset, low, high), where n counts cells or work groups along one axis.
struct Line {
    double slope = 1;
    double offset = 0;
    double low = -std::numeric_limits<double>::infinity();
    double high = std::numeric_limits<double>::infinity();

    auto operator<=>(const Line&) const = default;
};

struct Read {
    // The lines give a texel's index, or a place between texels that the sampler filters at.
    enum class Place : std::uint32_t { texel, between };

    std::array<Line, 2> lines;
    std::uint32_t sampler = 0;  // Among the shader's.
    Place place = Place::texel;
    Outside outside = Outside::clamp;
    std::uint32_t channels = 4;

    // libc++ 16 has no three-way comparison of arrays.
    bool operator<(const Read& other) const {
        const auto fields = [](const Read& of) {
            return std::tie(of.lines[0], of.lines[1], of.sampler, of.place, of.outside, of.channels);
        };
        return fields(*this) < fields(other);
    }
};

// A function of a cell. Operands are earlier nodes unless it says otherwise.
struct Node {
    enum class Op : std::uint32_t {
        constant,  // `number`.
        texel,     // Channel `second` of read `first`.
        sum,       // The layer's sum `first`.
        scaled,    // `first` times `number`.
        add,
        minimum,
        maximum,
        half,  // `first`, rounded to a half float.
    };

    Op op = Op::constant;
    std::uint32_t first = 0;
    std::uint32_t second = 0;
    float number = 0;

    auto operator<=>(const Node&) const = default;
};

// A feature, which is a node without sums, as it is at a neighbouring cell.
struct Term {
    std::uint32_t feature = 0;
    std::int32_t dy = 0;
    std::int32_t dx = 0;
    float weight = 0;

    auto operator<=>(const Term&) const = default;
};

using Sum = std::vector<Term>;

struct Layer {
    Extent cell{1, 1};
    std::vector<Read> reads;
    std::vector<Node> nodes;
    std::vector<Sum> sums;
    std::vector<std::uint32_t> outputs;  // Four nodes for each texel of a cell, row by row.

    [[nodiscard]] std::uint32_t multiplies() const;

    // For each read, whether a feature has it.
    [[nodiscard]] std::vector<bool> weighted_reads() const;
};

inline constexpr std::int32_t max_reach = 4;  // In cells, to either side.
inline constexpr std::uint32_t max_cell_texels = 32;

// For the cache.
std::string to_bytes(const Layer& layer);
Layer from_bytes(std::string_view bytes);

}  // namespace frameloom::shader::matrix
