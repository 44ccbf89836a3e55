#pragma once

#include <memory>
#include <span>
#include <vector>

#include "frameloom/vulkan/backend.hpp"
#include "frameloom/vulkan/passes.hpp"

namespace frameloom::vulkan {

/// Mapped memory for the open frame. Write it before the frame is submitted; passes on any queue then read it without
/// declaring it.
struct UploadSlice {
    std::span<std::byte> bytes;
    VkDescriptorBufferInfo range{};  ///< Its offset suits any descriptor.
    VkDeviceAddress address = 0;     ///< If the staging's usage asks for one.
};

/// Bytes that are on their way to the host. Its memory is used again when its last copy has gone.
class PendingReadback {
public:
    /// Whether its frame was submitted and has finished. Does not wait.
    [[nodiscard]] bool is_ready() const;
    /// Throws `wrong_state` unless it is ready.
    [[nodiscard]] std::span<const std::byte> bytes() const;

private:
    friend class Staging;
    Backend* backend_ = nullptr;
    std::shared_ptr<const Buffer> buffer_;
    VkDeviceSize size_ = 0;
    std::uint64_t frame_ = 0;
};

/// Upload and readback memory, recycled as frames finish. Its calls throw `wrong_state` unless a frame is open. It is
/// for the backend's thread, and the backend must outlive it and its readbacks.
class Staging {
public:
    /// Slices can be copied from and be uniform, storage, vertex, index and indirect buffers. `usage` adds to that.
    explicit Staging(Backend& backend, VkBufferUsageFlags usage = 0) : backend_(&backend), usage_(usage) {}
    Staging(const Staging&) = delete;
    Staging& operator=(const Staging&) = delete;

    [[nodiscard]] UploadSlice allocate(VkDeviceSize size);

    /// A pass that copies `bytes`, as they are now, to `options.buffer_offset` in a buffer, or to every layer of one
    /// mip. Throws `invalid_argument` if they do not fit the buffer, or are not exactly the mip's.
    Handle<Buffer> upload(Graph& graph, std::span<const std::byte> bytes, Handle<Buffer> target,
                          const CopyOptions& options = {});
    Handle<Image> upload(Graph& graph, std::span<const std::byte> bytes, Handle<Image> target,
                         const CopyOptions& options = {});

    /// A pass that copies all of a buffer, or every layer of one mip, to the host. `options.buffer_offset` is ignored.
    [[nodiscard]] PendingReadback read_back(Graph& graph, Handle<Buffer> source, const CopyOptions& options = {});
    [[nodiscard]] PendingReadback read_back(Graph& graph, Handle<Image> source, const CopyOptions& options = {});

private:
    struct Block {
        std::shared_ptr<const Buffer> buffer;
        std::uint64_t frame = 0;  ///< That last used it.
    };

    std::shared_ptr<const Buffer> take_block(HostAccess host, VkDeviceSize size);
    template <class R>
    PendingReadback copy_to_host(Graph& graph, Handle<R> source, VkDeviceSize size, CopyOptions options);

    Backend* backend_;
    VkBufferUsageFlags usage_;
    std::vector<Block> uploads_;
    std::vector<Block> readbacks_;
    Block open_;  ///< The upload block that slices are being cut from.
    VkDeviceSize open_used_ = 0;
};

}  // namespace frameloom::vulkan
