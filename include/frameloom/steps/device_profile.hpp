#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace frameloom {

/// Whether a fragment shader runs as a draw or is lowered to a compute dispatch.
enum class Stage : std::uint8_t { fragment, compute };

/// Which layers of neural networks run on a device's cooperative matrices, with half-float operands: those that are
/// faster there, all that can, or none.
enum class MatrixCores : std::uint8_t { automatic, on, off };

/// What only running something can tell about a device. It holds for one device and one version of its driver.
/// A profile of another device costs speed, or the last bits of a half float, and nothing else.
struct DeviceProfile {
    Stage faster_stage = Stage::compute;
    /// Vulkan lets a device round either way when it writes a half float. Fused passes must do as it does.
    bool rounds_halves_to_nearest = false;
    /// How fast a small layer is on the matrix cores, in percent of its speed without. 0 if there are none.
    std::uint32_t matrix_speed = 0;

    bool operator==(const DeviceProfile&) const = default;
};

/// One line, for a host to store.
[[nodiscard]] std::string to_string(const DeviceProfile& profile);

/// Reads that line. It gives nothing for other text, which may be that of another release: measure again then.
[[nodiscard]] std::optional<DeviceProfile> parse_device_profile(std::string_view text);

}  // namespace frameloom
