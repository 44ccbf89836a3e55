#include "frameloom/vulkan/device.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <optional>

#include "frameloom/core/error.hpp"
#include "frameloom/vulkan/functions.hpp"

#include "core/text.hpp"
#include "vulkan/device/engine_features.hpp"
#include "vulkan/device/features.hpp"
#include "vulkan/device/matrices.hpp"
#include "vulkan/device/physical_device.hpp"

namespace frameloom::vulkan {
namespace {

struct Candidate {
    PhysicalDevice device;
    DeviceSummary summary;
};

int preference(const Candidate& candidate) {
    if (!candidate.summary.problem.empty()) return 0;
    switch (candidate.device.properties().deviceType) {
        case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:
            return 4;
        case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU:
            return 3;
        case VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU:
            return 2;
        default:
            return 1;
    }
}

auto most_preferred(std::vector<Candidate>& candidates) {
    return std::max_element(candidates.begin(), candidates.end(),
                            [](const auto& a, const auto& b) { return preference(a) < preference(b); });
}

std::vector<Candidate> find_candidates(const Instance& instance) {
    const auto query = FRAMELOOM_LOAD(instance.loader(), instance.get(), vkEnumeratePhysicalDevices);
    std::vector<Candidate> candidates;
    for (auto* handle : enumerate<VkPhysicalDevice>([&](auto... out) { query(instance.get(), out...); })) {
        const PhysicalDevice device{instance.loader(), instance.get(), handle};
        candidates.push_back({device, device.summary()});
        candidates.back().summary.index = static_cast<std::uint32_t>(candidates.size() - 1);
    }
    if (candidates.empty()) throw_no_driver();
    auto& best = most_preferred(candidates)->summary;
    best.is_default = best.problem.empty();
    return candidates;
}

bool answers_to(const DeviceSummary& device, std::string_view wanted) {
    if (wanted.find_first_not_of("0123456789") == std::string_view::npos && wanted.size() <= 2) {
        return wanted == std::to_string(device.index);  // Longer numbers are model names, such as "4090".
    }
    const auto same_letter = [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); };
    return std::search(device.name.begin(), device.name.end(), wanted.begin(), wanted.end(), same_letter) !=
           device.name.end();
}

Candidate pick_device(const Instance& instance, const std::string& wanted) {
    auto candidates = find_candidates(instance);
    std::string names;
    for (const auto& [device, summary] : candidates) {
        names += concat(names.empty() ? "" : ", ", summary.index, " '", summary.name, "'");
    }
    if (!wanted.empty()) std::erase_if(candidates, [&](const auto& one) { return !answers_to(one.summary, wanted); });
    if (candidates.empty()) {
        throw Error(ErrorCode::invalid_argument, concat("no device matches '", wanted, "'; the devices are ", names));
    }
    const Candidate& best = *most_preferred(candidates);
    if (!best.summary.problem.empty()) {
        throw Error(ErrorCode::unsupported, concat("cannot use '", best.summary.name, "': ", best.summary.problem));
    }
    return best;
}

// Hands out queues, and remembers how many of each family the device must be created with.
class QueueChoice {
public:
    struct Place {
        std::uint32_t family;
        std::uint32_t index;
    };

    explicit QueueChoice(std::vector<VkQueueFamilyProperties> families)
        : families_(std::move(families)), taken_(families_.size()) {}

    // A free queue that can do `wanted` and none of `unwanted`, and can copy any region of an image.
    std::optional<Place> take(VkQueueFlags wanted, VkQueueFlags unwanted) {
        for (std::uint32_t family = 0; family < families_.size(); ++family) {
            const auto& offer = families_[family];
            const auto [width, height, depth] = offer.minImageTransferGranularity;
            const bool fits = (offer.queueFlags & (wanted | unwanted)) == wanted && width * height * depth == 1;
            if (fits && taken_[family] < offer.queueCount) return Place{family, taken_[family]++};
        }
        return std::nullopt;
    }

    [[nodiscard]] std::vector<VkDeviceQueueCreateInfo> create_infos() const {
        static constexpr std::array priorities{1.0F, 1.0F, 1.0F, 1.0F};
        std::vector<VkDeviceQueueCreateInfo> infos;
        for (std::uint32_t family = 0; family < taken_.size(); ++family) {
            if (taken_[family] == 0) continue;
            infos.push_back({
                .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                .queueFamilyIndex = family,
                .queueCount = taken_[family],
                .pQueuePriorities = priorities.data(),
            });
        }
        return infos;
    }

private:
    std::vector<VkQueueFamilyProperties> families_;
    std::vector<std::uint32_t> taken_;
};

std::vector<const char*> required_extensions(const Candidate& chosen, const std::vector<std::string>& names) {
    const auto offered = chosen.device.extensions();
    std::vector<const char*> extensions;
    for (const auto& name : names) {
        if (!has_extension(offered, name)) {
            throw Error(ErrorCode::unsupported, concat("'", chosen.summary.name, "' lacks the extension ", name));
        }
        extensions.push_back(name.c_str());
    }
    // Vulkan demands it of whoever opens such a device.
    if (has_extension(offered, subset_extension) && std::ranges::count(names, subset_extension) == 0)
        extensions.push_back(subset_extension);
    return extensions;
}

DeviceHandles create_device(const Candidate& chosen, const DeviceOptions& options, bool validates_strictly,
                            std::vector<const char*>& feature_names) {
    const auto [loader, instance, physical_device] = chosen.device;
    QueueChoice queues(chosen.device.families());
    const auto graphics = queues.take(graphics_and_compute, 0);
    const auto compute = queues.take(VK_QUEUE_COMPUTE_BIT, VK_QUEUE_GRAPHICS_BIT);
    // Video and optical-flow families can copy too, but are not the copy engines.
    constexpr VkQueueFlags beyond_copying =
        ~VkQueueFlags{VK_QUEUE_TRANSFER_BIT | VK_QUEUE_SPARSE_BINDING_BIT | VK_QUEUE_PROTECTED_BIT};
    const auto transfer = queues.take(VK_QUEUE_TRANSFER_BIT, beyond_copying);
    auto readback = queues.take(VK_QUEUE_TRANSFER_BIT, beyond_copying);
    if (!readback) readback = queues.take(VK_QUEUE_COMPUTE_BIT, VK_QUEUE_GRAPHICS_BIT);

    FeatureChain enabled;
    DeviceHandles handles{loader, instance, physical_device};
    handles.features = enable_features(chosen.device, enabled, feature_names);
    const auto queue_infos = queues.create_infos();
    auto extensions = required_extensions(chosen, options.device_extensions);
    std::vector<std::string> wanted = options.features;
    // An older validation layer does not know the extension, and would refuse its shaders.
    if (!options.validate || validates_strictly) wanted.emplace_back(matrix_feature);
    const EngineFeatures linked(chosen.device, wanted, enabled, feature_names, extensions);
    handles.features.others = feature_names;
    const VkDeviceCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &enabled.v10,
        .queueCreateInfoCount = static_cast<std::uint32_t>(queue_infos.size()),
        .pQueueCreateInfos = queue_infos.data(),
        .enabledExtensionCount = static_cast<std::uint32_t>(extensions.size()),
        .ppEnabledExtensionNames = extensions.data(),
    };
    check(FRAMELOOM_LOAD(loader, instance, vkCreateDevice)(physical_device, &info, nullptr, &handles.device),
          concat("open '", chosen.summary.name, "'"));

    const auto get_queue = FRAMELOOM_LOAD(loader, instance, vkGetDeviceQueue);
    const auto fetch = [&](const std::optional<QueueChoice::Place>& place, DeviceQueue& queue) {
        if (!place) return;
        queue.family = place->family;
        get_queue(handles.device, place->family, place->index, &queue.queue);
    };
    fetch(graphics, handles.graphics);
    fetch(compute, handles.compute);
    fetch(transfer, handles.transfer);
    fetch(readback, handles.readback);
    return handles;
}

}  // namespace

std::vector<DeviceSummary> list_devices(PFN_vkGetInstanceProcAddr loader) {
    const Instance instance(loader, {});
    std::vector<DeviceSummary> summaries;
    for (auto& candidate : find_candidates(instance)) summaries.push_back(std::move(candidate.summary));
    return summaries;
}

struct Device::State {
    State(PFN_vkGetInstanceProcAddr loader, const DeviceOptions& options)
        : instance(loader, options),
          chosen(pick_device(instance, options.device)),
          handles(create_device(chosen, options, instance.validates_strictly(), feature_names)) {
        handles.features.debug_utils = instance.has_debug_utils();
    }

    ~State() {
        FRAMELOOM_LOAD(instance.loader(), instance.get(), vkDeviceWaitIdle)(handles.device);
        FRAMELOOM_LOAD(instance.loader(), instance.get(), vkDestroyDevice)(handles.device, nullptr);
    }

    Instance instance;
    Candidate chosen;
    std::vector<const char*> feature_names;
    DeviceHandles handles;
};

Device::Device(PFN_vkGetInstanceProcAddr loader, const DeviceOptions& options)
    : state_(std::make_unique<State>(loader, options)) {}
Device::~Device() = default;
Device::Device(Device&&) noexcept = default;
Device& Device::operator=(Device&&) noexcept = default;

const DeviceHandles& Device::handles() const {
    return state_->handles;
}
const DeviceSummary& Device::summary() const {
    return state_->chosen.summary;
}
std::vector<std::string> Device::take_findings() {
    return state_->instance.take_findings();
}
bool Device::validates_strictly() const {
    return state_->instance.validates_strictly();
}

}  // namespace frameloom::vulkan
