#include "run/output_color.hpp"

#include <fmt/format.h>

#include "frameloom/core/error.hpp"

#include "cli/messages.hpp"
#include "media/color/codes.hpp"
#include "media/color/image_color.hpp"
#include "stills/raster.hpp"

namespace frameloom::app {
namespace {

const Encoding srgb = Encoding{}.as_stored();

// A stored chain leaves the light of an EXR as it is, and 8 or 16 bits get no curve from it unless it is converted.
bool is_bare_light(const Encoding& result) {
    return result.transfer != TransferFunction::linear && result.tagged == TransferFunction::linear;
}

bool is_wide(const Primaries& primaries) {
    return primaries.is_near(bt2020_primaries) || primaries.is_near(display_p3_primaries);
}

}  // namespace

OutputColor::OutputColor(ColorRoom room, std::optional<Encoding> asked)
    : room_(std::move(room)), asked_(std::move(asked)) {
    if (!asked_) return;
    if (room_.holds_light) {
        asked_ = Encoding{asked_->primaries};
        return;
    }
    if (asked_->transfer == TransferFunction::linear) asked_ = {.transfer = TransferFunction::gamma, .gamma = 1};
    if (room_.is_bare || holds(*asked_)) return;
    const bool is_shallow = asked_->is_hdr() && room_.has_codes;
    throw Error(ErrorCode::unsupported,
                fmt::format("--output-color: {} cannot hold {}; {}", room_.name, to_string(*asked_),
                            is_shallow         ? "HDR needs 10 bits or more"
                            : asked_->is_hdr() ? "write .mkv, .mp4, .png, .avif or .jxl"
                                               : "write .png, .jpg or .tif"));
}

Encoding OutputColor::choose(const Encoding& result, const video::Picture& input) {
    if (result.kind == OutputKind::data) {
        if (asked_) note_once("--output-color is ignored: the chain makes data, which is never converted");
        return result;
    }
    if (settled_) return *settled_;
    Encoding own = result.as_stored();
    if (asked_) return as_asked(own);
    if (room_.holds_light) return result.transfer == TransferFunction::srgb ? result : Encoding{result.primaries};

    // Scene light comes in primaries such as ACES's, which are not made to be shown.
    const bool is_scene = holds_light(input.format);
    if (is_scene ? is_same_color(own, srgb) : holds(own)) return own;
    if (own.tagged && !is_scene) {
        if (!is_wide(own.primaries)) return own;
        note_once(fmt::format("{} cannot state the primaries {}; --output-color srgb would convert them", room_.name,
                              to_string(own.primaries)));
        return own;
    }
    note_once(fmt::format("converted {} to sRGB{}; --output-color chooses", to_string(is_scene ? own.as_linear() : own),
                          is_scene ? "" : fmt::format(", since {} cannot hold it", room_.name)));
    return srgb;
}

const Encoding& OutputColor::settle(const Encoding& result, const video::Picture& input) {
    return settled_.emplace(choose(result, input));
}

std::optional<Encoding> OutputColor::conversion_of(const Encoding& result, const video::Picture& input) {
    const Encoding wanted = choose(result, input);
    const bool stays = is_same_color(room_.holds_light ? result : result.as_stored(), wanted);
    return stays && !(asked_ && is_bare_light(result)) ? std::nullopt : std::optional(wanted);
}

bool OutputColor::holds(const Encoding& encoding) const {
    const bool can_state = room_.has_codes && codes_of(encoding).has_value();
    if (encoding.is_hdr()) return can_state && room_.is_deep;
    return can_state || room_.has_profile || is_same_color(encoding, srgb);
}

// SDR video is taken to be sRGB, so asking for the curve that it states anyway leaves its values alone.
Encoding OutputColor::as_asked(const Encoding& own) const {
    Encoding asked = asked_.value_or(own);
    const bool is_broadcast = asked.transfer == TransferFunction::bt709 || asked.transfer == TransferFunction::bt1886;
    if (is_broadcast && own.tagged == TransferFunction::bt1886) {
        asked.transfer = own.transfer;
        asked.tagged = own.tagged;
    }
    return asked;
}

void OutputColor::note_once(const std::string& text) {
    if (!std::exchange(has_noted_, true)) print_note(text);
}

}  // namespace frameloom::app
