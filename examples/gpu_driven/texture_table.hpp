#pragma once

#include <array>
#include <memory>

#include "host/gpu_program.hpp"

namespace gpu_driven {

// A bindless table. An image gets a slot when it is first seen, and keeps it until the backend destroys the image.
class TextureTable {
public:
    static constexpr std::uint32_t size = 16;

    explicit TextureTable(const frameloom::vulkan::Backend& backend);

    std::uint32_t slot_of(const frameloom::vulkan::Image& image);
    // Brings the open frame's descriptor set up to date. Slots that this frame has not asked for repeat one that it
    // has.
    void write(const frameloom::host::GpuProgram& program);

    [[nodiscard]] std::uint32_t slots_given() const { return slots_given_; }

private:
    using Views = std::array<VkImageView, size>;

    const frameloom::vulkan::Backend& backend_;
    frameloom::vulkan::Unique<VkSampler> sampler_;
    std::shared_ptr<Views> owners_ = std::make_shared<Views>();  // The backend may outlive the table.
    Views wanted_{};
    std::vector<std::pair<Views, std::uint32_t>> written_;  // By frame slot, with `slots_given_` then.
    std::uint32_t slots_given_ = 0;
};

}  // namespace gpu_driven
