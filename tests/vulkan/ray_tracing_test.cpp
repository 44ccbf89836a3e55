#include "frameloom/vulkan/staging.hpp"

#include "vulkan/gpu_performer.hpp"

namespace frameloom::vulkan {
namespace {

#define COMMAND(name) reinterpret_cast<PFN_##name>(vkGetDeviceProcAddr(device, #name))

class RayTracing : public EngineTest {
protected:
    // More than one triangle needs, as a structure or as scratch memory, and than any device's record in a table.
    static constexpr VkDeviceSize ample = 1 << 16;
    static constexpr VkDeviceSize record_bytes = 64;

    RayTracing() : EngineTest({.strict = true}) {}
    ~RayTracing() override { backend.wait_idle(); }

    // The groups are ray generation, miss, and a hit group with no shaders.
    void make_pipeline() {
        const VkPushConstantRange addresses{VK_SHADER_STAGE_RAYGEN_BIT_KHR, 0, 16};
        const VkPipelineLayoutCreateInfo layout_info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                                     .pushConstantRangeCount = 1,
                                                     .pPushConstantRanges = &addresses};
        layout = Unique<VkPipelineLayout>::make(device, vkCreatePipelineLayout, vkDestroyPipelineLayout, layout_info,
                                                "create a layout");
        const std::array stages{shaders.stage(VK_SHADER_STAGE_RAYGEN_BIT_KHR, "trace.rgen"),
                                shaders.stage(VK_SHADER_STAGE_MISS_BIT_KHR, "trace.rmiss")};
        const auto group = [](VkRayTracingShaderGroupTypeKHR type, std::uint32_t shader) {
            constexpr std::uint32_t none = VK_SHADER_UNUSED_KHR;
            return VkRayTracingShaderGroupCreateInfoKHR{
                VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR, nullptr, type, shader, none, none, none};
        };
        const std::array groups{group(VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR, 0),
                                group(VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR, 1),
                                group(VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR, VK_SHADER_UNUSED_KHR)};
        const VkRayTracingPipelineCreateInfoKHR info{
            .sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
            .stageCount = stages.size(),
            .pStages = stages.data(),
            .groupCount = groups.size(),
            .pGroups = groups.data(),
            .maxPipelineRayRecursionDepth = 1,
            .layout = layout.get(),
        };
        VkPipeline made = VK_NULL_HANDLE;
        check(COMMAND(vkCreateRayTracingPipelinesKHR)(device, {}, {}, 1, &info, nullptr, &made), "create a pipeline");
        pipeline = {device, made, vkDestroyPipeline};
        for (std::uint32_t index = 0; index < groups.size(); ++index) {
            check(COMMAND(vkGetRayTracingShaderGroupHandlesKHR)(device, made, index, 1, record_bytes,
                                                                &table.at(index * record_bytes)),
                  "get a group");
        }
    }

    template <class T>
    Handle<Buffer> uploaded(const T& value) {
        return staging.upload(graph, std::as_bytes(std::span(&value, 1)), graph.create<Buffer>("input", {sizeof(T)}),
                              {.queue = queue::transfer});
    }

    struct Structure {
        Buffer buffer;
        VkAccelerationStructureTypeKHR type;
        Unique<VkAccelerationStructureKHR> object;
        VkDeviceAddress address = 0;
    };

    Structure make_structure(VkAccelerationStructureTypeKHR type) {
        constexpr VkFlags usage =
            VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
        Structure made{backend.create_buffer("structure", {ample}, {usage}), type};
        const VkAccelerationStructureCreateInfoKHR info{
            .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
            .buffer = made.buffer.handle(),
            .size = ample,
            .type = type};
        made.object = Unique<VkAccelerationStructureKHR>::make(device, COMMAND(vkCreateAccelerationStructureKHR),
                                                               COMMAND(vkDestroyAccelerationStructureKHR), info,
                                                               "create a structure");
        const VkAccelerationStructureDeviceAddressInfoKHR query{
            VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR, nullptr, made.object.get()};
        made.address = COMMAND(vkGetAccelerationStructureDeviceAddressKHR)(device, &query);
        return made;
    }

    // Of one triangle, or with `below` of one instance.
    Handle<Buffer> build(const Structure& structure, QueueId on, Handle<Buffer> input, Handle<Buffer> below = {}) {
        Handle<Buffer> built = structure.buffer.import_into(graph);
        const auto setup = [&](PassBuilder& pass) {
            pass.set_queue(on);
            pass.read(input, access::acceleration_input);
            if (below) pass.read(below, access::acceleration_source);
            built = pass.write(built, access::acceleration_build.discarding());
            return pass.write(pass.create<Buffer>("scratch", {ample}), access::acceleration_scratch.discarding());
        };
        graph.add_pass("build", setup, [this, &structure, input, below](Handle<Buffer> scratch, PassContext& context) {
            const VkDeviceOrHostAddressConstKHR data{context.get(input).address()};
            VkAccelerationStructureGeometryKHR geometry{VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR};
            geometry.geometry.triangles = {VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
                                           nullptr,
                                           VK_FORMAT_R32G32B32_SFLOAT,
                                           data,
                                           12,
                                           2,
                                           VK_INDEX_TYPE_NONE_KHR};
            if (below) {
                geometry.geometryType = VK_GEOMETRY_TYPE_INSTANCES_KHR;
                geometry.geometry.instances = {
                    .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR, .data = data};
            }
            const VkAccelerationStructureBuildGeometryInfoKHR info{
                .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
                .type = structure.type,
                .dstAccelerationStructure = structure.object.get(),
                .geometryCount = 1,
                .pGeometries = &geometry,
                .scratchData = {context.get(scratch).address()},
            };
            const VkAccelerationStructureBuildRangeInfoKHR one{1};
            const auto* ranges = &one;
            COMMAND(vkCmdBuildAccelerationStructuresKHR)(context.commands(), 1, &info, &ranges);
        });
        return built;
    }

    VkDevice device = backend.handles().device;
    GpuPerformer shaders{backend.handles()};
    Staging staging{backend};
    Unique<VkPipelineLayout> layout;
    Unique<VkPipeline> pipeline;
    std::array<std::byte, 3 * record_bytes> table{};
};

TEST_F(RayTracing, RaysHitWhatTheSameFrameBuiltOnEitherQueue) {
    if (!has("rayTracingPipeline")) GTEST_SKIP() << "the device lacks ray-tracing pipelines";
    make_pipeline();
    const Structure bottom = make_structure(VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR);
    const Structure top = make_structure(VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR);
    std::vector<PendingReadback> results;
    for (std::uint32_t frame = 0; frame < 4; ++frame) {
        backend.begin_frame();
        const auto x = static_cast<float>(frame);
        const QueueId chosen = frame % 2 == 0 ? queue::compute : queue::graphics;
        const auto triangle = build(bottom, queue::compute,
                                    uploaded(std::array{x - 0.5F, -1.0F, 0.0F, x + 0.5F, -1.0F, 0.0F, x, 1.0F, 0.0F}));
        const VkAccelerationStructureInstanceKHR instance{.transform = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}},
                                                          .mask = 0xff,
                                                          .accelerationStructureReference = bottom.address};
        const auto scene = build(top, chosen, uploaded(instance), triangle);
        const auto records = uploaded(table);
        const auto setup = [&](PassBuilder& pass) {
            pass.set_queue(chosen);
            pass.read(records, access::shader_binding_table);
            pass.read(triangle, access::acceleration_trace);
            pass.read(scene, access::acceleration_trace);
            return pass.write(pass.create<Buffer>("hits", {16, VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT}),
                              access::storage_write);
        };
        const auto hits = graph.add_pass("trace", setup, [&](Handle<Buffer> written, PassContext& context) {
            const std::array addresses{top.address, context.get(written).address()};
            const auto record = [&](VkDeviceSize index) {
                return VkStridedDeviceAddressRegionKHR{context.get(records).address() + index * record_bytes,
                                                       record_bytes, record_bytes};
            };
            const std::array regions{record(0), record(1), record(2), VkStridedDeviceAddressRegionKHR{}};
            vkCmdBindPipeline(context.commands(), VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, pipeline.get());
            vkCmdPushConstants(context.commands(), layout.get(), VK_SHADER_STAGE_RAYGEN_BIT_KHR, 0, 16,
                               addresses.data());
            COMMAND(vkCmdTraceRaysKHR)
            (context.commands(), regions.data(), &regions[1], &regions[2], &regions[3], 4, 1, 1);
        });
        results.push_back(staging.read_back(graph, hits));
        backend.submit(backend.compile(graph));
        graph.reset();
    }
    backend.wait_idle();
    for (std::size_t frame = 0; frame < results.size(); ++frame) {
        for (std::size_t ray = 0; ray < 4; ++ray)
            EXPECT_EQ(results[frame].bytes()[4 * ray], std::byte{ray == frame}) << frame;
    }
}

#undef COMMAND

}  // namespace
}  // namespace frameloom::vulkan
