#include "cases.hpp"

#include <cmath>

#include <fmt/format.h>

#include "frameloom/core/error.hpp"
#include "frameloom/effects/catalog.hpp"
#include "frameloom/effects/convert.hpp"
#include "frameloom/loaders/mpv.hpp"
#include "frameloom/video/processor.hpp"

#include "floors.hpp"
#include "peer.hpp"

namespace frameloom::benchmarks {
namespace {

constexpr double least_psnr = 50;

double mebibytes(std::uint64_t bytes) {
    return static_cast<double>(bytes) / (1 << 20);
}

double psnr(const Pixels& a, const Pixels& b) {
    const std::vector<Texel> first = decode_texels(a), second = decode_texels(b);
    double sum = 0;
    for (std::size_t texel = 0; texel < first.size(); ++texel) {
        for (int channel = 0; channel < 3; ++channel)
            sum += std::pow(first[texel][channel] - second.at(texel)[channel], 2);
    }
    return 10 * std::log10(3.0 * static_cast<double>(first.size()) / sum);
}

int largest_byte_difference(const Pixels& a, const Pixels& b) {
    int largest = 0;
    for (std::size_t at = 0; at < a.bytes.size(); ++at) {
        largest = std::max(largest, std::abs(std::to_integer<int>(a.bytes[at]) - std::to_integer<int>(b.bytes.at(at))));
    }
    return largest;
}

void require(bool holds, const std::string& failure) {
    if (!holds) throw std::runtime_error(failure);
}

ChainSetup shader_setup(const ShaderJob& job) {
    return {.recipe = sequence({load_mpv_shaders(job.files), effects::scale({.color = ColorMode::stored}),
                                effects::convert_format(shader_output_format)}),
            .output_size = job.output_size,
            .post = {.matrix_cores = job.matrix_cores}};
}

void print_memory(std::string_view name, const ResidentChain& chain) {
    const PlanBytes& bytes = chain.stack().plan().bytes;
    fmt::print("{:<16} peak live {:7.1f} MiB, planned heap {:.3f}x, on the device {:7.1f} MiB = {:.3f}x\n", name,
               mebibytes(bytes.peak_live), mebibytes(bytes.heap) / mebibytes(bytes.peak_live),
               mebibytes(chain.target_bytes()), mebibytes(chain.target_bytes()) / mebibytes(bytes.peak_live));
}

void print_floors(const Bench& bench, const Plan& plan, double frame_ms) {
    const Work work = count_work(plan);
    const double bandwidth = measure_copy_bandwidth(bench), rate = measure_multiply_rate(bench);
    const double arithmetic_ms = 1e3 * work.multiplies / rate, ends_ms = 1e3 * work.end_bytes / bandwidth;
    fmt::print("arithmetic       {:.2f} G multiplies at {:.2f} T/s = {:.3f} ms\n", work.multiplies / 1e9, rate / 1e12,
               arithmetic_ms);
    fmt::print("traffic          {:.0f} MB at {:.3f} TB/s = {:.3f} ms; input and output alone {:.3f} ms\n",
               work.bytes / 1e6, bandwidth / 1e12, 1e3 * work.bytes / bandwidth, ends_ms);
    fmt::print("above the floor  {:.2f}x\n", frame_ms / std::max(arithmetic_ms, ends_ms));
}

// It gives the times without the matrix cores, as the peer runs.
FrameTimes print_switches(const Bench& bench, const ChainSetup& setup, const ChainInput& input,
                          const Pixels& expected) {
    const auto print = [&](std::string_view name, const auto& change) {
        ChainSetup changed = setup;
        change(changed);
        ResidentChain chain(bench, changed, input);
        const FrameTimes times = chain.time();
        const double agreement = psnr(chain.download(), expected);
        fmt::print("{:<16} {:.3f} ms, {:.1f} MiB, {:.1f} dB\n", name, times.wall_ms, mebibytes(chain.target_bytes()),
                   agreement);
        require(agreement >= least_psnr, fmt::format("the picture changes with {}", name));
        return times;
    };
    print("no fusion", [](ChainSetup& changed) { changed.post.fuse = false; });
    print("no aliasing", [](ChainSetup& changed) { changed.backend.memory = MemoryMode::unshared; });
    print("draws", [](ChainSetup& changed) { changed.post = {.stage = Stage::fragment}; });
    return print("no matrices", [](ChainSetup& changed) { changed.post.matrix_cores = MatrixCores::off; });
}

[[maybe_unused]] void print_peer(std::string_view name, const PeerResult& peer, const FrameTimes& ours,
                                 const FrameTimes& without_matrices, const Pixels& output) {
    const double agreement = psnr(peer.output, output);
    fmt::print(
        "{:<16} {:.3f} ms = {:.2f}x ours, {:.2f}x with no matrices, CPU {:.3f} ms = {:.1f}x ours, first frame {:.0f} "
        "ms, {:.0f} MiB, {:.1f} dB\n",
        name, peer.times.wall_ms, peer.times.wall_ms / ours.wall_ms, peer.times.wall_ms / without_matrices.wall_ms,
        peer.times.cpu_ms, peer.times.cpu_ms / ours.cpu_ms, peer.first_frame_ms, mebibytes(peer.target_bytes),
        agreement);
    require(agreement >= least_psnr, "the picture differs from libplacebo's");
}

}  // namespace

void compare_stages(const Bench& bench, Extent size) {
    const ChainInput input{noise_picture(size, Format::rgba8_srgb)};
    const Recipe bloom = sequence({effects::find_effect("bloom")->recipe(), effects::convert_format(input.rgb.format)});
    ResidentChain draws(bench, {.recipe = bloom, .post = {.stage = Stage::fragment}}, input);
    ResidentChain dispatches(bench, {.recipe = bloom, .post = {.stage = Stage::compute}}, input);
    ResidentChain automatic(bench, {.recipe = bloom}, input);
    const double fragment_ms = draws.time().wall_ms, compute_ms = dispatches.time().wall_ms,
                 auto_ms = automatic.time().wall_ms;
    const int difference = largest_byte_difference(draws.download(), dispatches.download());
    fmt::print("bloom at {}: fragment {:.3f} ms, compute {:.3f} ms, pixels within {}/255\n", to_string(size),
               fragment_ms, compute_ms, difference);
    fmt::print("auto picks {}: {:.3f} ms = {:.3f}x fragment, {:.2f}x the better stage\n",
               automatic.stack().status().front().stage == Stage::compute ? "compute" : "fragment", auto_ms,
               auto_ms / fragment_ms, auto_ms / std::min(fragment_ms, compute_ms));
    require(difference <= 1, "the stages give different pictures");
}

void measure_bandwidth(const Bench& bench, Extent size) {
    constexpr std::size_t count = 16;  // To a frame, so that the cost of a submission does not count.
    const std::string one_tap = R"(
        layout(location = 0) in vec2 uv;
        layout(location = 0) out vec4 color;
        layout(binding = 0) uniform sampler2D sourceTex;
        void main() { color = texture(sourceTex, uv); })";
    std::vector<PassSpec> passes(count, {.program = FragmentProgram{{.glsl = one_tap}}});
    for (std::size_t number = 0; number < count; ++number) passes[number].name = fmt::format("copy{}", number);
    const ChainInput input{noise_picture(size, Format::rgba16f)};
    ResidentChain chain(bench, {.recipe = fixed_recipe(passes), .post = {.fuse = false}}, input);
    const double pass_ms = chain.time().wall_ms / count;
    const double moved = 2e3 * static_cast<double>(input.rgb.bytes.size()) / pass_ms,
                 copied = measure_copy_bandwidth(bench);
    fmt::print("1 tap of rgba16f at {}: {:.4f} ms, {:.3f} TB/s = {:.0f}% of a copy's {:.3f} TB/s\n", to_string(size),
               pass_ms, moved / 1e12, 100 * moved / copied, copied / 1e12);
}

void measure_memory(const Bench& bench, Extent size) {
    const ChainInput input{noise_picture(size, Format::rgba8_srgb)};
    for (const effects::Effect& effect : effects::all_effects()) {
        ChainSetup setup{.recipe = effect.recipe()};
        for (const char* name : {"use_motion", "use_depth"}) {
            if (find_parameter(setup.recipe, name) != nullptr)
                setup.post.settings[name] = parse_setting(setup.recipe, name, "false");
        }
        ResidentChain chain(bench, setup, input);
        fmt::print("{:8.3f} ms  ", chain.time().wall_ms);
        print_memory(effect.name, chain);
    }
}

void measure_shaders(const Bench& bench, const ShaderJob& job) {
    const ChainSetup setup = shader_setup(job);
    ResidentChain chain(bench, setup, job.input);
    const FrameTimes times = chain.time();
    const Pixels output = chain.download();
    fmt::print("Frameloom        {:.3f} ms, CPU {:.3f} ms, {} passes\n", times.wall_ms, times.cpu_ms,
               chain.stack().plan().passes.size());
    print_memory("targets", chain);
    print_floors(bench, chain.stack().plan(), times.wall_ms);
    [[maybe_unused]] const FrameTimes plain = print_switches(bench, setup, job.input, output);
    if constexpr (has_peer) {
        print_peer("libplacebo", run_peer(bench, job, false), times, plain, output);
        print_peer("  as compute", run_peer(bench, job, true), times, plain, output);
    }
}

void measure_steps(const Bench& bench, const ShaderJob& job) {
    ChainSetup setup = shader_setup(job);
    fmt::print("frame {:.3f} ms\n", ResidentChain(bench, setup, job.input).time().wall_ms);
    setup.backend.time_passes = true;
    ResidentChain chain(bench, setup, job.input);
    (void)chain.time();
    for (int frame = 0; frame < 20; ++frame) chain.render();
    const std::vector<PassStatus> passes = chain.stack().status();
    for (std::size_t first = 0, count = 0; first < passes.size(); first += count) {
        const PassStatus& pass = passes[first];
        count = std::ranges::count(passes, pass.step, &PassStatus::step);
        fmt::print("{:8.3f} ms  {}  {}\n", pass.gpu_ms * static_cast<double>(count), pass.name, pass.note);
    }
}

void measure_first_frame(const Bench& bench, const ShaderJob& job) {
    std::optional<ResidentChain> chain;
    const double first_ms = time_ms([&] {
        chain.emplace(bench, shader_setup(job), job.input);
        chain->render();
        chain->finish();
    });
    fmt::print("first frame {:.0f} ms\n", first_ms);
}

void measure_video(const Bench& bench, const ShaderJob& job) {
    const Extent size = job.input.rgb.extent;
    const Recipe work = job.files.empty() ? effects::convert_format(Format::rgba16f) : load_mpv_shaders(job.files);
    vulkan::Backend backend(bench.device.handles(), {.frames_in_flight = 3});
    video::Processor processor(backend, work, {.post = {.cache_folder = bench.cache_folder}});
    const bool is_planar = job.input.planes.has_value();
    const video::Plane rows{job.input.rgb.bytes.data(), is_planar ? size.width + 1 : 4 * size.width};
    const video::PictureFormat format = is_planar ? video::planar_yuv_format() : video::interleaved_format("rgba");
    // With no owner, so that it is uploaded every time.
    const video::FrameInputs inputs{{size, format, {rows, rows, rows}}, {}, {.output_size = job.output_size}};
    const auto render = [&] {
        if (processor.full()) (void)processor.receive();
        processor.submit(inputs, {.output = format});
    };
    const auto finish = [&] {
        while (processor.pending() > 0) (void)processor.receive();
    };
    const double rate = 1e3 / time_frames(render, finish, bench.round_ms).wall_ms;
    const BusRates bus = measure_bus(bench);
    const auto bytes_of = [=](Extent extent) { return (is_planar ? 1.5 : 4) * extent.width * extent.height; };
    const double limit = std::min(bus.upload / bytes_of(size), bus.readback / bytes_of(job.output_size));
    fmt::print("{} to {}: {:.0f} frames/s = {:.0f}% of the bus's {:.0f} ({:.1f} GB/s up, {:.1f} GB/s down)\n",
               to_string(size), to_string(job.output_size), rate, 100 * rate / limit, limit, bus.upload / 1e9,
               bus.readback / 1e9);
}

}  // namespace frameloom::benchmarks
