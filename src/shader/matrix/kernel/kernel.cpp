#include "shader/matrix/kernel/kernel.hpp"

#include <algorithm>
#include <span>

#include "core/text.hpp"
#include "shader/compile/glsl.hpp"
#include "shader/lower/encoding.hpp"
#include "shader/matrix/kernel/expressions.hpp"
#include "shader/matrix/kernel/khr.hpp"
#include "shader/matrix/kernel/product.hpp"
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

// A subgroup works out some of the columns for some of the rows.
constexpr std::string_view main_function = R"(
const uint invocations = gl_WorkGroupSize.x, rounds = (staged_cells + invocations - 1) / invocations;
const uint block_units = n * k_units, step_units = window_rows * column_groups * blocks * block_units;
Texels fetched[rounds];
Right right[starts.length() * window_rows * blocks];
Sums sums[rows * blocks];
uint first_block, first_row;

// The validation layer takes a matrix that is loaded from a buffer for a write, and whole lines load faster too.
// Every loop has constant bounds, or the driver would keep `right` in memory.
void load_weights() {
    const uint steps_at_once = min(shared_units / step_units, starts.length()), batch_units = steps_at_once * step_units;
    UNROLL for (uint step = 0; step < starts.length(); ++step) {
        if (step % steps_at_once == 0) {
            barrier();
            UNROLL for (uint done = 0; done < batch_units; done += invocations) {
                const uint unit = done + gl_LocalInvocationIndex;
                const uvec4 eight = weights[min(step * step_units + unit, starts.length() * step_units - 1)];
                if (unit < batch_units) tile[unit] = eight;
            }
            barrier();
        }
        UNROLL for (uint index = 0; index < window_rows * blocks; ++index) {
            const uint block = index / blocks * column_groups * blocks + first_block + index % blocks;
            Right loaded;
            coopMatLoadNV(loaded, tile, step % steps_at_once * step_units + block * block_units, k_units, true);
            right[step * window_rows * blocks + index] = loaded;
        }
    }
    barrier();
}

ivec2 staged_cell(ivec2 origin, uint index) {
    return origin + window_corner + ivec2(index % staged_width, index / staged_width);
}

// No round has a branch, so that all their reads can be in flight together.
void fetch_tile(ivec2 origin) {
    UNROLL for (uint round = 0; round < rounds; ++round)
        fetched[round] = fetch(staged_cell(origin, min(round * invocations + gl_LocalInvocationIndex, staged_cells - 1)));
}

void stage_tile(ivec2 origin) {
    UNROLL for (uint round = 0; round < rounds; ++round) {
        const uint index = round * invocations + gl_LocalInvocationIndex;
        if (index < staged_cells) stage(staged_cell(origin, index), fetched[round], index * stride);
    }
}

// A strip is loaded once for each step, and serves every row of sums that it reaches.
void multiply() {
    UNROLL for (uint index = 0; index < rows * blocks; ++index) sums[index] = Sums(0.0);
    UNROLL for (uint step = 0; step < starts.length(); ++step) {
        UNROLL for (uint strip = 0; strip < rows + window_rows - 1; ++strip) {
            Left left;
            coopMatLoadNV(left, tile, (first_row + strip) * staged_width * stride + starts[step], stride, false);
            UNROLL for (uint index = 0; index < window_rows * blocks; ++index) {
                const uint row = strip - index / blocks, at = row * blocks + index % blocks;
                if (row < rows) sums[at] = coopMatMulAddNV(left, right[step * window_rows * blocks + index], sums[at]);
            }
        }
    }
}

// A matrix does not say which invocation holds which element, so the sums return through shared memory.
void finish_tile(ivec2 origin) {
    UNROLL for (uint index = 0; index < rows * blocks; ++index) {
        const uint at = (first_row + index / blocks) * m * result_stride + (first_block + index % blocks) * n / 4;
        coopMatStoreNV(sums[index], tile, at, result_stride, false);
    }
    barrier();
    [[dont_unroll]] for (uint index = gl_LocalInvocationIndex; index < m * tile_rows; index += invocations) {
        const ivec2 cell = origin + ivec2(index % m, index / m);
        if (all(lessThan(cell, cell_count))) finish(cell, index * result_stride);
    }
}

void main() {
    first_block = gl_SubgroupID % column_groups * blocks;
    first_row = gl_SubgroupID / column_groups * rows;
    ivec2 origin = ivec2(gl_WorkGroupID.xy * uvec2(m, tile_rows * tiles));
    const int end = min(origin.y + int(tile_rows * tiles), cell_count.y);
    fetch_tile(origin);
    load_weights();
    [[dont_unroll]] for (; origin.y < end; origin.y += int(tile_rows)) {
        stage_tile(origin);
        barrier();
        if (origin.y + int(tile_rows) < end) fetch_tile(origin + ivec2(0, tile_rows));
        multiply();
        barrier();
        finish_tile(origin);
        barrier();
    }
}
)";

class KernelWriter {
public:
    KernelWriter(const Spec& spec, const Cores& cores)
        : spec_(spec),
          cores_(cores),
          convolution_(spec),
          tiling_(choose_tiling(convolution_, spec.cells, cores).value()),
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
        return {as_words(code),
                {bytes.begin(), bytes.end()},
                Kernel{.tile = {m, tiling_.tile_rows() * tiling_.tiles}}.groups(spec_.cells)};
    }

private:
    [[nodiscard]] std::string resources() const {
        const std::uint32_t invocations = tiling_.row_groups * tiling_.column_groups * cores_.subgroup;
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
        const auto [staged_width, staged_height] = tiling_.staged(convolution_.window);
        const std::pair<std::string_view, std::uint32_t> numbers[] = {
            {"m", tiling_.shape.m},
            {"n", tiling_.shape.n},
            {"k_units", tiling_.shape.k / unit_halves},
            {"tiles", tiling_.tiles},
            {"tile_rows", tiling_.tile_rows()},
            {"rows", tiling_.rows},
            {"column_groups", tiling_.column_groups},
            {"blocks", tiling_.blocks},
            {"window_rows", convolution_.window.height},
            {"staged_width", staged_width},
            {"staged_cells", staged_width * staged_height},
            {"stride", tiling_.stride},
            {"result_stride", tiling_.result_stride()},
            {"shared_units", tiling_.shared_units},
        };
        // Where each product is hundreds of instructions, compiling them all would take many minutes.
        std::string text = concat("#define UNROLL [[", cores_.emulated ? "dont_" : "", "unroll]]\n");
        for (const auto& [name, number] : numbers) text += concat("const uint ", name, " = ", number, ";\n");
        text += "const uint starts[] = {";
        for (const std::uint32_t start : tiling_.starts) text += concat(start, ", ");
        return concat(text, "};\nconst ivec2 window_corner = ivec2(", convolution_.left, ", ", convolution_.top,
                      "), cell_count = ivec2(", spec_.cells.width, ", ", spec_.cells.height, ");\n");
    }

    [[nodiscard]] std::string stage_function() const {
        std::vector<std::string> features = convolution_.features;
        features.resize(std::size_t{tiling_.cell_units} * unit_halves, "0.0");
        const Reads& reads = convolution_.reads;
        std::string text = concat(
            "struct Texels { vec4 raw[", reads.count, "]; };\nTexels fetch(ivec2 cell) {\n    Texels texels;\n",
            reads.fetching, "    return texels;\n}\nvoid stage(ivec2 cell, Texels texels, uint at) {\n", reads.naming);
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
            const bool follows = spec_.members[member].follows;
            for (std::size_t sum = 0; sum < sums.size(); ++sum) {
                const std::size_t place = follows ? sum : column++;
                if (place % 4 == 0) body += follows ? plain_sums(expressions, member, sum) : matrix_sums(place);
                body += concat("    float sum", member, "_", sum, " = four[", place % 4, "] * ",
                               glsl_float(follows ? 1 : convolution_.scales[place]), ";\n");
            }
            body += outputs(expressions, member);
        }
        const Reads& reads = expressions.reads();
        return concat("void finish(ivec2 cell, uint at) {\n    struct { vec4 raw[", std::max(reads.count, 1U),
                      "]; } texels;\n    vec4 four;\n", reads.fetching, reads.naming, body, "}\n");
    }

    // These two set `four` to the sums from `first` on.
    static std::string matrix_sums(std::size_t first) {
        return concat("    four = uintBitsToFloat(tile[at + ", first / 4, "]);\n");
    }

    std::string plain_sums(Expressions& expressions, std::size_t member, std::size_t first) const {
        const std::vector<Sum>& sums = spec_.members[member].layer->sums;
        std::map<std::uint32_t, std::array<float, 4>> weights;
        for (std::size_t sum = first; sum < std::min(first + 4, sums.size()); ++sum) {
            for (const Term& term : sums[sum]) weights[term.feature][sum - first] = term.weight;
        }
        std::string text = "    four = vec4(0);\n";
        for (const auto& [feature, four] : weights) {
            text +=
                concat("    four += vec4(", glsl_float(four[0]), ", ", glsl_float(four[1]), ", ", glsl_float(four[2]),
                       ", ", glsl_float(four[3]), ") * ", expressions.of(member, feature), ";\n");
        }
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
            const std::string place = member.as_planes ? concat("cell + cell_count * ", within)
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

bool has_kernel(const Spec& spec, const Cores& cores) {
    return choose_tiling(Convolution(spec), spec.cells, cores).has_value();
}

Dispatch make_dispatch(const Spec& spec, const Cores& cores, const Cache& cache) {
    return KernelWriter(spec, cores).dispatch(cache);
}

}  // namespace frameloom::shader::matrix
