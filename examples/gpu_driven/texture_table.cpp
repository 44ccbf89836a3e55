#include "texture_table.hpp"

#include <algorithm>

namespace gpu_driven {

TextureTable::TextureTable(const frameloom::vulkan::Backend& backend)
    : backend_(backend),
      sampler_(frameloom::host::make_sampler(backend, VK_FILTER_LINEAR)),
      written_(backend.options().frames_in_flight) {}

std::uint32_t TextureTable::slot_of(const frameloom::vulkan::Image& image) {
    const auto find = [&](VkImageView view) {
        return static_cast<std::uint32_t>(std::ranges::find(*owners_, view) - owners_->begin());
    };
    std::uint32_t slot = find(image.view());
    if (slot == size) {
        slot = find(VK_NULL_HANDLE);
        owners_->at(slot) = image.view();
        image.on_destroy([owners = owners_, slot] { owners->at(slot) = VK_NULL_HANDLE; });
        ++slots_given_;
    }
    wanted_[slot] = image.view();
    return slot;
}

void TextureTable::write(const frameloom::host::GpuProgram& program) {
    const std::pair now(std::exchange(wanted_, {}), slots_given_);
    if (std::exchange(written_[backend_.frame().slot], now) == now) return;
    VkImageView any = std::ranges::max(now.first, std::less());
    std::array<VkDescriptorImageInfo, size> images{};
    for (std::uint32_t slot = 0; slot < size; ++slot) {
        images[slot] = {sampler_.get(), now.first[slot] ? now.first[slot] : any,
                        VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    }
    program.write_table(images);
}

}  // namespace gpu_driven
