#pragma once

#include <array>
#include <list>
#include <span>
#include <string>
#include <vector>

#include "vulkan/device/physical_device.hpp"

namespace frameloom::vulkan {

struct EngineFeature;

// Enables those of `DeviceOptions::features` that a device offers. It owns structs that it links into the chain, so
// it must last until the device is created.
class EngineFeatures {
public:
    // Adds to `names` and `extensions`. Throws `invalid_argument` for an unknown name.
    EngineFeatures(const PhysicalDevice& device, std::span<const std::string> wanted, FeatureChain& enabled,
                   std::vector<const char*>& names, std::vector<const char*>& extensions);

private:
    // Any extension's struct of features, with room to spare.
    struct Struct {
        VkStructureType type;
        void* next = nullptr;
        std::array<VkBool32, 16> members{};
    };

    bool enable(std::string_view name);
    bool enable_in_extension(const EngineFeature& feature);

    const PhysicalDevice& device_;
    FeatureChain& enabled_;
    std::vector<const char*>& names_;
    std::vector<const char*>& extensions_;
    std::list<Struct> structs_;
};

}  // namespace frameloom::vulkan
