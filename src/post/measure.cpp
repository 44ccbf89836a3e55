#include "post/measure.hpp"

#include <algorithm>
#include <chrono>

#include "frameloom/post/runner.hpp"

#include "core/text.hpp"
#include "post/device_limits.hpp"
#include "post/pipelines.hpp"

namespace frameloom {
namespace {

constexpr std::uint32_t unmeasured_speed = UINT32_MAX;

using Seconds = std::chrono::duration<double>;

// What a measurement borrows of the host's.
struct Bench {
    Bench(const vulkan::Backend& host, const PostOptions& options)
        : device(host.handles()),
          backend_options{.frames_in_flight = 1, .allocator = host.options().allocator},
          key(post::device_key(host.properties())),
          is_cpu(host.properties().deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU),
          cache_folder(options.cache_folder),
          executor(options.executor) {}

    [[nodiscard]] PostOptions options_for(Stage stage) const {
        return {.stage = stage,
                .cache_folder = cache_folder,
                .profile = DeviceProfile{},
                .executor = executor,
                .matrix_cores = MatrixCores::off};
    }

    // The answer to a question about this device, from the cache if it is there.
    [[nodiscard]] std::uint32_t ask(std::string_view question,
                                    const std::function<std::uint32_t(const Bench&)>& measure) const {
        const auto answer = [&] { return std::to_string(measure(*this)); };
        return std::stoul(shader::Cache(cache_folder).remembered(concat(question, " ", key), answer));
    }

    vulkan::DeviceHandles device;
    vulkan::BackendOptions backend_options;
    std::string key;
    bool is_cpu;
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

// Layers from 16 channels to 4, which are the smallest that the automatic choice takes. They share one shader, and
// three copies give the first its inputs, so that there is little to compile.
Recipe network_chain() {
    constexpr auto copy = R"(
        layout(binding = 0) uniform sampler2D sourceTex;
        layout(location = 0) out vec4 color;
        void main() { color = texelFetch(sourceTex, ivec2(gl_FragCoord.xy), 0); })";
    constexpr auto layer = R"(
        layout(binding = 0) uniform sampler2D sourceTex;
        layout(binding = 1) uniform sampler2D second;
        layout(binding = 2) uniform sampler2D third;
        layout(binding = 3) uniform sampler2D fourth;
        layout(location = 0) in vec2 uv;
        layout(location = 0) out vec4 color;
        #define W(n) (vec4(1.1, -2.3, 3.7, -4.3) / (200.0 + n))
        #define TAP(image, n) sum += mat4(W(n), W(n + 0.2), W(n + 0.4), W(n + 0.6)) * \
            textureLodOffset(image, uv, 0.0, ivec2((n) % 3 - 1, (n) / 3 % 3 - 1));
        #define ROW(image, n) TAP(image, n) TAP(image, n + 1) TAP(image, n + 2)
        #define WINDOW(image, n) ROW(image, n) ROW(image, n + 3) ROW(image, n + 6)
        void main() {
            vec4 sum = vec4(0.1);
            WINDOW(sourceTex, 0) WINDOW(second, 9) WINDOW(third, 18) WINDOW(fourth, 27)
            color = max(sum, 0.0);
        })";
    std::vector<PassSpec> passes(19, {.format = Format::rgba16f});
    for (std::size_t index = 0; index < passes.size(); ++index) {
        const auto earlier = [&](std::size_t by) { return by > index ? "@input" : passes[index - by].name; };
        passes[index].name = concat("probe", index);
        passes[index].program = FragmentProgram{{.glsl = index < 3 ? copy : layer}};
        if (index >= 3) passes[index].inputs = {{"second", earlier(2)}, {"third", earlier(3)}, {"fourth", earlier(4)}};
    }
    return fixed_recipe(std::move(passes));
}

class Probe {
public:
    Probe(vulkan::Backend& backend, Recipe recipe, PostOptions options)
        : stack_(backend, std::move(recipe), std::move(options)), runner_(backend, stack_) {}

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

// How many times as fast the chain is with the other options. The picture grows until a frame takes long enough.
double speed_up(const Bench& bench, const Recipe& recipe, PostOptions usual, PostOptions other,
                std::uint32_t first_side) {
    constexpr Seconds long_enough{0.002};  // Well above the cost of submitting and waiting.
    constexpr std::uint32_t largest_side = 2048;
    constexpr int rounds = 6;  // The first also builds; the best of them is free of that and of most noise.
    vulkan::Backend backend(bench.device, bench.backend_options);
    Probe first(backend, recipe, std::move(usual));
    Probe second(backend, recipe, std::move(other));
    for (std::uint32_t side = first_side;; side *= 4) {
        Seconds before = Seconds::max();
        Seconds after = Seconds::max();
        for (int round = 0; round < rounds; ++round) {
            before = std::min(before, first.time_frame(side));
            after = std::min(after, second.time_frame(side));
        }
        if (before >= long_enough || side >= largest_side) return before / after;
    }
}

// A tie goes to the shader as its author wrote it.
bool time_both_stages(const Bench& bench) {
    return 0.9 * speed_up(bench, probe_chain(), bench.options_for(Stage::fragment), bench.options_for(Stage::compute),
                          128) >
           1;
}

std::uint32_t time_matrices(const Bench& bench) {
    PostOptions plain = bench.options_for(Stage::compute);
    plain.fuse = false;
    PostOptions matrices = plain;
    matrices.matrix_cores = MatrixCores::on;
    return static_cast<std::uint32_t>(100 *
                                      speed_up(bench, network_chain(), plain, matrices, bench.is_cpu ? 32 : 2048));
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
    return bench.ask("are dispatches faster on", time_both_stages) != 0 ? Stage::compute : Stage::fragment;
}

bool rounds_to_nearest(const Bench& bench) {
    return bench.ask("are halves rounded to nearest on", write_one_half) != 0;
}

std::uint32_t matrix_speed(const Bench& bench) {
    return bench.ask("how fast are matrices on", time_matrices);
}

// Its copies share the answer.
template <class Answer>
std::function<Answer()> asked_once(const Bench& bench, Answer (*ask)(const Bench&)) {
    return [bench, ask, known = std::make_shared<std::optional<Answer>>()] {
        if (!*known) *known = ask(bench);
        return **known;
    };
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
    const bool has_matrices = !post::query_limits(backend).cores.shapes.empty();
    return {faster_stage(bench), rounds_to_nearest(bench), has_matrices ? matrix_speed(bench) : 0};
}

DeviceProfile post::measure_all_but_matrices(const vulkan::Backend& backend, const PostOptions& options) {
    const Bench bench(backend, options);
    return {faster_stage(bench), rounds_to_nearest(bench), unmeasured_speed};
}

steps::StepOptions post::choose_step_options(const vulkan::Backend& backend, const PostOptions& options) {
    steps::StepOptions chosen{
        .fuse = options.fuse, .limits = query_limits(backend), .matrix_cores = options.matrix_cores};
    if (options.matrix_cores == MatrixCores::automatic && options.stage == Stage::fragment)
        chosen.matrix_cores = MatrixCores::off;
    if (options.profile || backend.options().host_submits) {
        const DeviceProfile profile = options.profile.value_or(assumed_profile(backend));
        chosen.stage = options.stage.value_or(profile.faster_stage);
        chosen.rounds_halves_to_nearest = [profile] { return profile.rounds_halves_to_nearest; };
        chosen.matrix_speed = [profile] { return profile.matrix_speed; };
        if (profile.matrix_speed == unmeasured_speed)
            chosen.matrix_speed = asked_once(Bench(backend, options), matrix_speed);
        return chosen;
    }
    const Bench bench(backend, options);
    chosen.stage = options.stage ? *options.stage : faster_stage(bench);
    chosen.rounds_halves_to_nearest = asked_once(bench, rounds_to_nearest);
    chosen.matrix_speed = asked_once(bench, matrix_speed);
    // A constructor that submits anyway spares the frames.
    if (!options.stage && chosen.stage == Stage::compute && chosen.fuse) chosen.rounds_halves_to_nearest();
    return chosen;
}

}  // namespace frameloom
