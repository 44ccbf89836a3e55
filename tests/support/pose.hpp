#pragma once

#include <array>
#include <string>
#include <string_view>

#include "frameloom/vulkan/device.hpp"

// The test device, posing as one that offers less. See layer/poses.cpp for what each pose gives up.
namespace frameloom::test {

inline constexpr std::array<std::string_view, 4> all_poses{"minimum", "amd", "intel", "apple"};

// The validation layer sees the pose too, and so reports any use of what it lacks. An empty pose is the device itself.
vulkan::Device open_device(std::string_view pose, const std::vector<std::string>& features = {});

// The same, opened once. A `GpuTest` fails on its findings.
vulkan::Device& posing_device(std::string_view pose);

// The start of a shell command, as "A=b C=d ", under which a program finds its devices posing.
std::string pose_variables(std::string_view pose);

}  // namespace frameloom::test
