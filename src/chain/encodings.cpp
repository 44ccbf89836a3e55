#include "chain/encodings.hpp"

namespace frameloom {
namespace {

TransferFunction transfer_of(ColorMode mode) {
    return mode == ColorMode::linear ? TransferFunction::linear : TransferFunction::srgb;
}

}  // namespace

Encoding encoding_taken(const Recipe& recipe, const std::optional<Encoding>& input) {
    if (input && input->kind == OutputKind::color) return *input;
    Encoding taken = input.value_or(Encoding{});
    taken.transfer = transfer_of(recipe.input_color);
    taken.kind = OutputKind::color;
    return taken;
}

Chain make_with_encodings(const Recipe& recipe, ChainInputs inputs, const Values& structural) {
    Encoding usual = encoding_taken(recipe, inputs.encoding);
    inputs.encoding = usual == encoding_taken(recipe, std::nullopt) ? std::nullopt : std::optional(usual);
    Chain chain = recipe.make(inputs, structural);
    if (chain.passes.empty()) return chain;

    std::optional<Encoding>& result = chain.passes.back().encoding;
    if (!result) {
        result = usual;
        if (recipe.output_color != recipe.input_color) result->transfer = transfer_of(recipe.output_color);
    }
    result->kind = usual.kind = recipe.output;
    for (PassSpec& pass : chain.passes) {
        if (!pass.encoding) pass.encoding = usual;
    }
    return chain;
}

}  // namespace frameloom
