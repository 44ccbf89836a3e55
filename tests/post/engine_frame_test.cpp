// What an engine asks of a stack: a rectangle of its input, a size that moves, its own target and its own threads.

#include <atomic>
#include <cmath>

#include "frameloom/effects/effects.hpp"
#include "frameloom/vulkan/staging.hpp"

#include "post/stack_fixture.hpp"
#include "support/executors.hpp"
#include "support/refusal.hpp"

namespace frameloom::test {
namespace {

using vulkan::Image;

struct Engine {
    Engine(Recipe recipe, Stage stage, Values settings = {},
           const vulkan::DeviceHandles& device = shared_device().handles())
        : backend(device, {.strict = true}),
          stack(backend, std::move(recipe), {.stage = stage, .settings = std::move(settings)}) {}

    Handle<Image> upload(const Picture& picture) {
        const Pixels pixels = picture.encoded(Format::rgba16f);
        return staging.upload(graph, std::as_bytes(std::span(pixels.bytes)),
                              graph.create<Image>("input", {pixels.extent, pixels.format}));
    }

    // `declare` returns the result.
    Picture frame(const std::function<Handle<Image>()>& declare) {
        graph.reset();
        backend.begin_frame();
        const Handle<Image> result = declare();
        const vulkan::ImageDescriptor shape = graph.descriptor(result);
        const vulkan::PendingReadback texels = staging.read_back(graph, result);
        const CompiledGraph& compiled = backend.compile(graph);
        jobs ? backend.submit_in_parallel(compiled, *jobs) : backend.submit(compiled);
        backend.wait_idle();
        return Pixels{shape.extent, shape.format.core().value(), {texels.bytes().begin(), texels.bytes().end()}};
    }

    [[nodiscard]] bool has_blit() const {
        return std::ranges::any_of(graph.compiled().passes,
                                   [](const PassInfo& pass) { return pass.name.starts_with("blit"); });
    }

    vulkan::Backend backend;
    PostStack stack;
    vulkan::Staging staging{backend};
    vulkan::Graph graph;
    std::optional<vulkan::RecordingJobs> jobs;
};

class EngineFrames : public GpuTest, public testing::WithParamInterface<Stage> {};
INSTANTIATE_TEST_SUITE_P(, EngineFrames, testing::Values(Stage::fragment, Stage::compute));

TEST_P(EngineFrames, ARectangleGivesWhatAnImageOfItAloneGives) {
    const Picture whole = noise({40, 30});
    const Picture part({21, 16}, [&](int x, int y) { return whole.at(x + 5, y + 3); });
    Engine engine(effects::bloom(), GetParam());
    const Picture expected =
        engine.frame([&] { return engine.stack.add_to(engine.graph, {.input = engine.upload(part)}); });
    const auto with = [&](TexelRect rect) {
        return engine.frame(
            [&] { return engine.stack.add_to(engine.graph, {.input = engine.upload(whole), .input_rect = rect}); });
    };
    EXPECT_EQ(max_difference(with({5, 3, {21, 16}}), expected), 0);
    EXPECT_TRUE(is_refused([&] { with({20, 0, {21, 16}}); }, ErrorCode::invalid_argument, {"input_rect", "40x30"}));
}

TEST_P(EngineFrames, TheLastPassWritesTheHostsTargetIfItCanAndElseItIsBlitted) {
    struct Case {
        Format format;
        VkImageUsageFlags usage;
        bool is_direct;
    };
    const Picture input = noise({9, 7});
    const Picture expected({9, 7}, [&](int x, int y) { return input.at(8 - x, y); });
    Engine engine(fixed_recipe({glsl_pass("mirror", "color = texture(sourceTex, vec2(1 - uv.x, uv.y));")}), GetParam());
    for (const auto& [format, usage, is_direct] :
         {Case{Format::bgra8_srgb, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, true},
          Case{Format::rgba8, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_STORAGE_BIT, true},
          Case{Format::rgba8, VK_IMAGE_USAGE_TRANSFER_DST_BIT, false}}) {
        const Image target =
            engine.backend.create_image("target", {{9, 7}, format}, {usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT});
        const Picture found = engine.frame([&] {
            return engine.stack.add_to(engine.graph,
                                       {.input = engine.upload(input), .target = target.import_into(engine.graph)});
        });
        EXPECT_LT(max_difference(found, expected), 0.01) << "two steps of 8-bit sRGB near white";
        EXPECT_EQ(engine.has_blit(), !is_direct);
        EXPECT_EQ(target.written_in(), engine.backend.frame().number);
    }
    const Picture in_place = engine.frame([&] {
        const auto image = engine.upload(input);
        return engine.stack.add_to(engine.graph, {.input = image, .target = image});
    });
    EXPECT_LT(max_difference(in_place, expected), 0.002);
}

TEST_P(EngineFrames, JobsRecordTheSamePixels) {
    const Picture input = noise({64, 48});
    Engine engine(sequence({effects::bloom(), effects::tonemap()}), GetParam());
    const auto declare = [&] { return engine.stack.add_to(engine.graph, {.input = engine.upload(input)}); };
    const Picture expected = engine.frame(declare);
    engine.jobs = {on_threads, 8};
    for (int frame = 0; frame < 4; ++frame) EXPECT_EQ(max_difference(engine.frame(declare), expected), 0);
}

TEST_P(EngineFrames, IntegersAreNoInput) {
    Engine engine(effects::copy(), GetParam());
    const auto words = engine.graph.create<Image>("words", {{4, 4}, VK_FORMAT_R32_UINT});
    engine.backend.begin_frame();
    EXPECT_TRUE(is_refused([&] { engine.stack.add_to(engine.graph, {.input = words}); }, ErrorCode::invalid_argument,
                           {"integers"}));
}

constexpr Extent full_size{96, 64};

Extent moving_size(std::uint32_t frame) {
    return {48 + frame * 29 % 49, 32 + frame * 17 % 33};
}

// Slanted stripes and rings, at a place from 0 to 1.
float stripes_and_rings(double u, double v) {
    const double radius = std::hypot(1.5 * (u - 0.5), v - 0.5);
    return std::sin(radius < 0.35 ? 60 * radius : 50 * u + 21 * v) > 0 ? 0.9F : 0.1F;
}

Picture render_jittered(Extent size, std::uint32_t frame) {
    const auto jitter = effects::taa_jitter(frame);
    return {full_size, [&](int x, int y) {
                const float light =
                    stripes_and_rings((x + 0.5 + jitter[0]) / size.width, (y + 0.5 + jitter[1]) / size.height);
                return Texel{light, light, light, 1};
            }};
}

TEST_P(EngineFrames, TaaGathersFramesOfMovingSizesIntoAPictureNearTheSupersampledOne) {
    const Picture truth(full_size, [](int x, int y) {
        float sum = 0;
        for (int j = 0; j < 8; ++j) {
            for (int i = 0; i < 8; ++i)
                sum += stripes_and_rings((x + (i + 0.5) / 8) / 96, (y + (j + 0.5) / 8) / 64) / 64;
        }
        return Texel{sum, sum, sum, 1};
    });
    const Picture native = render_jittered(full_size, 0);
    Engine engine(effects::taa(), GetParam(), {{"use_motion", false}, {"use_depth", false}});
    std::vector<double> scores;
    for (std::uint32_t frame = 0; frame < 64; ++frame) {
        const Extent size = moving_size(frame);
        scores.push_back(psnr(truth, engine.frame([&] {
            return engine.stack.add_to(
                engine.graph, {.input = engine.upload(render_jittered(size, frame)), .input_rect = {{0, 0, size}}});
        })));
    }
    EXPECT_GT(scores.back(), scores.front() + 10);
    EXPECT_GT(scores.back(), psnr(truth, native) + 6) << "better than one frame at the full size";
}

TEST_P(EngineFrames, TaaUpscalesOnlyWhenAskedAndThenKeepsItsHistoryThroughAResize) {
    for (const bool upscales : {false, true}) {
        Engine engine(effects::taa(), GetParam(), {{"use_motion", false}, {"use_depth", false}, {"upscale", upscales}});
        const auto show = [&](Extent size, int phase) {
            const Picture stripes(size, [&](int, int y) {
                return Texel{static_cast<float>((y + phase) % 2), 0, 0, 1};
            });
            return engine.frame([&] {
                return engine.stack.add_to(engine.graph,
                                           {.input = engine.upload(stripes), .frame = {.output_size = Extent{32, 8}}});
            });
        };
        const float before = show({16, 8}, 0).at(5, 3)[0];
        const Picture after = show({17, 8}, 1);
        EXPECT_EQ(after.extent.width, upscales ? 32U : 17U);
        EXPECT_GT(before, 0.8);
        EXPECT_EQ(after.at(5, 3)[0] > 0.6, upscales) << "the history is bright where the new frame is dark";
    }
}

// Counts the pipelines and the memory that are made through the shared device.
struct Made {
    static inline std::atomic<int> count = 0;

    template <auto Real>
    static constexpr auto counted = [](auto... arguments) {
        ++count;
        return Real(arguments...);
    };
    static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL of_device(VkDevice device, const char* name) {
        const std::string_view wanted = name;
        if (wanted == "vkAllocateMemory")
            return reinterpret_cast<PFN_vkVoidFunction>(PFN_vkAllocateMemory{counted<vkAllocateMemory>});
        if (wanted == "vkCreateComputePipelines")
            return reinterpret_cast<PFN_vkVoidFunction>(
                PFN_vkCreateComputePipelines{counted<vkCreateComputePipelines>});
        if (wanted == "vkCreateGraphicsPipelines")
            return reinterpret_cast<PFN_vkVoidFunction>(
                PFN_vkCreateGraphicsPipelines{counted<vkCreateGraphicsPipelines>});
        return vkGetDeviceProcAddr(device, name);
    }
    static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL of_instance(VkInstance instance, const char* name) {
        return name == std::string_view("vkGetDeviceProcAddr") ? reinterpret_cast<PFN_vkVoidFunction>(of_device)
                                                               : vkGetInstanceProcAddr(instance, name);
    }
};

TEST_P(EngineFrames, AWarmFrameOfANewSizeMakesNoPipelineAndAllocatesNoMemory) {
    vulkan::DeviceHandles device = shared_device().handles();
    device.get_instance_proc_addr = Made::of_instance;
    PassSpec offsets = glsl_pass("offsets", "color = gain * texture(sourceTex, uv + vec2(1.0 / 96, 0));",
                                 "layout(binding = 1) uniform U { float gain; };");
    offsets.push = {{"gain", 1.0}};
    Engine engine(sequence({fixed_recipe({offsets}), effects::bloom(), effects::tonemap(), effects::taa()}), GetParam(),
                  {{"taa.use_motion", false}, {"taa.use_depth", false}}, device);
    engine.backend.reserve_heap(4 << 20);
    const Picture input = noise(full_size);
    const auto show = [&](Extent size) {
        engine.frame([&] {
            return engine.stack.add_to(engine.graph, {.input = engine.upload(input), .input_rect = {{0, 0, size}}});
        });
    };
    Made::count = 0;
    for (const Extent size : {full_size, moving_size(0), moving_size(0)}) show(size);
    EXPECT_GT(Made::count.exchange(0), 5);
    for (std::uint32_t frame = 1; frame < 40; ++frame) show(moving_size(frame));
    EXPECT_EQ(Made::count, 0);
}

}  // namespace
}  // namespace frameloom::test
