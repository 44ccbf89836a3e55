#pragma once

#include <array>
#include <memory>
#include <string>

#include "frameloom/chain/spec.hpp"
#include "frameloom/core/pixels.hpp"
#include "frameloom/vulkan/backend.hpp"

// The images of a chain that outlive a frame.
namespace frameloom::post {

// The two images of a persistent pass: one holds the frame before while the other is written.
class PersistentPair {
public:
    PersistentPair(vulkan::Backend& backend, const std::string& name, const Shape& shape);

    // Swaps the two, if the frame before was recorded and is not being done again.
    void begin_frame(bool repeats_last);

    // Zeros until something has been written.
    Handle<vulkan::Image> previous(vulkan::Graph& graph) { return with_content(graph, previous_); }
    Handle<vulkan::Image> latest(vulkan::Graph& graph);

    // The image to write in this frame, then its written version, then that the write was recorded.
    Handle<vulkan::Image> target(vulkan::Graph& graph);
    void declare_written(Handle<vulkan::Image> written) { handles_[1 - previous_] = written; }
    void mark_recorded() { recorded_ = true; }

    [[nodiscard]] const Shape& shape() const { return shape_; }
    [[nodiscard]] std::uint64_t bytes() const { return images_[0].allocated_bytes() + images_[1].allocated_bytes(); }

private:
    Handle<vulkan::Image> with_content(vulkan::Graph& graph, std::size_t which);

    Shape shape_;
    std::array<vulkan::Image, 2> images_;
    std::array<Handle<vulkan::Image>, 2> handles_;  // So that a graph imports each only once.
    std::size_t previous_ = 0;
    bool recorded_ = false;
};

// A picture that a chain brings along. The first frame that runs uploads it.
class Texture {
public:
    Texture(vulkan::Backend& backend, const std::string& name, std::shared_ptr<const Pixels> pixels);

    Handle<vulkan::Image> import_into(vulkan::Graph& graph);

    [[nodiscard]] const Pixels& pixels() const { return *pixels_; }

private:
    std::shared_ptr<const Pixels> pixels_;
    vulkan::Image image_;
    vulkan::Buffer staging_;
};

// Whether any frame that was submitted has written the image.
inline bool has_content(const vulkan::Image& image) {
    return image.state().layout != VK_IMAGE_LAYOUT_UNDEFINED;
}

// Throws `invalid_argument` unless the picture has the bytes that its size and format call for.
void check_byte_count(PixelView pixels, std::string_view name);

}  // namespace frameloom::post
