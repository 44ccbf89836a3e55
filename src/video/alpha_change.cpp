#include "video/alpha_change.hpp"

#include "effects/glue.hpp"

namespace frameloom::video {

Recipe AlphaChange::recipe() const {
    return {.make = [multiplies = to == AlphaMode::premultiplied](const ChainInputs& inputs, const Values&) -> Chain {
        const std::string macros = effects::macro(multiplies ? "MULTIPLY" : "DIVIDE") +
                                   (format_info(inputs.input.format).is_srgb ? effects::macro("FROM_SRGB") : "");
        return {{effects::glue_pass(multiplies ? "premultiply" : "unpremultiply", "alpha", macros, Format::rgba32f)}};
    }};
}

bool needs_alpha_change(Format result, const Encoding& encoding, const PictureFormat& output) {
    return output.has_alpha() && format_info(result).channels == 4 && encoding.kind == OutputKind::color &&
           encoding.alpha != output.alpha;
}

}  // namespace frameloom::video
