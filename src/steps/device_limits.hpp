#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "frameloom/core/format.hpp"

#include "shader/matrix/kernel/kernel.hpp"

namespace frameloom::steps {

// What a device can do with images of one format.
struct FormatSupport {
    bool render = true;  // And sample.
    bool store = true;   // From a dispatch, through a view of `shader::storage_format`.
    bool filter = true;
    bool blit = true;  // With a filter, as making mips takes.
};

// What a device says of itself, as far as chains depend on it. The numbers default to the least that Vulkan allows.
struct DeviceLimits {
    std::uint32_t image_side = 4096;
    std::uint32_t push_bytes = 128;
    std::uint32_t samplers = 16;  // These four are of one shader.
    std::uint32_t uniform_blocks = 12;
    std::uint32_t storage_images = 4;
    std::uint32_t storage_buffers = 4;
    std::uint32_t uniform_block_bytes = 16'384;
    std::uint32_t storage_buffer_bytes = 1U << 27;
    std::uint32_t varying_locations = 16;
    std::uint32_t draw_outputs = 4;  // A draw's target, storage images and storage buffers together.
    std::uint32_t shared_bytes = 16'384;
    std::uint32_t invocations = 128;  // In a work group.
    std::array<std::uint32_t, 3> work_group{128, 128, 64};
    std::uint64_t memory_bytes = UINT64_MAX;
    std::vector<std::string> features;  // Those that are enabled, named as in `Shader::features`.
    shader::matrix::Cores cores;
    std::vector<FormatSupport> formats = std::vector<FormatSupport>(all_formats().size());

    [[nodiscard]] const FormatSupport& support(Format format) const {
        return formats.at(static_cast<std::size_t>(format));
    }
};

}  // namespace frameloom::steps
