#include "frameloom/vulkan/staging.hpp"

#include <algorithm>
#include <numeric>

#include "core/text.hpp"
#include "vulkan/device/device_context.hpp"
#include "vulkan/device/formats.hpp"
#include "vulkan/helpers/copy_regions.hpp"
#include "vulkan/helpers/pass_name.hpp"

namespace frameloom::vulkan {
namespace {

constexpr VkDeviceSize smallest_upload_block = VkDeviceSize{1} << 20;
// The most that any device asks of a descriptor's offset.
constexpr VkDeviceSize slice_alignment = 256;
constexpr std::uint64_t idle_frames = 64;

constexpr VkBufferUsageFlags slice_usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                                           VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                                           VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT;

template <class R, class Record>
Handle<R> add_upload(Graph& graph, Handle<R> target, const Access& writing, QueueId queue, const Record& record) {
    return graph.add_pass(
        PassName("upload ", graph.info(target).name),
        [&](PassBuilder& pass) {
            pass.set_queue(queue);
            return pass.write(target, writing);
        },
        [record](Handle<R> written, PassContext& context) { record(context, context.get(written).handle()); });
}

}  // namespace

bool PendingReadback::is_ready() const {
    return buffer_ && buffer_->written_in() == frame_ && backend_->is_finished(frame_);
}

std::span<const std::byte> PendingReadback::bytes() const {
    if (!is_ready())
        throw Error(ErrorCode::wrong_state, "this readback is not ready; its frame must be submitted and finish");
    return buffer_->bytes().first(size_);
}

std::shared_ptr<const Buffer> Staging::take_block(HostAccess host, VkDeviceSize size) {
    if (size == 0 || size > VkDeviceSize{1} << 40)
        throw Error(ErrorCode::invalid_argument, concat("cannot stage ", size, " bytes"));
    const bool is_upload = host == HostAccess::upload;
    const VkDeviceSize capacity = std::bit_ceil(std::max(size, is_upload ? smallest_upload_block : slice_alignment));
    const std::uint64_t frame = backend_->frame().number;
    const auto is_free = [&](const Block& block) {
        return block.buffer.use_count() == 1 && backend_->is_finished(block.frame);
    };

    auto& blocks = is_upload ? uploads_ : readbacks_;
    std::erase_if(blocks, [&](const Block& block) { return block.frame + idle_frames < frame; });
    auto found = std::ranges::find_if(
        blocks, [&](const Block& block) { return block.buffer->size() == capacity && is_free(block); });
    if (found == blocks.end()) {
        const BufferOptions options{
            .usage = is_upload ? slice_usage | usage_ : VkFlags{VK_BUFFER_USAGE_TRANSFER_DST_BIT}, .host = host};
        const Buffer made = backend_->create_buffer(is_upload ? "uploads" : "readback", {capacity}, options);
        found = blocks.insert(found, {std::make_shared<const Buffer>(made)});
    }
    found->frame = frame;
    return found->buffer;
}

UploadSlice Staging::allocate(VkDeviceSize size) {
    backend_->require_open_frame();
    if (size == 0 || !open_.buffer || open_.frame != backend_->frame().number ||
        size > open_.buffer->size() - open_used_) {
        open_ = {};
        open_ = {take_block(HostAccess::upload, size), backend_->frame().number};
        open_used_ = 0;
    }
    const VkDeviceSize offset = std::exchange(open_used_, round_up(open_used_ + size, slice_alignment));
    const Buffer& block = *open_.buffer;
    const bool has_address = usage_ & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    return {block.bytes().subspan(offset, size),
            {block.handle(), offset, size},
            has_address ? block.address() + offset : 0};
}

Handle<Buffer> Staging::upload(Graph& graph, std::span<const std::byte> bytes, Handle<Buffer> target,
                               const CopyOptions& options) {
    const Access writing =
        bytes_for(graph, target, bytes.size(), target, options.buffer_offset, access::transfer_write.discarding());
    const UploadSlice slice = allocate(bytes.size());
    std::ranges::copy(bytes, slice.bytes.begin());
    const VkBufferCopy region{slice.range.offset, options.buffer_offset, bytes.size()};
    return add_upload(graph, target, writing, options.queue,
                      [from = slice.range.buffer, region](const PassContext& context, VkBuffer to) {
                          context.functions().vkCmdCopyBuffer(context.commands(), from, to, 1, &region);
                      });
}

Handle<Image> Staging::upload(Graph& graph, std::span<const std::byte> bytes, Handle<Image> target,
                              const CopyOptions& options) {
    const MipCopy mip(graph, target, options.mip);
    if (mip.bytes == 0 || bytes.size() != mip.bytes) {
        throw Error(ErrorCode::invalid_argument, concat("mip ", options.mip, " of '", graph.info(target).name,
                                                        "' takes ", mip.bytes, " bytes, not ", bytes.size()));
    }
    // A texel of 3, 6 or 12 bytes does not divide a slice's alignment.
    const VkDeviceSize unit = std::lcm(texel_block(graph.descriptor(target).format.vk).bytes, 4U);
    const UploadSlice slice = allocate(bytes.size() + slice_alignment % unit * unit);
    const VkBufferImageCopy region = mip.region_at(round_up(slice.range.offset, unit));
    std::ranges::copy(bytes, slice.bytes.subspan(region.bufferOffset - slice.range.offset).begin());
    return add_upload(graph, target, mip.writing(), options.queue,
                      [from = slice.range.buffer, region](const PassContext& context, VkImage to) {
                          context.functions().vkCmdCopyBufferToImage(context.commands(), from, to,
                                                                     VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region);
                      });
}

template <class R>
PendingReadback Staging::copy_to_host(Graph& graph, Handle<R> source, VkDeviceSize size, CopyOptions options) {
    backend_->require_open_frame();
    PendingReadback readback;
    readback.backend_ = backend_;
    readback.buffer_ = take_block(HostAccess::readback, size);
    readback.size_ = size;
    readback.frame_ = backend_->frame().number;
    options.buffer_offset = 0;
    graph.finalize(copy(graph, source, readback.buffer_->import_into(graph), options), access::host_read);
    return readback;
}

PendingReadback Staging::read_back(Graph& graph, Handle<Buffer> source, const CopyOptions& options) {
    return copy_to_host(graph, source, graph.descriptor(source).size, options);
}

PendingReadback Staging::read_back(Graph& graph, Handle<Image> source, const CopyOptions& options) {
    return copy_to_host(graph, source, MipCopy(graph, source, options.mip).bytes, options);
}

}  // namespace frameloom::vulkan
