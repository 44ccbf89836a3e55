#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "post/transfers.hpp"

namespace frameloom::post {

// What a chain needs of an image or a buffer that outlives a frame.
struct KeptSpec {
    std::string name;
    Description description;
    VkImageUsageFlags usage = 0;  // Of an image, besides sampling and copying.
    std::shared_ptr<const std::vector<std::byte>> data;
    bool is_state = false;          // It is declared persistent, so that it may hold more than it started with.
    std::uint32_t frames_kept = 0;  // If not 0, every frame writes it, and so many earlier frames stay readable.
};

// A persistent target, persistent storage or a texture. It has a copy for each frame that it keeps and one to write,
// which take turns, so that a frame can be redone or dropped without harm. Each starts as the data, or as zeros.
class KeptResource {
public:
    KeptResource(vulkan::Backend& backend, KeptSpec spec);

    // Whether it can go on in the place of a new one of that spec.
    [[nodiscard]] bool serves(const KeptSpec& wanted) const;

    // Chooses the copy to write in the backend's frame `frame`. Only a frame that was submitted advances the state,
    // and one with the index of the last is redone from the same state.
    void begin_frame(std::uint64_t index, std::uint64_t frame);

    // Whether the frame that was begun last has been submitted.
    [[nodiscard]] bool has_advanced() const { return copies_[target_.copy].written_in() >= target_.frame; }

    // As it was `age` frames before the one that was begun.
    ImageOrBuffer earlier(vulkan::Graph& graph, std::uint32_t age);
    ImageOrBuffer latest(vulkan::Graph& graph);

    // The copy to write in this frame, then its written version.
    ImageOrBuffer target(vulkan::Graph& graph);
    void declare_written(ImageOrBuffer written) { copies_[target_.copy].handle = written; }

    [[nodiscard]] const KeptSpec& spec() const { return spec_; }
    [[nodiscard]] std::uint64_t bytes() const;

private:
    struct Copy {
        vulkan::Image image;
        vulkan::Buffer buffer;
        ImageOrBuffer handle;  // So that a graph imports it only once.

        [[nodiscard]] std::uint64_t written_in() const { return image ? image.written_in() : buffer.written_in(); }
        [[nodiscard]] bool is_in(const vulkan::Graph& graph) const;
        [[nodiscard]] ImageOrBuffer import_into(vulkan::Graph& graph) const;
    };
    struct Write {
        std::size_t copy = 0;
        std::optional<std::uint64_t> index;
        std::uint64_t frame = 0;
    };

    void settle();
    ImageOrBuffer with_content(vulkan::Graph& graph, Copy& copy);
    ImageOrBuffer upload(vulkan::Graph& graph, ImageOrBuffer target);

    KeptSpec spec_;
    std::vector<Copy> copies_;
    vulkan::Buffer staging_;  // The data, until every copy has content.
    Handle<vulkan::Buffer> staging_handle_;
    Write latest_;  // Known to have been submitted.
    Write target_;  // Declared last.
};

// By the names of their passes and resources.
using KeptResources = std::map<std::string, std::shared_ptr<KeptResource>, std::less<>>;

}  // namespace frameloom::post
