#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace frameloom {

/// Whether a fragment shader runs as a draw or is lowered to a compute dispatch.
enum class Stage : std::uint8_t { fragment, compute };

/// What only running something can tell about a device. It holds for one device and one version of its driver.
/// A profile of another device costs speed, or the last bit of a half float, and nothing else.
struct DeviceProfile {
    Stage faster_stage = Stage::compute;
    /// Vulkan lets a device round either way when it writes a half float. Fused passes must do as it does.
    bool rounds_halves_to_nearest = false;

    bool operator==(const DeviceProfile&) const = default;
};

/// One line, for a host to store.
[[nodiscard]] std::string to_string(const DeviceProfile& profile);

/// Reads that line. It gives nothing for other text, which may be that of another release: measure again then.
[[nodiscard]] std::optional<DeviceProfile> parse_device_profile(std::string_view text);

}  // namespace frameloom
