// The post module: a chain inside a host's graph, and one run from host memory.

#include <vector>

#include <frameloom/effects/effects.hpp>
#include <frameloom/post/check.hpp>
#include <frameloom/post/runner.hpp>
#include <frameloom/vulkan/passes.hpp>

#include "require.hpp"

namespace {

using namespace frameloom;

PassSpec adder(const std::string& name) {
    const std::string glsl = R"(
        layout(location = 0) in vec2 uv;
        layout(location = 0) out vec4 color;
        layout(binding = 0) uniform sampler2D sourceTex;
        layout(push_constant) uniform Values { float amount; };
        void main() { color = texture(sourceTex, uv) + amount; })";
    return {.name = name, .program = FragmentProgram{{.glsl = glsl}}, .push = {{"amount", 1.0}}};
}

PassSpec counter() {
    PassSpec pass = adder("counter");
    pass.size = Size::of_input();
    pass.format = Format::rgba32f;
    pass.source = "counter";
    pass.source_previous_frame = pass.persistent = true;
    return pass;
}

float red(PixelView pixels) {
    return decode_texels(pixels)[0][0];
}

void run_from_host_memory(vulkan::Backend& backend) {
    const Pixels picture = encode_texels(std::vector<Texel>(6, {10, 0, 0, 1}), {3, 2}, Format::rgba16f);
    PostStack stack(backend, fixed_recipe({adder("first")}));
    Runner runner(backend, stack);
    REQUIRE(red(runner.run({.input = picture})) == 11);

    stack.set("first.amount", 5.0);
    stack.insert_before("first", adder("before"));
    stack.insert_after("first", adder("after"));
    stack.replace("after", adder("last"));
    stack.set_enabled("before", false);
    runner.submit(
        {.input = picture, .externals = {{"@depth", picture}}, .frame = {}, .taps = {"first"}, .read_output = true});
    REQUIRE(runner.pending() == 1 && !runner.full());
    const HostResults results = runner.receive();
    REQUIRE(red(results.output) == 16 && red(results.taps.at("first")) == 15 && stack.settings().size() == 1);

    stack.unset("first.amount");
    stack.remove("last");
    REQUIRE(red(runner.run({.input = picture})) == 11);
    stack.set_recipe(effects::bloom());
    REQUIRE(check_chain(stack.recipe(), stack.plan()).empty() && stack.warnings().empty() && stack.files().empty());
}

void run_inside_a_graph(vulkan::Backend& backend) {
    const Stage stage = measure_faster_stage(backend.handles(), "");
    PostStack stack(backend, fixed_recipe({counter()}),
                    {.stage = stage, .fuse = true, .cache_folder = {}, .settings = {{"amount", 2.0}}});
    const vulkan::Image scene = backend.create_image(
        "scene", {{1, 1}, Format::rgba16f}, {.usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    const vulkan::Buffer result = backend.create_buffer(
        "result", {sizeof(Texel)}, {.usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT, .host = vulkan::HostAccess::readback});

    vulkan::Graph graph;
    for (std::uint64_t index = 0; index < 5; ++index) {
        if (index == 1) stack.invalidate_history();
        if (index == 2) stack.reset_state();
        backend.begin_frame();
        graph.reset();
        const Handle<vulkan::Image> input = vulkan::clear(graph, scene.import_into(graph));
        Handle<vulkan::Image> tapped;
        const Handle<vulkan::Image> output =
            stack.add_to(graph, {
                                    .input = input,
                                    .motion = input,
                                    .depth = input,
                                    .externals = {{"@mask", input}},
                                    .frame = {.index = index,
                                              .time = 0.5,
                                              .pointer = {0.5F, 0.5F, 1, 0},
                                              .camera = identity_matrix,
                                              .reversed_depth = true,
                                              .output_size = Extent{2, 2},
                                              .planes = std::nullopt},
                                    .taps = {"counter"},
                                    .on_tap = [&](const PlannedPass&, Handle<vulkan::Image> image) { tapped = image; },
                                    .read_only_result = true,
                                });
        REQUIRE(tapped == output);
        graph.finalize(vulkan::copy(graph, stack.state(graph, "counter"), result.import_into(graph)),
                       vulkan::access::host_read);
        backend.submit(backend.compile(graph));
    }
    backend.wait_idle();
    REQUIRE(red({{1, 1}, Format::rgba32f, result.bytes()}) == 6 && stack.persistent_bytes() >= 2 * sizeof(Texel));
    const PassStatus status = stack.status().front();
    REQUIRE(status.name == "counter" && status.stage == stage && status.note.empty() && status.gpu_ms == 0);
}

}  // namespace

int main() {
    const vulkan::Device device(vkGetInstanceProcAddr);
    vulkan::Backend backend(device.handles());
    run_from_host_memory(backend);
    run_inside_a_graph(backend);
}
