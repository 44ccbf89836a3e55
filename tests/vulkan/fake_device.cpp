#include "vulkan/fake_device.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <string_view>
#include <tuple>

#include "frameloom/vulkan/functions.hpp"

#include "core/text.hpp"

namespace frameloom::vulkan::fake {
namespace {

FakeDevice* current = nullptr;

template <class VulkanHandle>
VulkanHandle handle_of(Id id) {
    return std::bit_cast<VulkanHandle>(id);
}

template <class Function>
struct DoesNothing;

template <class Result, class... Arguments>
struct DoesNothing<Result(VKAPI_PTR*)(Arguments...)> {
    static VKAPI_ATTR Result VKAPI_CALL call(Arguments...) { return Result(); }
};

// Type 0 is the host's. Depth images can only be in type 2, and nothing else can.
VkMemoryRequirements requirements_for(const VkImageCreateInfo& info) {
    VkDeviceSize bytes = 0;
    for (std::uint32_t mip = 0; mip < info.mipLevels; ++mip) {
        bytes += VkDeviceSize{4} * std::max(info.extent.width >> mip, 1U) * std::max(info.extent.height >> mip, 1U);
    }
    return {(bytes * info.arrayLayers + 255) / 256 * 256, 256, info.format == VK_FORMAT_D32_SFLOAT ? 4U : 2U};
}

VkMemoryRequirements requirements_for(const VkBufferCreateInfo& info) {
    return {info.size, 16, 3};
}

template <class VulkanBarrier>
LoggedBarrier logged_scopes(Id object, const VulkanBarrier& barrier) {
    return {object, barrier.srcStageMask, barrier.srcAccessMask, barrier.dstStageMask, barrier.dstAccessMask};
}

std::vector<LoggedBarrier> logged(const VkDependencyInfo& info) {
    std::vector<LoggedBarrier> all;
    for (const auto& barrier : std::span(info.pMemoryBarriers, info.memoryBarrierCount)) {
        all.push_back(logged_scopes(0, barrier));
    }
    for (const auto& barrier : std::span(info.pBufferMemoryBarriers, info.bufferMemoryBarrierCount)) {
        auto& one = all.emplace_back(logged_scopes(id_of(barrier.buffer), barrier));
        const auto first_part_from = [](VkDeviceSize byte) {
            return static_cast<std::uint32_t>((byte + buffer_part_bytes - 1) / buffer_part_bytes);
        };
        const VkDeviceSize whole = current->log.objects.at(one.object).requirements.size;
        one.first_layer = first_part_from(barrier.offset);
        one.layer_count =
            first_part_from(barrier.size == VK_WHOLE_SIZE ? whole : barrier.offset + barrier.size) - one.first_layer;
        one.source_family = barrier.srcQueueFamilyIndex;
        one.target_family = barrier.dstQueueFamilyIndex;
    }
    for (const auto& barrier : std::span(info.pImageMemoryBarriers, info.imageMemoryBarrierCount)) {
        auto& one = all.emplace_back(logged_scopes(id_of(barrier.image), barrier));
        one.source_family = barrier.srcQueueFamilyIndex;
        one.target_family = barrier.dstQueueFamilyIndex;
        one.old_layout = barrier.oldLayout;
        one.new_layout = barrier.newLayout;
        one.first_mip = barrier.subresourceRange.baseMipLevel;
        one.mip_count = barrier.subresourceRange.levelCount;
        one.first_layer = barrier.subresourceRange.baseArrayLayer;
        one.layer_count = barrier.subresourceRange.layerCount;
        if (one.layer_count == VK_REMAINING_ARRAY_LAYERS) one.layer_count = 1;  // Of a 3D image.
        one.aspects = barrier.subresourceRange.aspectMask;
    }
    return all;
}

std::vector<LoggedSemaphore> logged(const VkSemaphoreSubmitInfo* infos, std::uint32_t count) {
    std::vector<LoggedSemaphore> all;
    for (const auto& info : std::span(infos, count)) all.push_back({id_of(info.semaphore), info.value, info.stageMask});
    return all;
}

}  // namespace

struct Driver {
    static bool fails() { return current->is_logging && ++current->fallible_calls == current->failing_call; }

    template <class VulkanHandle>
    static VkResult create(VulkanHandle* out) {
        if (fails()) return current->failure;
        const std::scoped_lock lock(current->creating_);
        ++current->creations;
        *out = handle_of<VulkanHandle>(*current->live_objects.insert(++current->last_id_).first);
        return VK_SUCCESS;
    }

    template <class Info, class VulkanHandle>
    static VkResult create_resource(const Info& info, VulkanHandle* out) {
        if (const VkResult result = create(out)) return result;
        current->log.objects[id_of(*out)] = {
            .is_image = std::is_same_v<VulkanHandle, VkImage>,
            .is_concurrent = info.sharingMode == VK_SHARING_MODE_CONCURRENT && info.queueFamilyIndexCount > 1,
            .usage = info.usage,
            .requirements = requirements_for(info),
        };
        return VK_SUCCESS;
    }

    static void require_idle(Id id) {
        for (const auto& [semaphore, value] : current->in_use_[id]) {
            if (current->awaited_[semaphore] < value) current->misuses.push_back(concat(id, " is still in use"));
        }
    }

    static void destroy(Id id) {
        require_idle(id);
        current->live_memory.erase(id);
        if (current->live_objects.erase(id) == 0) current->misuses.push_back(concat(id, " is destroyed twice"));
    }

    static VkResult bind(Id id, Id memory, VkDeviceSize offset) {
        if (fails()) return current->failure;
        Object& object = current->log.objects.at(id);
        const auto [size, alignment, types] = object.requirements;
        if (offset % alignment != 0 || offset + size > current->live_memory.at(memory) ||
            !((types >> current->memory_types_.at(memory)) & 1U)) {
            current->misuses.push_back(concat(id, " is bound against its requirements"));
        }
        object.memory = memory;
        object.offset = offset;
        return VK_SUCCESS;
    }

    static void record(VkCommandBuffer commands, Command::Kind kind, VkEvent event, const VkDependencyInfo* info) {
        if (current->is_logging)
            append(
                commands,
                {.kind = kind, .barriers = info ? logged(*info) : std::vector<LoggedBarrier>(), .event = id_of(event)});
    }

    static void append(VkCommandBuffer commands, Command command) {
        current->recordings_[id_of(commands)].commands.push_back(std::move(command));
    }

    static void clear(VkCommandBuffer commands, Id object, const VkImageSubresourceRange& range, VkImageLayout layout) {
        const LoggedBarrier all{.object = object,
                                .first_mip = range.baseMipLevel,
                                .mip_count = range.levelCount,
                                .first_layer = range.baseArrayLayer,
                                .layer_count = range.layerCount,
                                .aspects = range.aspectMask};
        for (const Part& part : parts_of(all)) {
            current->touch(commands, {part, VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT, VK_ACCESS_2_TRANSFER_WRITE_BIT,
                                      layout, true, false});
        }
    }

    static void take_recording(Submission& into, FakeDevice::Recording& recording) {
        std::vector<std::string> labels;
        for (Command& command : std::exchange(recording.commands, {})) {
            if (command.kind == Command::Kind::begin_label) {
                labels.push_back(command.label);
            } else if (command.kind != Command::Kind::end_label) {
                if (!labels.empty()) command.label = labels.back();
                command.labels = labels;
                into.commands.push_back(std::move(command));
            } else if (labels.empty()) {
                current->misuses.emplace_back("a label ends that never began");
            } else {
                labels.pop_back();
            }
        }
        if (!labels.empty()) current->misuses.push_back(concat("the label '", labels.back(), "' never ends"));
        if (recording.pool && current->pool_families_.at(recording.pool) != family_of(into.queue)) {
            current->misuses.emplace_back("a command buffer goes to a queue of another family");
        }
    }

    static VkResult submit(VkQueue queue, const VkSubmitInfo2& info) {
        if (fails()) return current->failure;
        if (!current->is_logging) return VK_SUCCESS;
        Submission& added = current->log.submissions.emplace_back(Submission{
            .queue = id_of(queue) - 1,
            .waits = logged(info.pWaitSemaphoreInfos, info.waitSemaphoreInfoCount),
            .signals = logged(info.pSignalSemaphoreInfos, info.signalSemaphoreInfoCount),
        });
        for (const auto& buffer : std::span(info.pCommandBufferInfos, info.commandBufferInfoCount)) {
            auto& recording = current->recordings_[id_of(buffer.commandBuffer)];
            take_recording(added, recording);
            if (!added.signals.empty()) mark_in_use(added, recording.pool);
        }
        return VK_SUCCESS;
    }

    static void mark_in_use(const Submission& submission, Id pool) {
        const LoggedSemaphore& signal = submission.signals.front();
        const auto mark = [&](Id id) {
            if (id == 0) return;
            current->in_use_[id][signal.semaphore] = signal.value;
            const auto object = current->log.objects.find(id);
            if (object != current->log.objects.end())
                current->in_use_[object->second.memory][signal.semaphore] = signal.value;
        };
        mark(pool);
        mark(signal.semaphore);
        for (const Command& command : submission.commands) {
            mark(command.event);
            mark(command.touch.part.object);
            for (const LoggedBarrier& barrier : command.barriers) mark(barrier.object);
        }
    }

    static VkResult wait(const VkSemaphoreWaitInfo& info, std::uint64_t timeout) {
        if (timeout == 0) return VK_TIMEOUT;
        ++current->host_waits;
        for (std::uint32_t i = 0; i < info.semaphoreCount; ++i) {
            auto& awaited = current->awaited_[id_of(info.pSemaphores[i])];
            awaited = std::max(awaited, info.pValues[i]);
        }
        return fails() ? current->failure : VK_SUCCESS;
    }

    static void describe_hardware(Functions& vk) {
        vk.vkGetPhysicalDeviceProperties = [](auto, VkPhysicalDeviceProperties* out) {
            *out = {.apiVersion = current->api_version, .deviceName = "fake"};
            out->limits.bufferImageGranularity = buffer_image_granularity;
            out->limits.maxColorAttachments = 8;
        };
        vk.vkGetPhysicalDeviceProperties2 = [](auto, VkPhysicalDeviceProperties2* out) {
            auto* limits = static_cast<VkPhysicalDeviceMaintenance3Properties*>(out->pNext);
            if (limits->sType != VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES) return;
            limits->maxMemoryAllocationSize = current->max_allocation_size;
        };
        vk.vkGetPhysicalDeviceFeatures2 = [](auto, VkPhysicalDeviceFeatures2* out) {
            for (auto* link = static_cast<VkBaseOutStructure*>(out->pNext); link; link = link->pNext) {
                if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES) {
                    reinterpret_cast<VkPhysicalDeviceVulkan12Features*>(link)->timelineSemaphore = VK_TRUE;
                } else if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES) {
                    auto& features = *reinterpret_cast<VkPhysicalDeviceVulkan13Features*>(link);
                    features.dynamicRendering = VK_TRUE;
                    features.synchronization2 = current->has_synchronization2;
                }
            }
        };
        vk.vkGetPhysicalDeviceQueueFamilyProperties = [](auto, std::uint32_t* count, VkQueueFamilyProperties* out) {
            *count = 3;
            if (!out) return;
            out[0] = {VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT, 1, 64, {1, 1, 1}};
            out[1] = {VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT, 1, 64, {1, 1, 1}};
            out[2] = {VK_QUEUE_TRANSFER_BIT, 2, 0, {1, 1, 1}};
        };
        vk.vkGetPhysicalDeviceMemoryProperties = [](auto, VkPhysicalDeviceMemoryProperties* out) {
            *out = {.memoryTypeCount = 3, .memoryHeapCount = 1, .memoryHeaps = {{VkDeviceSize{1} << 30, 0}}};
            out->memoryTypes[0] = {VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT, 0};
            out->memoryTypes[1] = out->memoryTypes[2] = {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0};
        };
        vk.vkGetPhysicalDeviceFormatProperties = [](auto, VkFormat format, VkFormatProperties* out) {
            *out = {.optimalTilingFeatures = ~0U};
            if (format == VK_FORMAT_B10G11R11_UFLOAT_PACK32)
                out->optimalTilingFeatures ^= VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT;
        };
        vk.vkGetPhysicalDeviceImageFormatProperties = [](auto, auto, auto, auto, auto, auto,
                                                         VkImageFormatProperties* out) {
            *out = {{32768, 32768, 2048}, 16, 2048, VK_SAMPLE_COUNT_1_BIT | VK_SAMPLE_COUNT_4_BIT};
            return VK_SUCCESS;
        };
        vk.vkGetDeviceImageMemoryRequirements = vk_requirements<VkDeviceImageMemoryRequirements>;
        vk.vkGetDeviceBufferMemoryRequirements = vk_requirements<VkDeviceBufferMemoryRequirements>;
    }

    template <class Query>
    static void vk_requirements(VkDevice, const Query* query, VkMemoryRequirements2* out) {
        out->memoryRequirements = requirements_for(*query->pCreateInfo);
    }

    static void manage_objects(Functions& vk) {
        const auto plain = [](auto, auto, auto, auto* out) { return create(out); };
        const auto resource = [](auto, auto* info, auto, auto* out) { return create_resource(*info, out); };
        const auto gone = [](auto, auto object, auto) { destroy(id_of(object)); };
        const auto bound = [](auto, auto object, auto memory, auto offset) {
            return bind(id_of(object), id_of(memory), offset);
        };
        std::tie(vk.vkCreateImageView, vk.vkCreateSemaphore, vk.vkCreateEvent, vk.vkCreateQueryPool) =
            std::tuple(plain, plain, plain, plain);
        std::tie(vk.vkCreateImage, vk.vkCreateBuffer) = std::tuple(resource, resource);
        std::tie(vk.vkBindImageMemory, vk.vkBindBufferMemory) = std::tuple(bound, bound);
        std::tie(vk.vkDestroyImageView, vk.vkDestroySemaphore, vk.vkDestroyEvent, vk.vkDestroyQueryPool) =
            std::tuple(gone, gone, gone, gone);
        std::tie(vk.vkDestroyImage, vk.vkDestroyBuffer, vk.vkDestroyCommandPool, vk.vkFreeMemory) =
            std::tuple(gone, gone, gone, gone);

        vk.vkAllocateMemory = [](auto, const VkMemoryAllocateInfo* info, auto, VkDeviceMemory* out) {
            if (const VkResult result = create(out)) return result;
            current->live_memory[id_of(*out)] = info->allocationSize;
            current->memory_types_[id_of(*out)] = info->memoryTypeIndex;
            return VK_SUCCESS;
        };
        vk.vkMapMemory = [](auto, auto, auto, auto, auto, void** out) {
            static std::array<std::byte, 1 << 16> one_for_all;
            *out = one_for_all.data();
            return fails() ? current->failure : VK_SUCCESS;
        };
        vk.vkCreateCommandPool = [](auto, const VkCommandPoolCreateInfo* info, auto, VkCommandPool* out) {
            if (const VkResult result = create(out)) return result;
            const std::scoped_lock lock(current->creating_);
            current->pool_families_[id_of(*out)] = info->queueFamilyIndex;
            return VK_SUCCESS;
        };
        vk.vkAllocateCommandBuffers = [](auto, const VkCommandBufferAllocateInfo* info, VkCommandBuffer* out) {
            if (const VkResult result = create(out)) return result;
            const std::scoped_lock lock(current->creating_);
            current->live_objects.erase(id_of(*out));  // It goes with its pool.
            current->recordings_[id_of(*out)].pool = id_of(info->commandPool);
            return VK_SUCCESS;
        };
        vk.vkResetCommandPool = [](auto, VkCommandPool pool, auto) {
            if (current->is_logging) require_idle(id_of(pool));
            return fails() ? current->failure : VK_SUCCESS;
        };
        vk.vkSetDebugUtilsObjectNameEXT = [](auto, const VkDebugUtilsObjectNameInfoEXT* info) {
            const auto object = current->log.objects.find(info->objectHandle);
            if (object != current->log.objects.end()) object->second.name = info->pObjectName;
            return VK_SUCCESS;
        };
    }

    static void take_commands(Functions& vk) {
        using Kind = Command::Kind;
        vk.vkBeginCommandBuffer = [](VkCommandBuffer commands, auto) {
            if (current->is_logging) current->recordings_[id_of(commands)].commands.clear();
            return fails() ? current->failure : VK_SUCCESS;
        };
        vk.vkEndCommandBuffer = [](auto) { return fails() ? current->failure : VK_SUCCESS; };
        vk.vkCmdPipelineBarrier2 = [](auto commands, auto* info) { record(commands, Kind::barrier, {}, info); };
        vk.vkCmdSetEvent2 = [](auto commands, auto event, auto* info) {
            record(commands, Kind::set_event, event, info);
        };
        vk.vkCmdWaitEvents2 = [](auto commands, auto, auto* event, auto* info) {
            record(commands, Kind::wait_event, *event, info);
        };
        vk.vkCmdResetEvent2 = [](auto commands, auto event, auto) {
            record(commands, Kind::reset_event, event, nullptr);
        };
        vk.vkCmdBeginRendering = [](VkCommandBuffer commands, const VkRenderingInfo* info) {
            if (!current->is_logging) return;
            Command command{.kind = Kind::render};
            command.attachments.assign(info->pColorAttachments, info->pColorAttachments + info->colorAttachmentCount);
            if (info->pDepthAttachment) command.attachments.push_back(*info->pDepthAttachment);
            append(commands, std::move(command));
        };
        vk.vkCmdBeginDebugUtilsLabelEXT = [](VkCommandBuffer commands, const VkDebugUtilsLabelEXT* label) {
            if (current->is_logging) append(commands, {Kind::begin_label, label->pLabelName});
        };
        vk.vkCmdEndDebugUtilsLabelEXT = [](VkCommandBuffer commands) {
            if (current->is_logging) append(commands, {Kind::end_label});
        };
        vk.vkCmdFillBuffer = [](VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size,
                                auto) {
            const VkDeviceSize end =
                size == VK_WHOLE_SIZE ? current->log.objects.at(id_of(buffer)).requirements.size : offset + size;
            const auto first = static_cast<std::uint32_t>(offset / buffer_part_bytes);
            clear(commands, id_of(buffer),
                  {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, first,
                   static_cast<std::uint32_t>((end - 1) / buffer_part_bytes) + 1 - first},
                  {});
        };
        const auto clear_image = [](auto commands, auto image, auto layout, auto, auto, auto* range) {
            clear(commands, id_of(image), *range, layout);
        };
        std::tie(vk.vkCmdClearColorImage, vk.vkCmdClearDepthStencilImage) = std::tuple(clear_image, clear_image);
        vk.vkQueueSubmit2 = [](VkQueue queue, auto, const VkSubmitInfo2* info, auto) { return submit(queue, *info); };
        vk.vkWaitSemaphores = [](auto, const VkSemaphoreWaitInfo* info, auto timeout) { return wait(*info, timeout); };
        vk.vkQueueWaitIdle = [](auto) {
            current->misuses.emplace_back("a whole queue is waited for");
            return VK_SUCCESS;
        };
    }

    static PFN_vkVoidFunction look_up(std::string_view wanted) {
        static const auto table = [] {
            Functions vk;
            vk.vkGetDeviceProcAddr = [](auto, const char* name) { return look_up(name); };
            describe_hardware(vk);
            manage_objects(vk);
            take_commands(vk);
            std::map<std::string_view, PFN_vkVoidFunction> by_name;
#define FRAMELOOM_ENTRY(name) by_name[#name] = reinterpret_cast<PFN_vkVoidFunction>(or_nothing(vk.name));
            FRAMELOOM_VULKAN_INSTANCE_FUNCTIONS(FRAMELOOM_ENTRY)
            FRAMELOOM_VULKAN_DEVICE_FUNCTIONS(FRAMELOOM_ENTRY)
            FRAMELOOM_VULKAN_DEBUG_FUNCTIONS(FRAMELOOM_ENTRY)
            by_name["vkEnumerateDeviceExtensionProperties"] =
                reinterpret_cast<PFN_vkVoidFunction>(DoesNothing<PFN_vkEnumerateDeviceExtensionProperties>::call);
            return by_name;
        }();
        const auto found = table.find(wanted);
        if (found != table.end()) return found->second;
        return current->has_extensions ? table.at("vkCmdDraw") : nullptr;
    }

    template <class Function>
    static Function or_nothing(Function function) {
        return function ? function : DoesNothing<Function>::call;
    }
};

FakeDevice::FakeDevice() {
    current = this;
}
FakeDevice::~FakeDevice() {
    current = nullptr;
}

DeviceHandles FakeDevice::handles() {
    static constexpr std::array other_features{"separateDepthStencilLayouts", "rayQuery"};
    const auto queue = [](Id index) { return DeviceQueue{handle_of<VkQueue>(index + 1), family_of(index)}; };
    return {
        .get_instance_proc_addr = [](auto, const char* name) { return Driver::look_up(name); },
        .instance = handle_of<VkInstance>(10),
        .physical_device = handle_of<VkPhysicalDevice>(11),
        .device = handle_of<VkDevice>(12),
        .graphics = queue(0),
        .compute = queue(1),
        .transfer = queue(2),
        .readback = queue(3),
        .features = {.debug_utils = true, .host_query_reset = true, .others = other_features},
    };
}

void FakeDevice::touch(VkCommandBuffer commands, const Touch& touch) {
    if (is_logging) Driver::append(commands, {.kind = Command::Kind::touch, .touch = touch});
}

}  // namespace frameloom::vulkan::fake
