#include "loaders/mpv/pass_writer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"
#include "loaders/mpv/volumes.hpp"

namespace frameloom::mpv {
namespace {

// What every device offers for push constants, in 32-bit values.
constexpr std::size_t max_pushed_values = 32;

constexpr std::string_view geometry_macros = R"(#define {name}_size {size}
#define {name}_pt (1.0 / {size})
#define {name}_off {corner}
#define {name}_mul 1.0
#define {name}_rot mat2(1.0)
#define {name}_pos {position}
#define {name}_map(id) {mapped}
)";

constexpr std::string_view sampling_macros = R"(#define {name}_raw {sampler}
#define {name}_tex(position) textureLod({sampler}, position, 0.0)
#define {name}_texOff(offset) textureLod({sampler}, {name}_pos + {name}_pt * vec2(offset), 0.0)
#define {name}_gather(position, channel) textureGather({sampler}, position, channel)
)";

constexpr std::string_view table_macros = R"(#define {name} {value}
#define {name}_tex(position) textureLod({value}, position, 0.0)
)";

constexpr std::string_view fragment_interface = R"(layout(location = 0) in vec2 flUv;
layout(location = 0) out vec4 flColor;
)";

constexpr std::string_view compute_interface = R"(layout(local_size_x = {}, local_size_y = {}) in;
layout(binding = {}, {}) writeonly uniform image2D out_image;
#define flUv flMap(gl_GlobalInvocationID)
#define gl_FragCoord vec4(vec2(gl_GlobalInvocationID) + 0.5, 0.0, 1.0)
)";

// Shaders gather at texel centres, where four footprints meet, and count on hardware to round the coordinate to 1/256
// of a texel. Where a device does not, float error picks the footprint; a quarter of that step settles it on all.
constexpr std::string_view steady_gather = R"(vec4 flGather(sampler2D image, vec2 at, ivec2 offset, int channel) {
    at += (vec2(offset) + 1.0 / 1024.0) / vec2(textureSize(image, 0));
    if (channel == 0) return textureGather(image, at, 0);
    if (channel == 1) return textureGather(image, at, 1);
    return channel == 2 ? textureGather(image, at, 2) : textureGather(image, at, 3);
}
vec4 flGather(sampler2D image, vec2 at, ivec2 offset) { return flGather(image, at, offset, 0); }
vec4 flGather(sampler2D image, vec2 at, int channel) { return flGather(image, at, ivec2(0), channel); }
vec4 flGather(sampler2D image, vec2 at) { return flGather(image, at, 0); }
#define textureGather flGather
#define textureGatherOffset flGather
)";

bool gathers(std::string_view code) {
    return code.find("_gather") != std::string_view::npos || code.find("textureGather") != std::string_view::npos;
}

Format target_format(std::uint32_t components) {
    return components == 1 ? Format::r16f : components == 2 ? Format::rg16f : Format::rgba16f;
}

// The UV stays untouched where it can: only then is a read known to be of the pass's own texel.
std::string mapped(std::string_view uv, const Mapping& mapping) {
    if (mapping == Mapping{}) return std::string(uv);
    return concat("(", uv, " * ", glsl_vec2(mapping.scale), " + ", glsl_vec2(mapping.shift), ")");
}

// libplacebo turns these on for every shader, so authors leave them out.
std::string subgroup_extensions(std::string_view code) {
    std::string lines;
    if (code.find("subgroup") == std::string_view::npos && code.find("Subgroup") == std::string_view::npos)
        return lines;
    for (const char* part : {"basic", "vote", "arithmetic", "ballot", "shuffle", "clustered", "quad"}) {
        lines += concat("#extension GL_KHR_shader_subgroup_", part, " : enable\n");
    }
    return lines;
}

}  // namespace

std::string glsl_vec2(Pair pair) {
    return fmt::format("vec2({:#}, {:#})", pair[0], pair[1]);
}

PassWriter::PassWriter(Extent extent, std::uint32_t components, std::optional<Compute> compute)
    : extent_(extent), components_(components), compute_(compute) {}

void PassWriter::bind(std::string_view name, const Image& image, const Mapping& mapping, bool sampled) {
    if (image.table == nullptr) {
        declare(fmt::format(
            geometry_macros, fmt::arg("name", name), fmt::arg("size", glsl_vec2(sides_of(image.extent))),
            fmt::arg("corner", glsl_vec2(image.window.corner)), fmt::arg("position", mapped("flUv", mapping)),
            fmt::arg("mapped", mapped("flMap(id)", mapping))));
        if (sampled)
            declare(
                fmt::format(sampling_macros, fmt::arg("name", name), fmt::arg("sampler", sampler_for(name, image))));
    } else if (sampled) {
        std::string value = sampler_for(name, image);
        if (is_volume(image.table)) {
            volume_samplers_.push_back(value);
            value = volume_constant(*image.table, volume_samplers_.size() - 1);
        }
        declare(fmt::format(table_macros, fmt::arg("name", name), fmt::arg("value", value)));
    }
}

void PassWriter::bind_storage(StorageDeclaration declaration, const std::string& resource) {
    storage_.emplace_back(std::move(declaration), resource);
}

bool PassWriter::widen(std::uint32_t components) {
    const Format before = target_format(components_);
    components_ = std::max(components_, components);
    return target_format(components_) != before;
}

void PassWriter::set_code(std::string_view code, const Place& place, std::shared_ptr<const FileReader> read_include) {
    code_ = code.substr(0, code.find_last_not_of(" \t\n") + 1);
    place_ = place;
    read_include_ = std::move(read_include);
}

void PassWriter::write(PassSpec& spec) const {
    spec.bind = bound_;
    const auto last_line = place_.line + std::ranges::count(code_, '\n');
    const ShaderCode code{
        .glsl = concat(subgroup_extensions(code_), stage_interface(), resources(), volume_functions(volume_samplers_),
                       gathers(code_) ? steady_gather : "", declarations_, "#line ", place_.line, "\n", code_,
                       "\n\n#line ", last_line, "\n", main_function()),
        .file = place_.file,
        .read_include = read_include_,
    };
    spec.program = compute_ ? Program(ComputeProgram{code, compute_->block}) : FragmentProgram{code};
    spec.size = Size::absolute(extent_);
    spec.format = target_format(components_);
    spec.source = source_ ? source_->from : "@input";
    spec.inputs = inputs_;
    spec.push = pushed_;
    spec.storage.clear();
    for (const auto& [declaration, resource] : storage_) spec.storage.push_back({declaration.variable, resource});
}

// An image has one sampler, under however many names it is bound.
const std::string& PassWriter::sampler_for(std::string_view name, const Image& image) {
    PassInput input{.sampler = concat(name, "_raw"), .from = image.from};
    if (image.table != nullptr) {
        input.filter = image.table->filter;
        input.wrap = image.table->wrap;
    } else if (!source_) {
        source_ = input;
    }
    if (source_ && source_->from == image.from) return source_->sampler;
    const auto found = std::ranges::find(inputs_, image.from, &PassInput::from);
    return (found != inputs_.end() ? *found : inputs_.emplace_back(std::move(input))).sampler;
}

std::string PassWriter::stage_interface() const {
    const std::string map = concat("#define flMap(id) ((vec2(id) + 0.5) / ", glsl_vec2(sides_of(extent_)), ")\n");
    if (!compute_) return concat(map, fragment_interface);
    return map + fmt::format(compute_interface, compute_->threads.width, compute_->threads.height, inputs_.size() + 2,
                             to_string(target_format(components_)));
}

std::string PassWriter::resources() const {
    std::string text;
    const auto add_sampler = [&text](std::size_t binding, const PassInput& input) {
        text += concat("layout(binding = ", binding, ") uniform sampler2D ", input.sampler, ";\n");
    };
    if (source_) add_sampler(0, *source_);
    for (std::size_t index = 0; index < inputs_.size(); ++index) add_sampler(index + 1, inputs_[index]);
    std::size_t binding = inputs_.size() + 3;  // After the values and the target.
    for (const auto& [declaration, resource] : storage_) {
        text += concat("layout(binding = ", binding++, ", ", declaration.qualifiers, ") ", declaration.glsl);
    }
    if (values_.empty()) return text;
    const std::string layout =
        values_.size() <= max_pushed_values ? "push_constant" : concat("binding = ", inputs_.size() + 1);
    return text + fmt::format("layout({}) uniform flValues {{ {}; }};\n", layout, fmt::join(values_, "; "));
}

std::string PassWriter::main_function() const {
    if (compute_) return "void main() { hook(); }\n";
    if (alpha_.empty()) return "void main() { flColor = hook(); }\n";
    return concat("void main() { flColor = vec4(vec3(hook()), ", alpha_, "); }\n");
}

}  // namespace frameloom::mpv
