#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "frameloom/chain/recipe.hpp"

#include "loaders/mpv/blocks.hpp"
#include "loaders/mpv/code.hpp"
#include "loaders/mpv/expression.hpp"

// An mpv user shader as it was declared, before any size is known.
namespace frameloom::mpv {

inline constexpr std::size_t max_binds = 32;         // Of one pass.
inline constexpr std::size_t max_variables = 1024;   // Of one buffer.
inline constexpr std::size_t max_parameters = 1024;  // Of one file, the choices of its enumerations counted too.

// In the order in which they fire. The picture may change its size up to MAIN.
inline constexpr auto hook_points = std::to_array<std::string_view>(
    {"RGB", "XYZ", "LUMA", "CHROMA", "ALPHA", "CHROMA_SCALED", "ALPHA_SCALED", "NATIVE", "MAIN", "LINEAR", "SIGMOID",
     "PREKERNEL", "POSTKERNEL", "SCALED", "PREOUTPUT", "OUTPUT"});

inline bool contains(const auto& names, std::string_view name) {
    return std::ranges::find(names, name) != std::end(names);
}

// MAINPRESUB is MAIN before subtitles are drawn, and there are none.
inline std::string_view canonical(std::string_view name) {
    return name == "MAINPRESUB" ? "MAIN" : name;
}

// A texture's name where a directive gives it.
struct Reference {
    std::string_view name;
    Place place;
};

struct Compute {
    Extent block;
    Extent threads;
};

// A block that starts with none of TEXTURE, PARAM and BUFFER.
struct Pass {
    std::string name;  // Its DESC, or its number in the file. The chain tells equal ones apart.
    Place place;
    Code code;
    std::uint32_t code_line = 1;
    std::vector<std::string_view> hooks;
    std::vector<Reference> binds;
    std::string_view save = "HOOKED";
    std::optional<Expression> width;
    std::optional<Expression> height;
    std::optional<Expression> when;
    std::optional<std::uint32_t> components;
    std::array<double, 2> offset{};
    bool align = false;
    std::optional<Compute> compute;

    // Those of WHEN, WIDTH and HEIGHT that it has.
    [[nodiscard]] std::vector<const Expression*> expressions() const;
    // Every texture that it binds or measures.
    [[nodiscard]] std::vector<Reference> references() const;
};

// A TEXTURE block.
struct Table {
    std::string_view name;
    std::vector<std::uint32_t> size;       // One to three sides.
    std::shared_ptr<const Pixels> pixels;  // The slices of a volume lie one below the other.
    Filter filter = Filter::nearest;
    Wrap wrap = Wrap::clamp;
    std::optional<ResourceSpec> storage;  // With STORAGE, still unnamed. `pixels` is then null if there is no data.

    [[nodiscard]] Extent slice() const;
};

// A BUFFER block.
struct Buffer {
    std::string_view name;
    std::vector<std::string_view> variables;
    std::string members;    // Their declarations, in GLSL.
    ResourceSpec resource;  // Still unnamed. Only one with STORAGE is persistent, and may be written.
};

// A PARAM block.
struct Tunable {
    // Where its value comes from. mpv fills in a few parameters by their names, and so do we.
    enum class Source : std::uint8_t { user, time, chroma_offset_x, chroma_offset_y };

    Parameter parameter;
    std::string_view type;  // "float", "int", "uint", or "DEFINE" for an integer macro.
    Source source = Source::user;
};

// Its parts point into its own strings, so it is never copied or moved.
struct ShaderFile {
    // Parses `bytes` as an editor saved them. Throws with the file and line.
    ShaderFile(std::string file_name, std::string_view bytes, std::string owner_name);
    ShaderFile(const ShaderFile&) = delete;
    ShaderFile& operator=(const ShaderFile&) = delete;

    std::string name;
    std::string text;
    std::string owner;  // Of its parameters. No two files of a recipe have the same.
    std::vector<Pass> passes;
    std::vector<Table> tables;
    std::vector<Buffer> buffers;
    std::vector<Tunable> tunables;
    std::shared_ptr<const FileReader> read_include;
};

using ShaderFiles = std::vector<std::shared_ptr<const ShaderFile>>;

Pass parse_pass(const Block& block, std::string_view unnamed);
Table parse_table(const Block& block);
Buffer parse_buffer(const Block& block);
Tunable parse_tunable(const Block& block);

}  // namespace frameloom::mpv
