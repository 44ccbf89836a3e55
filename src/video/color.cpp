#include "video/color.hpp"

#include <algorithm>

#include "frameloom/chain/builder.hpp"
#include "frameloom/effects/convert.hpp"

#include "chain/encodings.hpp"
#include "chain/renames.hpp"
#include "effects/color_pass.hpp"
#include "video/entry.hpp"
#include "video/layout.hpp"

namespace frameloom::video {
namespace {

// Light that lies in integers has a curve too, or it would be given sRGB's on its way out.
Encoding in_samples_of(const PictureFormat& format, Encoding encoding) {
    if (has_curve(format) && encoding.transfer == TransferFunction::linear) {
        encoding.transfer = TransferFunction::gamma;
        encoding.gamma = 1;
    }
    return encoding;
}

std::optional<Encoding> unpacked_encoding(const FrameInputs& inputs, ColorMode chain) {
    const Picture& picture = inputs.picture;
    if (!picture.encoding) return inputs.frame.encoding;
    Encoding own = in_samples_of(picture.format, *picture.encoding);
    if (unpacking_mode(picture, chain) == ColorMode::linear) return own.as_linear();
    // A stored chain's result is written as it is, even if it was light when it came.
    if (own.transfer == TransferFunction::linear) own.tagged = TransferFunction::linear;
    return own.as_stored();
}

Chain decoding_chain(const Recipe& recipe, ChainInputs inputs, const Values& structural) {
    const Encoding stored = *inputs.encoding;
    const Format given = std::exchange(inputs.input.format, Format::rgba32f);
    inputs.encoding = stored.as_linear();
    Chain chain = make_with_encodings(recipe, inputs, structural);

    std::string name = "decode_input";
    while (std::ranges::count(chain.passes, name, &PassSpec::name) > 0) name += '_';
    const Renames renames{{std::string(chain_input), name}};
    for (PassSpec& pass : chain.passes) rename_references(pass, renames);

    Chain decoding = effects::conversion_pass(name, stored, *inputs.encoding, given, Format::rgba32f);
    chain.passes.insert(chain.passes.begin(), std::move(decoding.passes.front()));
    std::ranges::move(decoding.resources, std::back_inserter(chain.resources));
    return chain;
}

}  // namespace

ColorMode unpacking_mode(const Picture& picture, ColorMode chain) {
    if (!picture.encoding) return chain;
    const TransferFunction usual = has_curve(picture.format) ? TransferFunction::srgb : TransferFunction::linear;
    return picture.encoding->transfer == usual ? chain : ColorMode::stored;
}

std::optional<Encoding> entry_encoding(const FrameInputs& inputs, ColorMode chain) {
    const Picture& picture = inputs.picture;
    std::optional<Encoding> encoding = unpacked_encoding(inputs, chain);
    if (!has_own_alpha(picture)) return encoding;
    if (!encoding) encoding = chain == ColorMode::linear ? Encoding{} : Encoding{}.as_stored();
    encoding->alpha = picture.format.alpha;
    encoding->transparent = !picture.is_opaque;
    return encoding;
}

std::optional<Encoding> exit_encoding(const FrameInputs& inputs, const PictureFormat& output) {
    if (!inputs.frame.output_encoding) return std::nullopt;
    Encoding wanted = in_samples_of(output, *inputs.frame.output_encoding);
    // An output without alpha takes colour as it is.
    wanted.alpha = !has_own_alpha(inputs.picture) ? AlphaMode::straight
                                                  : (output.has_alpha() ? output : inputs.picture.format).alpha;
    return wanted;
}

Recipe with_decoding(const Recipe& recipe) {
    Recipe decoding = recipe;
    if (recipe.input_color == ColorMode::stored) return decoding;
    decoding.make = [recipe](const ChainInputs& inputs, const Values& structural) {
        const bool has_a_curve = inputs.encoding && inputs.encoding->transfer != TransferFunction::linear;
        return has_a_curve ? decoding_chain(recipe, inputs, structural) : recipe.make(inputs, structural);
    };
    return decoding;
}

Recipe output_conversion() {
    return {.make = [](ChainInputs inputs, const Values& structural) {
        // A stored chain has left such light as it was.
        if (inputs.encoding && inputs.encoding->tagged == TransferFunction::linear)
            inputs.encoding = inputs.encoding->as_linear();
        const TransferFunction curve = inputs.output_encoding.value_or(Encoding{}).transfer;
        // Half the bytes of floats, and as many bits as any integer samples have.
        const bool is_bounded = curve != TransferFunction::linear && curve != TransferFunction::scrgb;
        return effects::convert_encoding({}, is_bounded ? Format::rgba16 : Format::rgba32f).make(inputs, structural);
    }};
}

Recipe CurveChange::recipe() const {
    return {.make = [light = from](const ChainInputs& inputs, const Values&) {
        return effects::conversion_pass("encode_output", light, light.as_stored(), inputs.input.format,
                                        Format::rgba32f);
    }};
}

}  // namespace frameloom::video
