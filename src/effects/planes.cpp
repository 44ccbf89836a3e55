#include <algorithm>
#include <bit>

#include "frameloom/chain/builder.hpp"
#include "frameloom/core/error.hpp"
#include "frameloom/effects/convert.hpp"

#include "chain/renames.hpp"
#include "core/text.hpp"
#include "effects/glue.hpp"

namespace frameloom::effects {
namespace {

Extent plane_extent(const ChainInputs& inputs, std::string_view name) {
    const auto plane = inputs.externals.find(name);
    if (!inputs.planes || plane == inputs.externals.end() || !plane->second) {
        throw Error(ErrorCode::invalid_argument, concat("planes need an encoding, and '", name, "' with its shape"));
    }
    return plane->second->extent;
}

// In luma texels. At an odd size that is more than the picture has.
double chroma_coverage(std::uint32_t luma, std::uint32_t chroma) {
    return 1.0 * chroma * std::bit_ceil((luma + chroma - 1) / std::max(chroma, 1U));
}

std::string chroma_mapping(const ChainInputs& inputs) {
    const Extent luma = plane_extent(inputs, "@luma");
    const Extent chroma = plane_extent(inputs, "@chroma");
    const auto [x, y] = inputs.planes->chroma_offset;
    if (luma == chroma && x == 0 && y == 0) return "";
    const double width = chroma_coverage(luma.width, chroma.width);
    const double height = chroma_coverage(luma.height, chroma.height);
    const std::array factors{luma.width / width, luma.height / height};
    const std::array shifts{-x / width, -y / height};
    return macro("CHROMA_SCALE", concat("vec2(", float_list(factors), ")")) +
           macro("CHROMA_SHIFT", concat("vec2(", float_list(shifts), ")"));
}

bool reads_input(const Chain& chain) {
    const auto reads = [](const PassSpec& pass) {
        return pass.source == "@input" || std::ranges::count(pass.inputs, "@input", &PassInput::from) > 0;
    };
    return chain.passes.empty() || chain.passes.front().source.empty() || std::ranges::any_of(chain.passes, reads);
}

void feed_from_planes(Chain& chain, const ChainInputs& inputs, ColorMode color) {
    // Where the host says that its input has a curve, the planes are not to be decoded here.
    if (inputs.encoding)
        color = inputs.encoding->transfer == TransferFunction::linear ? ColorMode::linear : ColorMode::stored;
    PassSpec rgb = planes_to_rgb(inputs, color);
    while (std::ranges::count(chain.passes, rgb.name, &PassSpec::name) > 0) rgb.name += '_';
    const Renames renames{{"@input", rgb.name}};
    for (PassSpec& pass : chain.passes) rename_references(pass, renames);
    chain.passes.insert(chain.passes.begin(), std::move(rgb));
}

struct ChromaFilter {
    int first;
    std::vector<double> weights;
    std::vector<double> cut_weights = weights;  // For the last block of an odd size, which has one texel.
};

// The restoring filters are the duals of linear interpolation in the Cohen-Daubechies-Feauveau 3.1 and 2.2 wavelets.
ChromaFilter chroma_filter(std::uint32_t subsampling, double offset, bool restore) {
    if (subsampling == 1 && offset == 0) return {0, {1}};
    if (subsampling == 2 && offset == 0) {
        return restore ? ChromaFilter{-1, {-0.25, 0.75, 0.75, -0.25}, {-0.5, 1.5, 0, 0}} : ChromaFilter{0, {0.5, 0.5}};
    }
    if (subsampling == 2 && offset == -0.5) {
        return restore ? ChromaFilter{-2, {-0.125, 0.25, 0.75, 0.25, -0.125}} : ChromaFilter{-1, {0.25, 0.5, 0.25}};
    }
    throw Error(ErrorCode::invalid_argument, "chroma can be whole, or halved with an offset of 0 or -0.5");
}

std::string chroma_filter_macros(const PlaneOptions& options) {
    const auto [block_width, block_height] = options.subsampling;
    const ChromaFilter across = chroma_filter(block_width, options.encoding.chroma_offset[0], options.restore_chroma);
    const ChromaFilter down = chroma_filter(block_height, options.encoding.chroma_offset[1], options.restore_chroma);
    std::string taps;
    for (int y = 0; y < std::ssize(down.weights); ++y) {
        for (int x = 0; x < std::ssize(across.weights); ++x) {
            taps += concat("TAP(ivec2(", across.first + x, ", ", down.first + y, "), vec2(",
                           float_list(std::array{across.weights[x], down.weights[y]}), "), vec2(",
                           float_list(std::array{across.cut_weights[x], down.cut_weights[y]}), ")) ");
        }
    }
    return macro("TAPS", taps) + macro("BLOCK", concat("ivec2(", block_width, ", ", block_height, ")"));
}

}  // namespace

PassSpec planes_to_rgb(const ChainInputs& inputs, ColorMode color) {
    std::string macros = chroma_mapping(inputs);
    macros += macro("TO_RGB", to_glsl(planes_to_rgb_matrix(*inputs.planes)));
    if (color == ColorMode::linear) macros += macro("DECODE");
    PassSpec pass = glue_pass("from_planes", "from_planes", macros, inputs.input.format);
    pass.source = "@luma";
    // It is colour even in a chain that makes data.
    const TransferFunction transfer = color == ColorMode::linear ? TransferFunction::linear : TransferFunction::srgb;
    pass.encoding = inputs.encoding.value_or(Encoding{.transfer = transfer});
    pass.inputs = {{.sampler = "chromaTex", .from = "@chroma"}};
    return pass;
}

Recipe from_planes(Recipe recipe) {
    recipe.make = [make = recipe.make, color = recipe.input_color](const ChainInputs& inputs, const Values& values) {
        Chain chain = make(inputs, values);
        if (inputs.planes && reads_input(chain)) feed_from_planes(chain, inputs, color);
        return chain;
    };
    return recipe;
}

Recipe to_planes(const PlaneOptions& options) {
    std::string macros = macro("TO_PLANES", to_glsl(rgb_to_planes_matrix(options.encoding)));
    if (options.color == ColorMode::linear) macros += macro("ENCODE");
    const bool is_deep = options.encoding.bits > 8;
    const PassSpec luma = glue_pass("to_luma", "to_luma", macros, is_deep ? Format::r16 : Format::r8);
    PassSpec chroma = glue_pass("to_chroma", "to_chroma", macros + chroma_filter_macros(options),
                                is_deep ? Format::rg16 : Format::rg8);
    chroma.source = "@input";
    // Half of a whole number, rounded to nearest with halves going up, is that half rounded up.
    chroma.size.width = {.denominator = options.subsampling.width, .rounding = Rounding::nearest};
    chroma.size.height = {.denominator = options.subsampling.height, .rounding = Rounding::nearest};

    const auto make = [luma, chroma](const ChainInputs& inputs, const Values&) {
        Chain chain{{luma, chroma}};
        if (format_info(inputs.input.format).channels > 1) return chain;
        for (PassSpec& pass : chain.passes) std::get<FragmentProgram>(pass.program).code.glsl.insert(0, macro("GREY"));
        return chain;
    };
    return {.make = make, .input_color = options.color, .output_color = ColorMode::stored, .output = OutputKind::data};
}

}  // namespace frameloom::effects
