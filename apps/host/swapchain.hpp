#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "frameloom/vulkan/backend.hpp"

#include "host/window.hpp"

namespace frameloom::host {

// What is written to a swapchain's images: light, which they sRGB-encode, or values that are encoded already.
enum class Written : std::uint8_t { linear, encoded };

// A window's images, as imports of a graph. It follows the window's size, and borrows the window and the backend.
//
// A frame is `Backend::begin_frame`, `acquire`, passes that write `import_into(graph)` and finalize it to
// `access::present`, `Backend::submit`, and `present`.
class Swapchain {
public:
    // Throws `unsupported` if the device cannot present to the window.
    Swapchain(const Window& window, vulkan::Backend& backend, Written written);
    ~Swapchain();
    Swapchain(const Swapchain&) = delete;
    Swapchain& operator=(const Swapchain&) = delete;

    // False if there is nothing to draw to, as when the window is minimized. The frame is then left empty.
    [[nodiscard]] bool acquire();
    [[nodiscard]] Handle<vulkan::Image> import_into(vulkan::Graph& graph) const;
    void present();

    [[nodiscard]] VkFormat format() const { return format_.format; }

private:
    struct DestroySurface {
        void operator()(VkSurfaceKHR surface) const { vkDestroySurfaceKHR(instance, surface, nullptr); }
        VkInstance instance;
    };
    // Only acquiring an image again proves that its present has consumed the semaphore, so each has its own.
    struct Target {
        vulkan::Image image;
        vulkan::Unique<VkSemaphore> drawn;
    };

    bool recreate(Extent window_size);
    void borrow_images(Extent extent);
    void note(VkResult result, std::string_view action);

    const Window& window_;
    vulkan::Backend& backend_;
    const vulkan::DeviceHandles& device_;
    std::unique_ptr<VkSurfaceKHR_T, DestroySurface> surface_;
    VkSurfaceFormatKHR format_;
    vulkan::Unique<VkSwapchainKHR> swapchain_;
    std::vector<Target> targets_;
    std::vector<vulkan::Unique<VkSemaphore>> acquired_;  // By the frame's slot.
    std::optional<Extent> made_for_;                     // The window's size then; nothing once it is out of date.
    std::uint32_t current_ = 0;
};

}  // namespace frameloom::host
