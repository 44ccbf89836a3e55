#pragma once

#include <optional>
#include <string>

#include "run/input_files.hpp"

namespace frameloom::app {

using ImageHandle = Handle<vulkan::Image>;

// A copy of a target, which outlasts the frame so that the window can be redrawn without running the chain.
struct KeptPicture {
    // Adds the pass that copies `source`. The image is made anew if its shape differs.
    void keep(vulkan::Backend& backend, vulkan::Graph& graph, ImageHandle source);

    // The same for a resource, laid out as `PlannedResource::as_picture` says.
    void keep(vulkan::Backend& backend, vulkan::Graph& graph, const PlannedResource& resource, ImageOrBuffer source);

    // Once `encoding` is set, in the frame that kept it: converts a copy to sRGB, if the window cannot show it as it
    // is.
    void prepare(vulkan::Backend& backend, vulkan::Graph& graph, PostStack& to_srgb);

    [[nodiscard]] const vulkan::Image& painted() const { return converted ? converted : image; }
    [[nodiscard]] Extent extent() const { return image.descriptor().extent; }
    [[nodiscard]] Format format() const { return *image.descriptor().format.core(); }

    vulkan::Image image;
    ImageHandle written;
    vulkan::Image converted;
    Encoding encoding;
    bool has_alpha = false;   // Whether its fourth channel means coverage.
    double pixel_aspect = 1;  // The width of a texel over its height.
};

struct Pictures {
    KeptPicture shown;
    KeptPicture input;  // Only where it was asked for.
};

// Writes the picture as the window shows it to `stem`.png, or with a number if that exists. Returns the file's name.
// It takes a frame of the backend.
std::string save_picture(vulkan::Backend& backend, const KeptPicture& picture, const std::string& stem);

// Makes `buffer` a mapped one that holds `bytes`. No unfinished frame may be using it.
void fill_buffer(vulkan::Backend& backend, vulkan::Buffer& buffer, VkBufferUsageFlags usage,
                 std::span<const std::byte> bytes);

// Reads the texel under the cursor back.
class TexelProbe {
public:
    struct Reading {
        std::array<std::uint32_t, 2> position;
        Format format;
        Texel value;
    };

    explicit TexelProbe(vulkan::Backend& backend);

    void add_to(vulkan::Graph& graph, ImageHandle picture, std::array<std::uint32_t, 2> position);

    // Once the frame has finished: what it read, if it was asked to.
    [[nodiscard]] std::optional<Reading> take();

private:
    vulkan::Buffer texel_;
    std::optional<Reading> asked_;
};

}  // namespace frameloom::app
