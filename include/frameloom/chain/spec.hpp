#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "frameloom/chain/value.hpp"
#include "frameloom/core/encoding.hpp"
#include "frameloom/core/error.hpp"
#include "frameloom/core/extent.hpp"
#include "frameloom/core/format.hpp"
#include "frameloom/core/text.hpp"

namespace frameloom {

/// The name of the picture that feeds a chain.
inline constexpr std::string_view chain_input = "@input";

/// The sampler that a pass's source is bound to.
inline constexpr std::string_view source_sampler = "sourceTex";

/// What a target or an input is like.
struct Shape {
    Extent extent;
    Format format = Format::rgba8_srgb;
    std::uint32_t mips = 1;

    /// Texel bytes of all its mips, unaligned.
    [[nodiscard]] std::uint64_t bytes() const;
    bool operator==(const Shape&) const = default;
};

/// As in "960x540 rgba16f" or "64x64 r8, 7 mips".
[[nodiscard]] std::string to_string(const Shape& shape);

/// What a size is a fraction of.
enum class Anchor : std::uint8_t {
    source,  ///< The pass's own source.
    input,   ///< What feeds the chain.
    output,  ///< The output size that was asked for, or else the input's.
    named,   ///< A pass, or an external of known shape.
    texel,   ///< One texel, which makes the fraction an absolute size.
};

enum class Rounding : std::uint8_t { down, nearest };

/// A width or a height: a fraction of its anchor's, rounded (halves go up), and at least one texel.
struct Length {
    Anchor anchor = Anchor::source;
    std::string name;  ///< For `Anchor::named`.
    std::uint32_t numerator = 1;
    std::uint32_t denominator = 1;
    Rounding rounding = Rounding::down;

    bool operator==(const Length&) const = default;
};

/// How big a pass's target is. The default is the size of its source.
struct Size {
    Length width;
    Length height;

    static Size of_source(std::uint32_t numerator = 1, std::uint32_t denominator = 1, Rounding = Rounding::down);
    static Size of_input(std::uint32_t numerator = 1, std::uint32_t denominator = 1, Rounding = Rounding::down);
    static Size of_output(std::uint32_t numerator = 1, std::uint32_t denominator = 1, Rounding = Rounding::down);
    static Size of_pass(std::string name, std::uint32_t numerator = 1, std::uint32_t denominator = 1,
                        Rounding = Rounding::down);
    static Size absolute(Extent extent);
    static Size half() { return of_source(1, 2); }
    static Size quarter() { return of_source(1, 4); }

    bool operator==(const Size&) const = default;
};

enum class Filter : std::uint8_t { linear, nearest };

/// What lies outside 0..1. The border is transparent black.
enum class Wrap : std::uint8_t { clamp, repeat, mirror, border };

/// A sampler and what it reads.
struct PassInput {
    std::string sampler;
    std::string from;             ///< An earlier pass, "@input", or an external such as "@motion".
    bool previous_frame = false;  ///< Of a persistent pass, which may then be any pass, this one included.
    Filter filter = Filter::linear;
    Wrap wrap = Wrap::clamp;
    /// Reads `from` as it was that many frames ago, and as zeros before that. It may be any pass, "@input", an
    /// external of known shape or a persistent resource; the plan keeps as many frames as are read.
    std::uint32_t frames_back = 0;
    bool mips = false;       ///< Sees every mip of `from`, which the plan then makes. Other readers are not affected.
    bool blend_mips = true;  ///< Whether a linear filter also mixes two mips, or takes the nearest one.

    bool operator==(const PassInput&) const = default;
};

/// A storage image or a buffer block of a shader, and the chain's resource that it reads and writes.
struct PassStorage {
    std::string variable;  ///< The image's name, or the block's.
    std::string resource;

    bool operator==(const PassStorage&) const = default;
};

/// What Frameloom can fill a member of a shader's block with. Later releases may add meanings.
enum class Meaning : std::uint8_t {
    time,                ///< In seconds.
    time_delta,          ///< Seconds since the last frame; 0 in the first, and where time has stepped back.
    frame,               ///< The frame's index.
    pointer,             ///< Its UV, then 1 while a button is held, then 0.
    far_depth,           ///< "@depth" at the far plane.
    reprojection,        ///< From this frame's clip space to the last one's.
    history_params,      ///< The input's width and height, 1 if history is available, and 0.
    target_size,         ///< Width, height and their inverses; a member of two components gets the first two.
    size,                ///< The same of `BoundValue::size`.
    quad_matrix,         ///< Takes the quad of a vertex shader, from 0 to 1, onto the whole target.
    timestamp,           ///< When a video shows the frame, in seconds; `time` where the host does not say.
    frame_rate,          ///< Frames a second.
    frame_microseconds,  ///< How long a frame lasts at that rate, as an integer.
};

/// As chain files spell it.
[[nodiscard]] std::string_view to_string(Meaning meaning);

/// A member of a shader's blocks that is filled by meaning, whatever the shader's format calls it.
struct BoundValue {
    std::string member;
    Meaning meaning = Meaning::time;
    Size size;                  ///< For `Meaning::size`, as in `Size::of_pass("blur")`. By default the source's.
    std::uint32_t modulus = 0;  ///< For `Meaning::frame`: the count starts again there, unless it is 0.

    bool operator==(const BoundValue&) const = default;
};

/// A shader as GLSL text or as SPIR-V.
struct ShaderCode {
    std::string glsl;
    std::vector<std::uint32_t> spirv;  ///< Used instead of `glsl` unless empty.
    std::filesystem::path file;        ///< Named in errors; includes are relative to it. It is not read.
    std::uint32_t first_line = 1;      ///< Where in `file` the text begins.
    std::shared_ptr<const FileReader> read_include = nullptr;  ///< If null, includes come from the disk.

    bool operator==(const ShaderCode&) const = default;
};

/// A fragment shader, over the whole target unless a vertex shader moves it.
struct FragmentProgram {
    ShaderCode code;
    /// Runs on the four corners of one quad, whose position (location 0) and UV (location 1) go from 0 to 1.
    std::optional<ShaderCode> vertex = std::nullopt;

    bool operator==(const FragmentProgram&) const = default;
};

/// A compute shader, whose target is the storage image that `PassSpec::storage` does not name.
struct ComputeProgram {
    ShaderCode code;
    std::optional<Extent> block;  ///< The texels that one work group covers; by default one per invocation.

    bool operator==(const ComputeProgram&) const = default;
};

/// Later releases may add kinds.
using Program = std::variant<FragmentProgram, ComputeProgram>;

/// One pass of a chain, as declared. The fields mean what the keys of a chain file do.
struct PassSpec {
    std::string name;
    Program program;
    Size size;
    std::optional<Format> format;  ///< By default the source's.
    std::string source;            ///< Bound to "sourceTex". By default the pass before, or "@input" for the first.
    bool source_previous_frame = false;
    Filter filter = Filter::linear;
    Wrap wrap = Wrap::clamp;
    std::vector<PassInput> inputs;
    Values push;
    std::uint32_t mips = 1;
    bool persistent = false;
    bool frame_history = false;
    std::string owner;                     ///< The pass receives the parameters that have this owner.
    std::string origin;                    ///< Where it was declared, as "trail.toml:14"; errors begin with it.
    std::uint32_t source_frames_back = 0;  ///< `PassInput::frames_back` for the source.
    bool source_mips = false;              ///< `PassInput::mips` for the source.
    std::vector<PassStorage> storage;
    std::vector<BoundValue> bind;
    /// Of its target. Nothing is converted to it. By default that of its source, with the recipe's `output`.
    std::optional<Encoding> encoding;
    Location location;  ///< `origin` as fields, for `Error::location`. Messages use it where `origin` is empty.
    /// For a loader that offers a shader all that its format has. Samplers are then matched by name alone, and there
    /// is no warning of what the shader leaves unused.
    bool foreign = false;

    bool operator==(const PassSpec&) const = default;
};

}  // namespace frameloom
