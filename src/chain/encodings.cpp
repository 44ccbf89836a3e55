#include "chain/encodings.hpp"

namespace frameloom {
namespace {

Encoding in_mode(const Encoding& encoding, ColorMode mode) {
    return mode == ColorMode::linear ? encoding.as_linear() : encoding.as_stored();
}

}  // namespace

Encoding encoding_taken(const Recipe& recipe, const std::optional<Encoding>& input) {
    if (input && input->kind == OutputKind::color) return *input;
    Encoding taken = in_mode(input.value_or(Encoding{}), recipe.input_color);
    taken.kind = OutputKind::color;
    return taken;
}

void EncodingTrail::add(const PassSpec& pass) {
    const std::optional<Encoding>& followed = pass.source.empty() ? last_ : find(pass.source);
    const bool is_color = followed && followed->kind == OutputKind::color;
    last_ = pass.encoding ? pass.encoding : is_color ? followed : std::nullopt;
    if (last_) passes_.emplace(pass.name, last_);
}

const std::optional<Encoding>& EncodingTrail::find(const std::string& name) const {
    static const std::optional<Encoding> none;
    const auto found = passes_.find(name);
    return found == passes_.end() ? none : found->second;
}

Chain make_with_encodings(const Recipe& recipe, ChainInputs inputs, const Values& structural) {
    const Encoding taken = encoding_taken(recipe, inputs.encoding);
    inputs.encoding = taken == encoding_taken(recipe, std::nullopt) ? std::nullopt : std::optional(taken);
    Chain chain = recipe.make(inputs, structural);

    EncodingTrail trail;
    for (PassSpec& pass : chain.passes) {
        trail.add(pass);
        const bool is_result = &pass == &chain.passes.back();
        if (!pass.encoding) {
            pass.encoding = trail.find(pass.name).value_or(taken);
            pass.encoding->kind = recipe.output;
            if (is_result && recipe.output_color != recipe.input_color)
                pass.encoding = in_mode(*pass.encoding, recipe.output_color);
        }
        if (is_result) pass.encoding->kind = recipe.output;
    }
    return chain;
}

}  // namespace frameloom
