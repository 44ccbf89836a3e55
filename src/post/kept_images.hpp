#pragma once

#include <array>
#include <memory>
#include <optional>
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

    // Chooses the image to write in the backend's frame `frame`. Only a frame that was submitted advances the state,
    // and one with the index of the last is redone from the same state.
    void begin_frame(std::uint64_t index, std::uint64_t frame);

    // Zeros until something has been written.
    Handle<vulkan::Image> previous(vulkan::Graph& graph) { return with_content(graph, 1 - target_.which); }
    Handle<vulkan::Image> latest(vulkan::Graph& graph);

    // The image to write in this frame, then its written version.
    Handle<vulkan::Image> target(vulkan::Graph& graph);
    void declare_written(Handle<vulkan::Image> written) { handles_[target_.which] = written; }

    [[nodiscard]] const vulkan::Image& target_image() const { return images_[target_.which]; }
    [[nodiscard]] const Shape& shape() const { return shape_; }
    [[nodiscard]] std::uint64_t bytes() const { return images_[0].allocated_bytes() + images_[1].allocated_bytes(); }

private:
    struct Write {
        std::size_t which = 0;
        std::optional<std::uint64_t> index;
        std::uint64_t frame = 0;
    };

    void settle();
    Handle<vulkan::Image> with_content(vulkan::Graph& graph, std::size_t which);

    Shape shape_;
    std::array<vulkan::Image, 2> images_;
    std::array<Handle<vulkan::Image>, 2> handles_;  // So that a graph imports each only once.
    Write latest_;                                  // Known to have been submitted.
    Write target_;                                  // Declared last.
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

// A transient with the same content, which the host may write without changing the original.
Handle<vulkan::Image> transient_copy(vulkan::Graph& graph, Handle<vulkan::Image> image);

// Whether any frame that was submitted has written the image.
inline bool has_content(const vulkan::Image& image) {
    return image.state().layout != VK_IMAGE_LAYOUT_UNDEFINED;
}

// Throws `invalid_argument` unless the picture has the bytes that its size and format call for.
void check_byte_count(PixelView pixels, std::string_view name);

}  // namespace frameloom::post
