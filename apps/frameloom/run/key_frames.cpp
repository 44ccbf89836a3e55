#include "run/key_frames.hpp"

#include <cmath>

#include <fmt/format.h>

#include "cli/option_values.hpp"

namespace frameloom::app {
namespace {

// A name that only a pass's `push` has is no parameter, and stays as it is.
std::string track_name(const Recipe& recipe, const std::string& name) {
    const Parameter* parameter = find_parameter(recipe, name);
    return parameter != nullptr ? qualified_name(*parameter) : name;
}

Error key_refusal(const std::string& name, std::string_view why) {
    return {ErrorCode::invalid_argument, fmt::format("the key frames of '{}' {}", name, why)};
}

}  // namespace

void KeyFrames::add(const Recipe& recipe, const std::string& name, const std::string& text) {
    const std::size_t mark = text.rfind('@');
    Position position;
    try {
        position = parse_position(text.substr(mark + 1));
    } catch (const std::invalid_argument& expected) {
        throw key_refusal(name,
                          fmt::format("have '{}' after the @, which takes {}", text.substr(mark + 1), expected.what()));
    }
    const Parameter* parameter = find_parameter(recipe, name);
    if (parameter != nullptr && parameter->structural) {
        throw key_refusal(name, "would rebuild the chain, since it is structural; only live parameters have them");
    }
    const Value value = parse_setting(recipe, name, text.substr(0, mark));
    const auto* frame = std::get_if<std::uint64_t>(&position);

    Track& track = tracks_[track_name(recipe, name)];
    if (!track.keys.empty() && track.counts_frames != (frame != nullptr))
        throw key_refusal(name, "mix frames and times; use one kind");
    if (!track.keys.empty() && track.keys.begin()->second.numbers.size() != value.numbers.size()) {
        throw key_refusal(name, "differ in how many numbers they have");
    }
    track.counts_frames = frame != nullptr;
    track.is_real |=
        value.type == ValueType::real || (parameter != nullptr && parameter->value.type == ValueType::real);
    track.holds = value.type == ValueType::boolean || (parameter != nullptr && !parameter->choices.empty());
    const auto seconds = [&] {
        return std::chrono::duration<double>(std::get<std::chrono::microseconds>(position)).count();
    };
    track.keys[frame != nullptr ? static_cast<double>(*frame) : seconds()] = value;
}

void KeyFrames::refuse_as_constant(const Recipe& recipe, const std::string& name) const {
    if (tracks_.empty() || !tracks_.contains(track_name(recipe, name))) return;
    throw key_refusal(name, "stand beside a value for all frames; give that an @TIME too");
}

void KeyFrames::forget(const std::string& name) {
    tracks_.erase(name);
}

void KeyFrames::keep_those_of(const PostStack& stack) {
    std::erase_if(tracks_, [&](const auto& track) { return !stack.settings().contains(track.first); });
}

Value KeyFrames::Track::at(double position) const {
    // A time is given to the microsecond, and a frame that is at it must not fall short by rounding.
    const auto next = keys.upper_bound(position + 1e-6);
    if (next == keys.begin()) return next->second;
    const auto& [start, from] = *std::prev(next);
    if (next == keys.end() || holds) return from;

    const auto& [end, to] = *next;
    Value value(is_real ? ValueType::real : ValueType::integer, from.numbers);
    for (std::size_t index = 0; index < value.numbers.size(); ++index) {
        const double exact =
            std::lerp(from.numbers[index], to.numbers[index], std::max(position - start, 0.0) / (end - start));
        value.numbers[index] = is_real ? exact : std::round(exact);
    }
    return value;
}

Values KeyFrames::at(std::uint64_t frame, double seconds) const {
    Values values;
    for (const auto& [name, track] : tracks_) {
        values[name] = track.at(track.counts_frames ? static_cast<double>(frame) : seconds);
    }
    return values;
}

void KeyFrames::apply(PostStack& stack, std::uint64_t frame, double seconds) const {
    for (auto& [name, value] : at(frame, seconds)) {
        const auto known = stack.settings().find(name);
        if (known == stack.settings().end() || known->second != value) stack.set(name, std::move(value));
    }
}

}  // namespace frameloom::app
