#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "frameloom/chain/plan.hpp"

#include "steps/device_limits.hpp"

namespace frameloom::steps {

// An entry of an `ImageTable`.
enum class ImageId : std::uint32_t {};

// An image, as far as reading it depends on it.
struct SampledImage {
    Extent extent;
    std::optional<Format> format;  // None for a depth format, or another of the host's.
    std::uint32_t mips = 1;
    bool can_filter = true;
};

// An image of the host's.
struct SuppliedImage {
    std::string name;
    SampledImage image;
};

// Numbers every image that a plan's passes can sample, so that a frame looks nothing up by name. An `age` is how many
// frames back, up to those that the plan keeps.
class ImageTable {
public:
    // Throws `invalid_argument` if a pass reads an external that is not supplied.
    ImageTable(const Plan& plan, std::span<const SuppliedImage> supplied, const DeviceLimits& limits);

    [[nodiscard]] ImageId target(std::size_t pass, std::uint32_t age = 0) const {
        return id(age == 0 ? pass : earlier_frames_[pass] + age - 1);
    }
    // A buffer has a number too, though nothing samples it.
    [[nodiscard]] ImageId resource(std::size_t index, std::uint32_t age = 0) const {
        return id(resources_[index] + age);
    }
    [[nodiscard]] ImageId supplied(std::size_t index) const { return id(earlier_frames_.size() + index); }
    [[nodiscard]] ImageId read_by(const PlannedInput& input) const;

    // The pass whose target of this frame it is, if any.
    [[nodiscard]] std::optional<std::size_t> writer_of(ImageId image) const {
        const auto index = static_cast<std::size_t>(image);
        return index < earlier_frames_.size() ? std::optional(index) : std::nullopt;
    }
    // The resource that it is as of this frame, if any.
    [[nodiscard]] std::optional<std::size_t> resource_of(ImageId image) const;

    [[nodiscard]] const SampledImage& operator[](ImageId image) const {
        return images_[static_cast<std::size_t>(image)];
    }
    [[nodiscard]] std::size_t size() const { return images_.size(); }

private:
    static ImageId id(std::size_t index) { return static_cast<ImageId>(index); }

    std::vector<SampledImage> images_;         // The targets, the supplied images, earlier frames, and resources.
    std::vector<std::size_t> earlier_frames_;  // By pass, where its own begin.
    std::vector<std::size_t> resources_;       // Likewise, with this frame's first.
    std::map<std::string, ImageId, std::less<>> supplied_;
};

}  // namespace frameloom::steps
