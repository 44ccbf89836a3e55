#include <array>

#include "core/text.hpp"
#include "vulkan/workload.hpp"

namespace frameloom::vulkan {
namespace {

constexpr VkImageUsageFlags any_image_use =
    copy_usage | VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
constexpr VkBufferUsageFlags any_buffer_use = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                              VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT;

ImageDescriptor as_image(const Storage& storage) {
    return {.extent = {storage.side, storage.side},
            .format = VK_FORMAT_R32_UINT,
            .mips = storage.mips,
            .layers = storage.layers};
}

BufferDescriptor as_buffer(const Storage& storage) {
    return {VkDeviceSize{4} * storage.side * storage.side};
}

Access reading_access(const Operation& operation) {
    constexpr std::array by_reading{access::sampled, access::storage_read, access::storage_read, access::uniform,
                                    access::transfer_read};
    return by_reading.at(index_of(operation.reading)).mip(operation.source.mip).layer(operation.source.layer);
}

Access writing_access(const Operation& operation) {
    const std::array by_method{access::transfer_write,
                               operation.keeps_target ? access::storage_read_write : access::storage_write,
                               access::color_attachment};
    const Access writing =
        by_method.at(index_of(operation.method)).mip(operation.target.mip).layer(operation.target.layer);
    // Saying that the old content is not needed is optional, so both ways are tried.
    return !operation.keeps_target && operation.constant % 2 == 0 ? writing.discarding() : writing;
}

}  // namespace

WorkloadPlayer::WorkloadPlayer(Backend& backend, const Workload& workload, Performer& performer)
    : workload_(workload), performer_(performer), lasting_(workload.lasting_count) {
    for (std::size_t i = 0; i < lasting_.size(); ++i) {
        const Storage& storage = workload.frames.front().storages[i];
        const std::string name = concat("lasting ", i);
        if (storage.is_image) {
            lasting_[i].image = backend.create_image(name, as_image(storage), {any_image_use, storage.is_shared});
        } else {
            const HostAccess host = i == 0 ? HostAccess::upload : HostAccess::none;
            lasting_[i].buffer =
                backend.create_buffer(name, as_buffer(storage), {any_buffer_use, storage.is_shared, host});
        }
    }
    std::memcpy(lasting_[0].buffer.bytes().data(), workload.seed_words.data(), workload.seed_words.size() * 4);

    for (const WorkFrame& frame : workload.frames) {
        auto& buffers = results_.emplace_back();
        for (const auto& result : frame.results) {
            buffers.push_back(backend.create_buffer("result", as_buffer(frame.storages[result.storage]),
                                                    {.usage = any_buffer_use, .host = HostAccess::readback}));
        }
    }
}

const std::vector<Buffer>& WorkloadPlayer::declare(Graph& graph, std::size_t frame_index) {
    const WorkFrame& frame = workload_.frames[frame_index];
    const std::vector<Buffer>& results = results_[frame_index];
    slots_.assign(frame.storages.size(), {});
    for (std::size_t i = 0; i < lasting_.size(); ++i) {
        if (lasting_[i].image) slots_[i].image = lasting_[i].image.import_into(graph);
        if (lasting_[i].buffer) slots_[i].buffer = lasting_[i].buffer.import_into(graph);
    }
    for (std::size_t i = 0; i < results.size(); ++i)
        slots_[frame.results[i].storage].buffer = results[i].import_into(graph);

    for (const WorkPass& pass : frame.passes) declare_pass(graph, frame, pass);

    for (std::size_t i = 0; i < results.size(); ++i) {
        const auto result = graph.finalize(slots_[frame.results[i].storage].buffer, access::host_read);
        graph.add_pass(
            "host",
            [&](PassBuilder& pass) {
                pass.set_queue(frame.passes[frame.passes.size() - results.size() + i].queue);
                pass.set_side_effect();
                pass.read(result);
            },
            [this, result](PassContext& context) { performer_.host_will_read(context.get(result), context); });
    }
    return results;
}

void WorkloadPlayer::declare_pass(Graph& graph, const WorkFrame& frame, const WorkPass& work) {
    using Ends = std::array<std::pair<Slot, Slot>, 2>;
    graph.add_pass(
        concat("pass ", &work - frame.passes.data()),
        [&](PassBuilder& pass) {
            pass.set_queue(work.queue);
            Ends ends;
            for (std::size_t i = 0; i < work.operations.size(); ++i) {
                const Operation& operation = work.operations[i];
                declare_operation(pass, frame, operation);
                ends.at(i) = {slots_[operation.source.storage], slots_[operation.target.storage]};
            }
            return ends;
        },
        [this, &work](const Ends& ends, PassContext& context) {
            const auto operand = [&](const Cell& cell, const Slot& slot) {
                return cell.is_image ? Operand{cell, context.get(slot.image)}
                                     : Operand{cell, {}, context.get(slot.buffer)};
            };
            for (std::size_t i = 0; i < work.operations.size(); ++i) {
                const Operation& operation = work.operations[i];
                performer_.perform(operation, operand(operation.source, ends[i].first),
                                   operand(operation.target, ends[i].second), context);
            }
        });
}

void WorkloadPlayer::declare_operation(PassBuilder& pass, const WorkFrame& frame, const Operation& operation) {
    const Slot& source = slots_[operation.source.storage];
    if (source.image) pass.read(source.image, reading_access(operation));
    if (source.buffer) pass.read(source.buffer, reading_access(operation));

    Slot& target = slots_[operation.target.storage];
    if (!target.image && !target.buffer) {
        const Storage& storage = frame.storages[operation.target.storage];
        const std::string name = concat("transient ", operation.target.storage);
        if (storage.is_image) target.image = pass.create<Image>(name, as_image(storage));
        if (!storage.is_image) target.buffer = pass.create<Buffer>(name, as_buffer(storage));
        if (storage.is_shared) pass.mark_shared(storage.is_image ? AnyHandle(target.image) : target.buffer);
    }
    if (target.image) target.image = pass.write(target.image, writing_access(operation));
    if (target.buffer) target.buffer = pass.write(target.buffer, writing_access(operation));
}

}  // namespace frameloom::vulkan
