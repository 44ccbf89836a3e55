#include "host/swapchain.hpp"

#include <algorithm>

#include <GLFW/glfw3.h>

namespace frameloom::host {
namespace {

constexpr VkImageUsageFlags swapchain_usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;

VkSurfaceKHR create_surface(const Window& window, VkInstance instance) {
    VkSurfaceKHR surface{};
    vulkan::check(glfwCreateWindowSurface(instance, window.handle(), nullptr, &surface), "create a window surface");
    return surface;
}

VkSurfaceFormatKHR choose_format(const vulkan::DeviceHandles& device, VkSurfaceKHR surface, Written written) {
    VkBool32 can_present = VK_FALSE;
    vkGetPhysicalDeviceSurfaceSupportKHR(device.physical_device, device.graphics.family, surface, &can_present);
    std::uint32_t count = 0;
    if (can_present) vkGetPhysicalDeviceSurfaceFormatsKHR(device.physical_device, surface, &count, nullptr);
    std::vector<VkSurfaceFormatKHR> offered(count);
    if (count > 0) vkGetPhysicalDeviceSurfaceFormatsKHR(device.physical_device, surface, &count, offered.data());

    const auto wanted = written == Written::linear ? std::array{VK_FORMAT_B8G8R8A8_SRGB, VK_FORMAT_R8G8B8A8_SRGB}
                                                   : std::array{VK_FORMAT_B8G8R8A8_UNORM, VK_FORMAT_R8G8B8A8_UNORM};
    for (const VkSurfaceFormatKHR& format : offered) {
        const bool is_srgb = format.colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR;
        if (is_srgb && std::ranges::count(wanted, format.format) > 0) return format;
    }
    throw Error(ErrorCode::unsupported, "the device cannot present to this display; pick another with --device");
}

vulkan::Unique<VkSemaphore> make_semaphore(VkDevice device) {
    const VkSemaphoreCreateInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    return vulkan::Unique<VkSemaphore>::make(device, vkCreateSemaphore, vkDestroySemaphore, info, "create a semaphore");
}

}  // namespace

Swapchain::Swapchain(const Window& window, vulkan::Backend& backend, Written written)
    : window_(window),
      backend_(backend),
      device_(backend.handles()),
      surface_(create_surface(window, device_.instance), {device_.instance}),
      format_(choose_format(device_, surface_.get(), written)),
      acquired_(backend.options().frames_in_flight) {
    for (auto& semaphore : acquired_) semaphore = make_semaphore(device_.device);
}

Swapchain::~Swapchain() {
    vkDeviceWaitIdle(device_.device);
}

bool Swapchain::acquire() {
    const Extent size = window_.size();
    if (size == Extent{} || (made_for_ != size && !recreate(size))) return false;
    VkSemaphore ready = acquired_[backend_.frame().slot].get();
    const VkResult result = vkAcquireNextImageKHR(device_.device, swapchain_.get(), UINT64_MAX, ready, {}, &current_);
    note(result, "acquire a window's image");
    return result != VK_ERROR_OUT_OF_DATE_KHR;
}

Handle<vulkan::Image> Swapchain::import_into(vulkan::Graph& graph) const {
    const Target& target = targets_[current_];
    return target.image.import_into(graph,
                                    {.ready = {acquired_[backend_.frame().slot].get()}, .done = {target.drawn.get()}});
}

void Swapchain::present() {
    VkSemaphore drawn = targets_[current_].drawn.get();
    VkSwapchainKHR swapchain = swapchain_.get();
    const VkPresentInfoKHR info{
        .sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
        .waitSemaphoreCount = 1,
        .pWaitSemaphores = &drawn,
        .swapchainCount = 1,
        .pSwapchains = &swapchain,
        .pImageIndices = &current_,
    };
    note(vkQueuePresentKHR(device_.graphics.queue, &info), "present");
}

void Swapchain::note(VkResult result, std::string_view action) {
    if (result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_SUBOPTIMAL_KHR) {
        made_for_.reset();
    } else {
        vulkan::check(result, action);
    }
}

bool Swapchain::recreate(Extent window_size) {
    // Core Vulkan has no other way to learn that the presents of the old images are over.
    vulkan::check(vkQueueWaitIdle(device_.graphics.queue), "wait for the window's images");
    VkSurfaceCapabilitiesKHR limits{};
    vulkan::check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(device_.physical_device, surface_.get(), &limits),
                  "ask for the window's size");
    const Extent extent{std::clamp(window_size.width, limits.minImageExtent.width, limits.maxImageExtent.width),
                        std::clamp(window_size.height, limits.minImageExtent.height, limits.maxImageExtent.height)};
    if (extent.width == 0 || extent.height == 0) return false;

    const VkSwapchainCreateInfoKHR info{
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = surface_.get(),
        .minImageCount = std::min(limits.minImageCount + 1, limits.maxImageCount > 0 ? limits.maxImageCount : ~0U),
        .imageFormat = format_.format,
        .imageColorSpace = format_.colorSpace,
        .imageExtent = {extent.width, extent.height},
        .imageArrayLayers = 1,
        .imageUsage = swapchain_usage,
        .preTransform = limits.currentTransform,
        .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
        .presentMode = VK_PRESENT_MODE_FIFO_KHR,
        .clipped = VK_TRUE,
        .oldSwapchain = swapchain_.get(),
    };
    targets_.clear();
    swapchain_ = vulkan::Unique<VkSwapchainKHR>::make(device_.device, vkCreateSwapchainKHR, vkDestroySwapchainKHR, info,
                                                      "create a swapchain");
    borrow_images(extent);
    made_for_ = window_size;
    return true;
}

void Swapchain::borrow_images(Extent extent) {
    std::uint32_t count = 0;
    vulkan::check(vkGetSwapchainImagesKHR(device_.device, swapchain_.get(), &count, nullptr),
                  "count a window's images");
    std::vector<VkImage> images(count);
    vulkan::check(vkGetSwapchainImagesKHR(device_.device, swapchain_.get(), &count, images.data()),
                  "get a window's images");
    for (VkImage image : images) {
        targets_.push_back({backend_.borrow_image("window", image, {extent, format()}, {.usage = swapchain_usage}),
                            make_semaphore(device_.device)});
    }
}

}  // namespace frameloom::host
