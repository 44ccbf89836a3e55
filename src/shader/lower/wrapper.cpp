#include "shader/lower/wrapper.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "shader/lower/encoding.hpp"

namespace frameloom::shader {
namespace {

bool in_quads(const KernelSpec& spec) {
    return std::ranges::any_of(spec.passes, &Shader::needs_quads, &KernelPass::fragment);
}

// Sets `first`, the texel to shade, and returns if there is none. Vulkan does not say which invocations make a quad,
// but in a work group of one row lavapipe and NVIDIA take four in a row. All four must stay for the others.
std::string find_texel(const KernelSpec& spec) {
    if (!in_quads(spec)) {
        return concat("    ivec2 first = ivec2(gl_GlobalInvocationID.xy) * ivec2(1, ", spec.rows,
                      ");\n    if (any(greaterThanEqual(first, extent))) return;\n");
    }
    return concat("    const uvec2 tile = uvec2(", spec.work_group.width, ", ", spec.work_group.height, R"();
    uint quad = gl_LocalInvocationIndex / 4u;
    ivec2 first = ivec2(gl_WorkGroupID.xy * tile + 2u * uvec2(quad % (tile.x / 2u), quad / (tile.x / 2u)));
    if (any(greaterThanEqual(first, extent))) return;
    flLane = gl_SubgroupInvocationID;
    first += ivec2(flLane & 1u, flLane >> 1 & 1u);
)");
}

std::string declarations(const KernelSpec& spec, const Kernel& kernel) {
    const Extent group = in_quads(spec) ? Extent{spec.work_group.width * spec.work_group.height, 1} : spec.work_group;
    std::string text = concat(in_quads(spec) ? "#extension GL_KHR_shader_subgroup_basic : require\nuint flLane;\n" : "",
                              "layout(local_size_x = ", group.width, ", local_size_y = ", group.height,
                              ") in;\nvec2 flUv;\nvec4 flFragCoord;\n");
    constexpr std::string_view sampler_types[] = {"sampler2D", "sampler3D", "samplerCube"};
    const std::vector<Dimension> inputs = input_dimensions(spec);
    for (std::size_t input = 0; input < inputs.size(); ++input) {
        text += concat("layout(binding = ", input, ") uniform ", sampler_types[static_cast<int>(inputs[input])],
                       " flInput", input, ";\n");
    }
    for (std::size_t pass = 0; pass < spec.passes.size(); ++pass) {
        text += concat("vec4 flColor", pass, ", flForwarded", pass, ";\nvoid flShade", pass, "() {}\n");
        if (!spec.passes[pass].stored) continue;
        text += target_declaration(*kernel.passes[pass].target, spec.passes[pass].format, concat("flTarget", pass));
    }
    return text;
}

// The row and the offset are constants once calls are inlined. They are summed first, so that two rows which read one
// texel spell its position alike, and the driver keeps one read.
std::string shade_function(const KernelSpec& spec) {
    std::string text = R"(
vec2 size, first_centre;
float row;

vec2 flUvAt(const vec2 offset) {
    return (first_centre + (offset + vec2(0.0, row))) / size;
}

void shade() {
    flFragCoord = vec4(first_centre + vec2(0.0, row), 0.0, 1.0);
    flUv = flUvAt(vec2(0.0));
)";
    for (std::size_t pass = 0; pass < spec.passes.size(); ++pass) {
        text += concat("    flShade", pass, "();\n");
        const Format format = spec.passes[pass].format;
        if (pass + 1 == spec.passes.size() || !can_forward(format)) continue;
        text += concat("    flForwarded", pass, " = ", read_back(concat("flColor", pass), format, spec.half_rounding),
                       ";\n");
    }
    return text + "}\n";
}

// Every row is shaded before any is stored, so that all their reads can be in flight together. The last rows may lie
// past the edge, as a draw's helper invocations do, unless shading them would write to storage.
std::string main_function(const KernelSpec& spec) {
    const bool has_effects = std::ranges::any_of(spec.passes, &Shader::writes_storage, &KernelPass::fragment);
    std::string shading, storing;
    for (std::uint32_t row = 0; row < spec.rows; ++row) {
        const std::string if_inside =
            concat("if (first.y + ", row, " < extent.y", in_quads(spec) ? " && first.x < extent.x" : "", ") ");
        shading += concat("    row = ", row, ";\n    ", has_effects ? if_inside : "", "shade();\n");
        storing += concat("    ", if_inside, "{\n");
        for (std::size_t pass = 0; pass < spec.passes.size(); ++pass) {
            if (!spec.passes[pass].stored) continue;
            const std::string result = concat("result", row, "_", pass);
            shading +=
                concat("    vec4 ", result, " = ", encoded(concat("flColor", pass), spec.passes[pass].format), ";\n");
            storing += concat("        imageStore(flTarget", pass, ", first + ivec2(0, ", row, "), ", result, ");\n");
        }
        storing += "    }\n";
    }
    const auto stored = std::ranges::find(spec.passes, true, &KernelPass::stored) - spec.passes.begin();
    const std::string extent = spec.extent ? concat("ivec2(", spec.extent->width, ", ", spec.extent->height, ")")
                                           : concat("imageSize(flTarget", stored, ")");
    return concat("void main() {\n    ivec2 extent = ", extent, ";\n", find_texel(spec), R"(    size = vec2(extent);
    first_centre = vec2(first) + 0.5;
)",
                  shading, storing, "}\n");
}

}  // namespace

std::vector<Dimension> input_dimensions(const KernelSpec& spec) {
    std::vector<Dimension> inputs;
    for (const KernelPass& pass : spec.passes) {
        for (std::size_t sampler = 0; sampler < pass.fragment->samplers.size(); ++sampler) {
            const KernelRead& read = pass.reads.at(sampler);
            if (!pass.fragment->samplers[sampler].used || read.forwarded) continue;
            if (read.index >= inputs.size()) inputs.resize(read.index + 1);
            inputs[read.index] = pass.fragment->samplers[sampler].dimension;
        }
    }
    return inputs;
}

std::string write_wrapper(const KernelSpec& spec, const Kernel& kernel) {
    return concat(declarations(spec, kernel), encoding_functions(), shade_function(spec), main_function(spec));
}

}  // namespace frameloom::shader
