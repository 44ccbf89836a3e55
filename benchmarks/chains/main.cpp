// Measures chains on a Vulkan device. docs/performance.md has the commands and the figures.

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "cases.hpp"
#include "peer.hpp"

namespace frameloom::benchmarks {
namespace {

ChainInput make_input(const std::filesystem::path& picture, Extent size, bool as_planes) {
    if constexpr (has_peer) {
        if (!picture.empty()) return read_input(picture, size, as_planes);
    }
    if (!as_planes) return {noise_picture(size, Format::rgba8)};
    return {noise_picture(size, Format::rgba8), PlaneEncoding{.chroma_offset = {-0.5, 0}},
            noise_picture(size, Format::r8), noise_picture(chroma_size(size), Format::rg8)};
}

}  // namespace
}  // namespace frameloom::benchmarks

int main(int argc, char** argv) {
    using namespace frameloom;
    using namespace frameloom::benchmarks;
    const std::map<std::string, void (*)(const Bench&, Extent)> sized_cases{
        {"stages", compare_stages}, {"bandwidth", measure_bandwidth}, {"effects", measure_memory}};
    const std::map<std::string, void (*)(const Bench&, const ShaderJob&)> shader_cases{
        {"shaders", measure_shaders},
        {"steps", measure_steps},
        {"first-frame", measure_first_frame},
        {"video", measure_video}};

    std::string name, device_name;
    std::vector<std::filesystem::path> files;
    std::filesystem::path cache_folder, picture;
    bool as_planes = false;
    const std::map<std::string, MatrixCores> matrix_choices{
        {"auto", MatrixCores::automatic}, {"on", MatrixCores::on}, {"off", MatrixCores::off}};
    std::string matrix_cores = "auto";
    std::pair<std::uint32_t, std::uint32_t> size{1920, 1080}, output_size{3840, 2160};
    double round_ms = 100;
    CLI::App app("Measures shader chains on a Vulkan device.");
    app.add_option("case", name)->required()->check(CLI::IsMember(sized_cases) | CLI::IsMember(shader_cases));
    app.add_option("files", files, "mpv user shaders, run in order")->check(CLI::ExistingFile);
    app.add_option("--size", size, "WxH of the shaders' input; 1920x1080 by default")->delimiter('x');
    app.add_option("--output-size", output_size, "WxH of the output, and of the other cases; 3840x2160 by default")
        ->delimiter('x');
    app.add_flag("--planes", as_planes, "Give the shaders 4:2:0 video instead of RGB");
    if (has_peer) app.add_option("--picture", picture, "Give them this file, repeated, instead of noise");
    app.add_option("--matrix-cores", matrix_cores, "As for the program")->check(CLI::IsMember(matrix_choices));
    app.add_option("--cache", cache_folder, "Where to keep compiled shaders; nowhere by default");
    app.add_option("--device", device_name, "An index or part of a name");
    app.add_option("--round-ms", round_ms, "How long each of five timed rounds lasts, after ten to warm up");
    CLI11_PARSE(app, argc, argv);

    try {
        const vulkan::Device device(vkGetInstanceProcAddr, {.device = device_name});
        fmt::print("{}, {}\n", device.summary().name, device.summary().driver);
        const Bench bench{device, cache_folder, round_ms};
        const Extent output{output_size.first, output_size.second};
        if (sized_cases.contains(name)) {
            sized_cases.at(name)(bench, output);
        } else {
            shader_cases.at(name)(bench, {files, make_input(picture, {size.first, size.second}, as_planes), output,
                                          matrix_choices.at(matrix_cores)});
        }
    } catch (const std::exception& error) {
        fmt::print(stderr, "chain_benchmarks: {}\n", error.what());
        return 1;
    }
}
