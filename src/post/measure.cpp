#include "post/measure.hpp"

#include <algorithm>
#include <chrono>

#include "frameloom/post/runner.hpp"

#include "core/text.hpp"
#include "post/device_limits.hpp"
#include "post/pipelines.hpp"

namespace frameloom {
namespace {

using Seconds = std::chrono::duration<double>;

// What a measurement borrows of the host's.
struct Bench {
    Bench(const vulkan::Backend& host, const PostOptions& options)
        : device(host.handles()),
          backend_options{.frames_in_flight = 1, .allocator = host.options().allocator},
          key(post::device_key(host.properties())),
          cache_folder(options.cache_folder),
          executor(options.executor) {}

    [[nodiscard]] PostOptions options_for(Stage stage) const {
        return {.stage = stage, .cache_folder = cache_folder, .profile = DeviceProfile{}, .executor = executor};
    }

    // The answer to a question about this device, from the cache if it is there.
    [[nodiscard]] bool ask(std::string_view question, bool (*measure)(const Bench&)) const {
        const shader::Cache cache(cache_folder);
        const std::string entry = concat(question, " ", key);
        if (const auto stored = cache.load(entry)) return *stored == "yes";
        const bool answer = measure(*this);
        cache.store(entry, answer ? "yes" : "no");
        return answer;
    }

    vulkan::DeviceHandles device;
    vulkan::BackendOptions backend_options;
    std::string key;
    std::filesystem::path cache_folder;
    Executor executor;
};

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
    Probe(vulkan::Backend& backend, PostOptions options)
        : stack_(backend, probe_chain(), std::move(options)), runner_(backend, stack_) {}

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

bool time_both_stages(const Bench& bench) {
    constexpr Seconds long_enough{0.002};  // Well above the cost of submitting and waiting.
    constexpr std::uint32_t largest_side = 2048;
    constexpr int rounds = 6;  // The first also builds; the best of them is free of that and of most noise.
    vulkan::Backend backend(bench.device, bench.backend_options);
    Probe draws(backend, bench.options_for(Stage::fragment));
    Probe dispatches(backend, bench.options_for(Stage::compute));
    for (std::uint32_t side = 128;; side *= 4) {
        Seconds drawn = Seconds::max();
        Seconds dispatched = Seconds::max();
        for (int round = 0; round < rounds; ++round) {
            drawn = std::min(drawn, draws.time_frame(side));
            dispatched = std::min(dispatched, dispatches.time_frame(side));
        }
        if (drawn < long_enough && side < largest_side) continue;
        // A tie goes to the shader as its author wrote it.
        return dispatched < 0.9 * drawn;
    }
}

bool write_one_half(const Bench& bench) {
    // Three quarters of the way from 1 to the next half. The input's zero keeps a compiler from rounding it.
    constexpr auto glsl = R"(
        layout(binding = 0) uniform sampler2D sourceTex;
        layout(location = 0) out vec4 color;
        void main() { color = texelFetch(sourceTex, ivec2(0), 0) + 1.0 + 0.75 / 1024; })";
    vulkan::Backend backend(bench.device, bench.backend_options);
    PostStack stack(backend, fixed_recipe({{.name = "rounding probe", .program = FragmentProgram{{.glsl = glsl}}}}),
                    bench.options_for(Stage::compute));
    return decode_texels(Runner(backend, stack).run({.input = {{1, 1}, Format::rgba16f}}))[0][0] > 1;
}

Stage faster_stage(const Bench& bench) {
    return bench.ask("are dispatches faster on", time_both_stages) ? Stage::compute : Stage::fragment;
}

bool rounds_to_nearest(const Bench& bench) {
    return bench.ask("are halves rounded to nearest on", write_one_half);
}

// Direct3D demands truncation of the same hardware.
DeviceProfile assumed_profile(const vulkan::Backend& backend) {
    const bool is_cpu = backend.properties().deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    return {.faster_stage = is_cpu ? Stage::fragment : Stage::compute, .rounds_halves_to_nearest = false};
}

}  // namespace

Stage measure_faster_stage(const vulkan::DeviceHandles& device, const std::filesystem::path& cache_folder) {
    return faster_stage(Bench(vulkan::Backend(device), {.cache_folder = cache_folder}));
}

DeviceProfile measure_device(const vulkan::Backend& backend, const PostOptions& options) {
    const Bench bench(backend, options);
    return {faster_stage(bench), rounds_to_nearest(bench)};
}

steps::StepOptions post::choose_step_options(const vulkan::Backend& backend, const PostOptions& options) {
    steps::StepOptions chosen{.fuse = options.fuse, .limits = query_limits(backend)};
    if (options.profile || backend.options().host_submits) {
        const DeviceProfile profile = options.profile.value_or(assumed_profile(backend));
        chosen.stage = options.stage.value_or(profile.faster_stage);
        chosen.rounds_halves_to_nearest = [profile] { return profile.rounds_halves_to_nearest; };
        return chosen;
    }
    const Bench bench(backend, options);
    chosen.stage = options.stage ? *options.stage : faster_stage(bench);
    // Copies of the options share the answer.
    chosen.rounds_halves_to_nearest = [bench, known = std::make_shared<std::optional<bool>>()] {
        if (!*known) *known = rounds_to_nearest(bench);
        return **known;
    };
    // A constructor that submits anyway spares the frames.
    if (!options.stage && chosen.stage == Stage::compute && chosen.fuse) chosen.rounds_halves_to_nearest();
    return chosen;
}

}  // namespace frameloom
