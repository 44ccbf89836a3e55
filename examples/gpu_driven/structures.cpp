#include "structures.hpp"

namespace gpu_driven {
namespace {

using namespace frameloom;
using namespace frameloom::vulkan;

#define COMMAND(name) reinterpret_cast<PFN_##name>(vkGetDeviceProcAddr(device_, #name))

constexpr auto bottom_level = VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR;
constexpr auto top_level = VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR;

std::vector<glm::vec3> cube_triangles() {
    std::vector<glm::vec3> corners;
    for (int face = 0; face < 6; ++face) {
        for (const int corner : {0, 1, 2, 2, 1, 3}) {
            glm::vec3& place = corners.emplace_back();
            place[face / 2] = face % 2 == 0 ? 1 : -1;
            place[(face / 2 + 1) % 3] = corner % 2 == 0 ? 1 : -1;
            place[(face / 2 + 2) % 3] = corner / 2 == 0 ? 1 : -1;
        }
    }
    return corners;
}

template <class T>
BufferHandle upload(Graph& graph, Staging& staging, std::string_view name, const std::vector<T>& items) {
    const auto bytes = std::as_bytes(std::span(items));
    return staging.upload(graph, bytes, graph.create<Buffer>(name, {bytes.size()}), {.queue = queue::transfer});
}

}  // namespace

Structures::Structures(Backend& backend) : device_(backend.handles().device) {
    constexpr VkBufferUsageFlags usage =
        VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    cube_ = backend.create_buffer("cube", {sizes_of(build_of(bottom_level, 0)).accelerationStructureSize},
                                  {.usage = usage, .shared = true});
    cube_address_ = place_in(cube_, bottom_level);
}

Structures::Handles Structures::add_to(Graph& graph, Staging& staging, std::span<const Box> boxes) {
    BufferHandle bottom = cube_.import_into(graph);
    if (cube_.written_in() == 0) {
        bottom = add_build(graph, bottom_level, upload(graph, staging, "cube corners", cube_triangles()), bottom, {});
    }
    std::vector<VkAccelerationStructureInstanceKHR> instances;
    for (const auto& [centre, material, reach] : boxes) {
        instances.push_back({
            .transform = {{{reach.x, 0, 0, centre.x}, {0, reach.y, 0, centre.y}, {0, 0, reach.z, centre.z}}},
            .mask = 0xff,
            .accelerationStructureReference = cube_address_,
        });
    }
    const auto top = graph.create<Buffer>("town", {sizes_of(build_of(top_level, 0)).accelerationStructureSize});
    return {bottom, add_build(graph, top_level, upload(graph, staging, "instances", instances), top, bottom)};
}

BufferHandle Structures::add_build(Graph& graph, VkAccelerationStructureTypeKHR type, BufferHandle input,
                                   BufferHandle target, BufferHandle source) {
    const BufferDescriptor scratch_size{sizes_of(build_of(type, 0)).buildScratchSize};
    const auto setup = [&](PassBuilder& pass) {
        pass.set_queue(queue::compute);
        pass.read(input, access::acceleration_input);
        if (source) pass.read(source, access::acceleration_source);
        target = pass.write(target, access::acceleration_build.discarding());
        return std::pair(target, pass.write(pass.create<Buffer>("scratch", scratch_size),
                                            access::acceleration_scratch.discarding()));
    };
    const auto record = [this, type, input](const auto& written, PassContext& context) {
        const Build build = build_of(type, context.get(input).address());
        VkAccelerationStructureBuildGeometryInfoKHR info = build.info();
        info.dstAccelerationStructure = structures_->at(context.get(written.first).handle()).get();
        info.scratchData.deviceAddress = context.get(written.second).address();
        const VkAccelerationStructureBuildRangeInfoKHR range{build.count};
        const auto* ranges = &range;
        COMMAND(vkCmdBuildAccelerationStructuresKHR)(context.commands(), 1, &info, &ranges);
    };
    return graph.add_pass(source ? "build town" : "build cube", setup, record).first;
}

VkDeviceAddress Structures::address_of(const Buffer& top) {
    return place_in(top, top_level);
}

// A buffer that keeps its identity keeps its structure.
VkDeviceAddress Structures::place_in(const Buffer& buffer, VkAccelerationStructureTypeKHR type) {
    auto& structure = (*structures_)[buffer.handle()];
    if (!structure) {
        const VkAccelerationStructureCreateInfoKHR info{
            .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
            .buffer = buffer.handle(),
            .size = buffer.size(),
            .type = type,
        };
        structure = Unique<VkAccelerationStructureKHR>::make(device_, COMMAND(vkCreateAccelerationStructureKHR),
                                                             COMMAND(vkDestroyAccelerationStructureKHR), info,
                                                             "create an acceleration structure");
        buffer.on_destroy([all = structures_, key = buffer.handle()] { all->erase(key); });
    }
    const VkAccelerationStructureDeviceAddressInfoKHR query{
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR,
        .accelerationStructure = structure.get(),
    };
    return COMMAND(vkGetAccelerationStructureDeviceAddressKHR)(device_, &query);
}

Structures::Build Structures::build_of(VkAccelerationStructureTypeKHR type, VkDeviceAddress input) {
    Build build{type,
                {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR, .flags = VK_GEOMETRY_OPAQUE_BIT_KHR},
                12};
    if (type == top_level) {
        build.count = box_count;
        build.geometry.geometryType = VK_GEOMETRY_TYPE_INSTANCES_KHR;
        build.geometry.geometry.instances = {
            .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR, .data = {input}};
        return build;
    }
    build.geometry.geometry.triangles = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
        .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT,
        .vertexData = {input},
        .vertexStride = sizeof(glm::vec3),
        .maxVertex = 3 * build.count - 1,
        .indexType = VK_INDEX_TYPE_NONE_KHR,
    };
    return build;
}

VkAccelerationStructureBuildGeometryInfoKHR Structures::Build::info() const {
    return {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
        .type = type,
        .geometryCount = 1,
        .pGeometries = &geometry,
    };
}

VkAccelerationStructureBuildSizesInfoKHR Structures::sizes_of(const Build& build) const {
    const VkAccelerationStructureBuildGeometryInfoKHR info = build.info();
    VkAccelerationStructureBuildSizesInfoKHR sizes{.sType =
                                                       VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
    COMMAND(vkGetAccelerationStructureBuildSizesKHR)
    (device_, VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &info, &build.count, &sizes);
    return sizes;
}

}  // namespace gpu_driven
