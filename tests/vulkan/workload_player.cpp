#include <array>

#include "core/text.hpp"
#include "vulkan/workload.hpp"

namespace frameloom::vulkan {
namespace {

constexpr VkImageUsageFlags any_image_use =
    copy_usage | VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
constexpr VkBufferUsageFlags any_buffer_use = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                              VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT;

constexpr VkBufferUsageFlags any_extension_use =
    VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT | VK_BUFFER_USAGE_CONDITIONAL_RENDERING_BIT_EXT |
    VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR | VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR |
    VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR;

ImageDescriptor as_image(const Storage& storage) {
    return {.extent = {storage.side, storage.side},
            .format = storage.is_depth_stencil ? VK_FORMAT_D24_UNORM_S8_UINT : VK_FORMAT_R32_UINT,
            .mips = storage.mips,
            .layers = storage.is_depth_stencil ? 1 : storage.layers,
            .usage = storage.is_depth_stencil ? VkFlags{VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT} : 0};
}

BufferDescriptor as_buffer(const Storage& storage) {
    return {(storage.layers - 1) * range_stride + VkDeviceSize{4} * storage.side * storage.side};
}

Access narrowed(const Access& access, const Cell& cell) {
    if (!cell.is_image) return access.bytes(cell.bytes().offset, cell.bytes().size);
    if (!cell.is_depth_stencil) return access.mip(cell.mip).layer(cell.layer);
    return cell.layer == 0 ? access.mip(cell.mip).depth_only() : access.mip(cell.mip).stencil_only();
}

Access custom_reading(const Operation& operation) {
    const bool is_image = operation.source.is_image;
    constexpr VkPipelineStageFlags2 compute = VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT;
    const std::array<CustomAccess, 5> by_reading{{
        {compute, VK_ACCESS_2_SHADER_SAMPLED_READ_BIT, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
         VK_IMAGE_USAGE_SAMPLED_BIT},
        {compute, VK_ACCESS_2_SHADER_STORAGE_READ_BIT, VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_USAGE_STORAGE_BIT},
        {compute, VK_ACCESS_2_SHADER_STORAGE_READ_BIT, {}, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT},
        {compute, VK_ACCESS_2_UNIFORM_READ_BIT, {}, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT},
        {VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT, VK_ACCESS_2_TRANSFER_READ_BIT, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
         is_image ? VkFlags{VK_IMAGE_USAGE_TRANSFER_SRC_BIT} : VkFlags{VK_BUFFER_USAGE_TRANSFER_SRC_BIT}},
    }};
    return access::custom(by_reading.at(index_of(operation.reading)));
}

Access reading_access(const Operation& operation) {
    constexpr std::array by_reading{access::sampled, access::storage_read, access::storage_read, access::uniform,
                                    access::transfer_read};
    const bool is_even = operation.constant % 2 == 0;
    switch (operation.spelling) {
        case Spelling::custom:
            return custom_reading(operation);
        case Spelling::build:
            return is_even ? access::acceleration_input : access::acceleration_source;
        case Spelling::trace:
            return is_even ? access::shader_binding_table : access::acceleration_trace;
        case Spelling::conditional:
            return access::conditional;
        default:
            return by_reading.at(index_of(operation.reading));
    }
}

Access writing_access(const Operation& operation) {
    const std::array by_method{access::transfer_write,
                               operation.keeps_target ? access::storage_read_write : access::storage_write,
                               operation.target.is_depth_stencil ? access::depth_attachment : access::color_attachment};
    Access writing = by_method.at(index_of(operation.method));
    if (operation.spelling == Spelling::build) {
        writing = operation.constant % 3 == 0 ? access::acceleration_scratch : access::acceleration_build;
    }
    const std::uint32_t side = operation.target.side;
    if (operation.spelling == Spelling::render_area) return writing.within({0, 1, {side, side - 1}}).discarding();
    // Saying that the old content is not needed is optional, so both ways are tried.
    const bool says_so =
        operation.constant % 2 == 0 || operation.spelling == Spelling::build || operation.target.is_depth_stencil;
    return !operation.keeps_target && says_so ? writing.discarding() : writing;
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
            const VkFlags usage = any_buffer_use | (workload.reach == Reach::fake ? any_extension_use : 0);
            lasting_[i].buffer = backend.create_buffer(name, as_buffer(storage), {usage, storage.is_shared, host});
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
    for (const std::size_t storage : frame.released) {
        constexpr Access releasing = access::release_to(VK_QUEUE_FAMILY_EXTERNAL);
        if (slots_[storage].image) graph.finalize(slots_[storage].image, releasing);
        if (slots_[storage].buffer) graph.finalize(slots_[storage].buffer, releasing);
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
    if (source.image) pass.read(source.image, narrowed(reading_access(operation), operation.source));
    if (source.buffer) pass.read(source.buffer, narrowed(reading_access(operation), operation.source));

    Slot& target = slots_[operation.target.storage];
    if (!target.image && !target.buffer) {
        const Storage& storage = frame.storages[operation.target.storage];
        const std::string name = concat("transient ", operation.target.storage);
        if (storage.is_image) target.image = pass.create<Image>(name, as_image(storage));
        if (!storage.is_image) target.buffer = pass.create<Buffer>(name, as_buffer(storage));
        if (storage.is_shared) pass.mark_shared(storage.is_image ? AnyHandle(target.image) : target.buffer);
    }
    if (target.image) target.image = pass.write(target.image, narrowed(writing_access(operation), operation.target));
    if (target.buffer) target.buffer = pass.write(target.buffer, narrowed(writing_access(operation), operation.target));
}

}  // namespace frameloom::vulkan
