#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "frameloom/chain/history.hpp"
#include "frameloom/chain/plan.hpp"

#include "shader/shader.hpp"

namespace frameloom::steps {

// The built-in values that change from frame to frame.
struct FrameValues {
    std::uint64_t index = 0;
    double time = 0;
    double time_delta = 0;
    double timestamp = 0;
    double frame_rate = 30;
    std::array<float, 4> pointer{};
    float far_depth = 1;
    Matrix reprojection = identity_matrix;
    std::array<float, 4> history_params{};
};

// The contents of one of a pass's blocks. Names are looked up once, here; a frame only copies.
class BlockValues {
public:
    // Throws `invalid_shader` if a value does not have its member's type. `block` must outlive this.
    BlockValues(const shader::Block& block, const PlannedPass& pass, std::vector<std::string>& warnings);

    [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(bytes_.size()); }

    void write(const FrameValues& frame, std::span<std::byte> destination) const;

private:
    struct PerFrame {
        const shader::Member* member;
        Meaning meaning;
        std::uint32_t modulus;
    };

    std::vector<std::byte> bytes_;
    std::vector<PerFrame> per_frame_;
};

struct PassValues {
    std::optional<BlockValues> push_constants;
    std::vector<BlockValues> uniform_blocks;  // One for each of the shader's.
};

// The block's words that hold sizes, which no frame and no setting changes, by their offsets.
std::map<std::uint32_t, std::uint32_t> size_words(const shader::Block& block, const PlannedPass& pass);

PassValues fill_blocks(const shader::Shader& shader, const PlannedPass& pass, std::vector<std::string>& warnings);

}  // namespace frameloom::steps
