#pragma once

#include <cstddef>
#include <vector>

#include "post/feed.hpp"

namespace frameloom::post {

// An entry of an `ImageTable`.
enum class ImageId : std::uint32_t {};

// Numbers every image that a plan's passes can touch, so that a frame looks nothing up by name.
class ImageTable {
public:
    // Throws `invalid_argument` if a pass reads an external that is not in the feed.
    ImageTable(const Plan& plan, const Feed& feed);

    [[nodiscard]] ImageId target(std::size_t pass) const { return id(pass); }
    [[nodiscard]] ImageId previous_frame(std::size_t pass) const { return id(passes_ + pass); }
    // The feed's images in its order, then the plan's textures in theirs.
    [[nodiscard]] ImageId external(std::size_t index) const { return id(2 * passes_ + index); }
    [[nodiscard]] ImageId read_by(const PlannedInput& input) const;
    // The pass whose target of this frame it is, if any.
    [[nodiscard]] std::optional<std::size_t> writer_of(ImageId image) const {
        return index_of(image) < passes_ ? std::optional<std::size_t>(index_of(image)) : std::nullopt;
    }

    [[nodiscard]] const vulkan::ImageDescriptor& operator[](ImageId image) const { return images_[index_of(image)]; }
    [[nodiscard]] std::size_t size() const { return images_.size(); }

private:
    static ImageId id(std::size_t index) { return static_cast<ImageId>(index); }

    std::size_t passes_;
    std::vector<vulkan::ImageDescriptor> images_;
    std::map<std::string, ImageId, std::less<>> externals_;
};

inline vulkan::ImageDescriptor descriptor_of(const Shape& shape) {
    return {.extent = shape.extent, .format = shape.format, .mips = shape.mips};
}

}  // namespace frameloom::post
