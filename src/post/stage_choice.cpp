#include <algorithm>
#include <chrono>

#include "frameloom/post/runner.hpp"

#include "core/text.hpp"
#include "post/pipelines.hpp"

namespace frameloom {
namespace {

using Seconds = std::chrono::duration<double>;

// Four small blurs, as typical of a chain as anything short can be.
Recipe probe_chain() {
    constexpr auto glsl = R"(
        layout(binding = 0) uniform sampler2D sourceTex;
        layout(location = 0) in vec2 uv;
        layout(location = 0) out vec4 color;
        void main() {
            const vec2 d = vec2(0.003, -0.003);
            color = (texture(sourceTex, uv + d.xx) + texture(sourceTex, uv + d.xy) +
                     texture(sourceTex, uv + d.yx) + texture(sourceTex, uv + d.yy)) / 4;
        })";
    std::vector<PassSpec> passes(4, {.program = FragmentProgram{{.glsl = glsl}}, .format = Format::rgba16f});
    for (std::size_t index = 0; index < passes.size(); ++index) passes[index].name = concat("probe", index);
    return fixed_recipe(std::move(passes));
}

class Probe {
public:
    Probe(vulkan::Backend& backend, Stage stage, const std::filesystem::path& cache_folder)
        : stack_(backend, probe_chain(), {.stage = stage, .cache_folder = cache_folder}), runner_(backend, stack_) {}

    Seconds time_frame(std::uint32_t side) {
        const auto start = std::chrono::steady_clock::now();
        runner_.submit({.input = {{side, side}, Format::rgba16f}, .read_output = false});
        runner_.receive();
        return std::chrono::steady_clock::now() - start;
    }

private:
    PostStack stack_;
    Runner runner_;
};

Stage measure(const vulkan::DeviceHandles& device, const std::filesystem::path& cache_folder) {
    constexpr Seconds long_enough{0.002};  // Well above the cost of submitting and waiting.
    constexpr std::uint32_t largest_side = 2048;
    constexpr int rounds = 6;  // The first also builds; the best of them is free of that and of most noise.
    vulkan::Backend backend(device, {.frames_in_flight = 1});
    Probe draws(backend, Stage::fragment, cache_folder);
    Probe dispatches(backend, Stage::compute, cache_folder);
    for (std::uint32_t side = 128;; side *= 4) {
        Seconds drawn = Seconds::max();
        Seconds dispatched = Seconds::max();
        for (int round = 0; round < rounds; ++round) {
            drawn = std::min(drawn, draws.time_frame(side));
            dispatched = std::min(dispatched, dispatches.time_frame(side));
        }
        if (drawn < long_enough && side < largest_side) continue;
        // A tie goes to the shader as its author wrote it.
        return dispatched < 0.9 * drawn ? Stage::compute : Stage::fragment;
    }
}

}  // namespace

Stage measure_faster_stage(const vulkan::DeviceHandles& device, const std::filesystem::path& cache_folder) {
    const shader::Cache cache(cache_folder);
    const std::string key = "faster stage " + post::device_key(vulkan::Backend(device).properties());
    if (const auto stored = cache.load(key)) return *stored == "compute" ? Stage::compute : Stage::fragment;
    const Stage stage = measure(device, cache_folder);
    cache.store(key, stage == Stage::compute ? "compute" : "fragment");
    return stage;
}

}  // namespace frameloom
