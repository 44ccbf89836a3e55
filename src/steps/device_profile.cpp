#include "frameloom/steps/device_profile.hpp"

#include <charconv>

#include "core/text.hpp"

namespace frameloom {

std::string to_string(const DeviceProfile& profile) {
    return concat("stage=", profile.faster_stage == Stage::compute ? "compute" : "fragment",
                  " halves=", profile.rounds_halves_to_nearest ? "nearest" : "truncated",
                  profile.matrix_speed > 0 ? concat(" matrices=", profile.matrix_speed) : "");
}

std::optional<DeviceProfile> parse_device_profile(std::string_view text) {
    text = text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
    const std::string_view number = text.substr(text.rfind('=') + 1);
    std::uint32_t speed = 0;
    std::from_chars(number.data(), number.data() + number.size(), speed);
    for (const Stage stage : {Stage::fragment, Stage::compute}) {
        for (const bool nearest : {false, true}) {
            if (const DeviceProfile profile{stage, nearest, speed}; to_string(profile) == text) return profile;
        }
    }
    return std::nullopt;
}

}  // namespace frameloom
