#include "shader/matrix/kernel.hpp"

#include <algorithm>
#include <span>

#include "core/text.hpp"
#include "shader/compile/glsl.hpp"
#include "shader/lower/encoding.hpp"
#include "shader/matrix/expressions.hpp"
#include "shader/matrix/khr.hpp"
#include "shader/matrix/product.hpp"
#include "shader/spirv/module.hpp"

namespace frameloom::shader::matrix {
namespace {

constexpr std::string_view kernel_extensions = R"(#extension GL_KHR_shader_subgroup_basic : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#extension GL_EXT_control_flow_attributes : require
)";

constexpr std::string_view kernel_helpers = R"(
uvec2 in_planes(uvec2 texel, uvec2 planes, uvec2 plane) {
    return texel % planes * plane + texel / planes;
}

uint pair(float low, float high) {
    return packFloat2x16(f16vec2(low, high));
}
)";

constexpr std::string_view main_function = R"(
void main() {
    // No round has a branch, so that all their reads can be in flight together.
    const ivec2 origin = ivec2(gl_WorkGroupID.xy) * tile_size;
    UNROLL for (uint first = 0; first < staged_cells; first += gl_WorkGroupSize.x) {
        const uint index = min(first + gl_LocalInvocationIndex, staged_cells - 1);
        stage(origin + window_corner + ivec2(index % staged_width, index / staged_width), index * stride);
    }
    barrier();

    const uvec2 corner = uvec2(gl_SubgroupID % subgroups_across * m, gl_SubgroupID / subgroups_across * rows);
    const uint strips = (corner.y * staged_width + corner.x) * stride;
    Sums sums[rows * blocks];
    UNROLL for (uint index = 0; index < rows * blocks; ++index) sums[index] = Sums(0.0);
    OUTER for (uint step = 0; step < starts.length(); ++step) {
        Right right[window_rows * blocks];
        UNROLL for (uint index = 0; index < right.length(); ++index)
            coopMatLoadNV(right[index], weights, (step * right.length() + index) * n * k_units, k_units, true);
        // A strip is loaded once, and serves every row of sums that it reaches.
        UNROLL for (uint strip = 0; strip < rows + window_rows - 1; ++strip) {
            Left left;
            coopMatLoadNV(left, tile, strips + strip * staged_width * stride + starts[step], stride, false);
            UNROLL for (uint index = 0; index < right.length(); ++index) {
                const uint row = strip - index / blocks, at = row * blocks + index % blocks;
                if (row < rows) sums[at] = coopMatMulAddNV(left, right[index], sums[at]);
            }
        }
    }
    barrier();

    // A matrix does not say which invocation holds which element, so the sums return through shared memory.
    const uint results = gl_SubgroupID * rows_at_once * m * result_stride;
    for (uint top = 0; top < rows; top += rows_at_once) {
        // Registers cannot be indexed, and unrolling the outer loop would repeat all of `finish`.
        UNROLL for (uint index = 0; index < rows * blocks; ++index) {
            const uint row = index / blocks, at = row % rows_at_once * m * result_stride + index % blocks * n / 4;
            if (row / rows_at_once * rows_at_once == top) coopMatStoreNV(sums[index], tile, results + at, result_stride, false);
        }
        subgroupBarrier();
        for (uint first = 0; first < rows_at_once * m; first += subgroup_size) {
            const uint index = first + gl_SubgroupInvocationID;
            const uvec2 cell = uvec2(origin) + corner + uvec2(index % m, top + index / m);
            if (index < rows_at_once * m && all(lessThan(cell, cell_count))) finish(ivec2(cell), results + index * result_stride);
        }
        subgroupBarrier();
    }
}
)";

class KernelWriter {
public:
    KernelWriter(const Spec& spec, const Cores& cores)
        : spec_(spec),
          cores_(cores),
          convolution_(spec),
          tiling_(choose_tiling(convolution_, cores).value()),
          weights_(pack_weights(convolution_, tiling_)) {}

    [[nodiscard]] Dispatch dispatch(const Cache& cache) const {
        const std::string glsl =
            concat(kernel_extensions, matrix_prelude, resources(), constants(), encoding_functions(), kernel_helpers,
                   stage_function(), finish_function(), main_function);
        const auto [m, n, k] = tiling_.shape;
        const std::string code = cache.remembered(digest({"matrices", concat(m, " ", n, " ", k), glsl}), [&] {
            const Spirv spirv = translate({.kind = ShaderKind::compute, .text = glsl, .file = "matrix kernel"}).spirv;
            return std::string(as_bytes(to_khr_matrices(spirv, tiling_.shape)));
        });
        const auto bytes = std::as_bytes(std::span(weights_));
        return {as_words(code), {bytes.begin(), bytes.end()}, Kernel{.tile = tiling_.tile()}.groups(spec_.cells)};
    }

private:
    [[nodiscard]] std::string resources() const {
        const std::uint32_t invocations = tiling_.subgroups.width * tiling_.subgroups.height * cores_.subgroup;
        std::string text =
            concat("layout(local_size_x = ", invocations, ") in;\nshared uvec4 tile[", tiling_.shared_units, "];\n");
        std::size_t binding = 0;
        for (; binding < spec_.inputs.size(); ++binding)
            text += concat("layout(binding = ", binding, ") uniform sampler2D input", binding, ";\n");
        text += concat("layout(binding = ", binding++, ") restrict readonly buffer Weights { uvec4 weights[]; };\n");
        for (std::size_t member = 0; member < spec_.members.size(); ++member) {
            if (spec_.members[member].stored)
                text += target_declaration(binding++, spec_.members[member].format, concat("target", member));
        }
        return text;
    }

    [[nodiscard]] std::string constants() const {
        const auto [width, height] = tiling_.tile();
        const std::uint32_t staged_width = width + convolution_.window.width - 1;
        const std::pair<std::string_view, std::uint32_t> numbers[] = {
            {"m", tiling_.shape.m},
            {"n", tiling_.shape.n},
            {"k_units", tiling_.shape.k / unit_halves},
            {"subgroup_size", cores_.subgroup},
            {"subgroups_across", tiling_.subgroups.width},
            {"rows", tiling_.rows},
            {"rows_at_once", tiling_.rows_at_once},
            {"blocks", tiling_.column_blocks},
            {"window_rows", convolution_.window.height},
            {"staged_width", staged_width},
            {"staged_cells", staged_width * (height + convolution_.window.height - 1)},
            {"stride", tiling_.stride},
            {"result_stride", tiling_.result_stride},
        };
        // Where each product is hundreds of instructions, compiling them all would take many minutes.
        std::string text = concat("#define UNROLL [[", cores_.emulated ? "dont_" : "", "unroll]]\n#define OUTER ",
                                  std::getenv("FL_ROLL") ? "[[dont_unroll]]" : "UNROLL", "\n");
        for (const auto& [name, number] : numbers) text += concat("const uint ", name, " = ", number, ";\n");
        text += "const uint starts[] = {";
        for (const std::uint32_t start : tiling_.starts) text += concat(start, ", ");
        return concat(text, "};\nconst ivec2 tile_size = ivec2(", width, ", ", height, "), window_corner = ivec2(",
                      convolution_.left, ", ", convolution_.top, ");\nconst uvec2 cell_count = uvec2(",
                      spec_.cells.width, ", ", spec_.cells.height, ");\n");
    }

    [[nodiscard]] std::string stage_function() const {
        std::vector<std::string> features = convolution_.features;
        features.resize(std::size_t{tiling_.cell_units} * unit_halves, "0.0");
        std::string text = concat("void stage(ivec2 cell, uint at) {\n", convolution_.reads);
        for (std::size_t unit = 0; unit < tiling_.cell_units; ++unit) {
            text += concat("    tile[at + ", unit, "] = uvec4(");
            for (std::size_t half = unit * unit_halves; half < (unit + 1) * unit_halves; half += 2)
                text +=
                    concat(half % unit_halves > 0 ? ", " : "", "pair(", features[half], ", ", features[half + 1], ")");
            text += ");\n";
        }
        return text + "}\n";
    }

    [[nodiscard]] std::string finish_function() const {
        Expressions expressions(spec_);
        std::string body;
        std::size_t column = 0;
        for (std::size_t member = 0; member < spec_.members.size(); ++member) {
            const std::vector<Sum>& sums = spec_.members[member].layer->sums;
            for (std::size_t sum = 0; sum < sums.size(); ++sum) {
                const std::string name = concat("sum", member, "_", sum);
                body += spec_.members[member].follows ? plain_sum(expressions, member, sums[sum], name)
                                                      : matrix_sum(column++, name);
            }
            body += outputs(expressions, member);
        }
        return concat("void finish(ivec2 cell, uint at) {\n    vec4 four;\n", expressions.reads(), body, "}\n");
    }

    [[nodiscard]] std::string matrix_sum(std::size_t column, const std::string& name) const {
        return concat(column % 4 == 0 ? concat("    four = uintBitsToFloat(tile[at + ", column / 4, "]);\n") : "",
                      "    float ", name, " = four[", column % 4, "] * ", glsl_float(convolution_.scales[column]),
                      ";\n");
    }

    static std::string plain_sum(Expressions& expressions, std::size_t member, const Sum& sum,
                                 const std::string& name) {
        std::string text = concat("    float ", name, " = 0.0;\n");
        for (const Term& term : sum)
            text += concat("    ", name, " += ", expressions.of(member, term.feature), " * ", glsl_float(term.weight),
                           ";\n");
        return text;
    }

    std::string outputs(Expressions& expressions, std::size_t index) const {
        const Member& member = spec_.members[index];
        const auto [width, height] = member.layer->cell;
        std::string text;
        for (std::uint32_t texel = 0; texel < width * height; ++texel) {
            const std::string color = concat("color", index, "_", texel);
            text += concat("    vec4 ", color, " = vec4(");
            for (std::uint32_t channel = 0; channel < 4; ++channel)
                text +=
                    concat(channel > 0 ? ", " : "", expressions.of(index, member.layer->outputs[4 * texel + channel]));
            text += ");\n";
            if (texel == 0 && spec_.members.back().follows && can_forward(member.format))
                text += concat("    vec4 result", index, " = ", read_back(color, member.format, spec_.half_rounding),
                               ";\n");
            if (!member.stored) continue;
            const std::string within = concat("ivec2(", texel % width, ", ", texel / width, ")");
            const std::string place = member.as_planes ? concat("cell + ivec2(cell_count) * ", within)
                                                       : concat("cell * ivec2(", width, ", ", height, ") + ", within);
            text += concat("    imageStore(target", index, ", ", place, ", ", encoded(color, member.format), ");\n");
        }
        return text;
    }

    const Spec& spec_;
    const Cores& cores_;
    Convolution convolution_;
    Tiling tiling_;
    std::vector<std::uint16_t> weights_;
};

}  // namespace

std::uint32_t count_padded_multiplies(const Spec& spec, const Cores& cores) {
    const Convolution convolution(spec);
    const std::optional<Tiling> tiling = choose_tiling(convolution, cores);
    return tiling ? tiling->padded_multiplies(convolution.window) : 0;
}

Dispatch make_dispatch(const Spec& spec, const Cores& cores, const Cache& cache) {
    return KernelWriter(spec, cores).dispatch(cache);
}

}  // namespace frameloom::shader::matrix
