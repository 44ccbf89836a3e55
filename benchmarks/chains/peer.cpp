#include "peer.hpp"

#include <fstream>
#include <random>
#include <sstream>

#include "core/files.hpp"
#include "core/text.hpp"
#include "pictures.hpp"
#include "placebo.hpp"

namespace frameloom::benchmarks {
namespace {

// Each fragment pass gets a work group, and a hook that stores what its old one returned.
std::string rewrite_as_compute(const std::string& text) {
    constexpr std::string_view fragment_hook = "vec4 hook()";
    constexpr std::string_view compute_hook =
        "vec4 texel_color();\nvoid hook() { imageStore(out_image, ivec2(gl_GlobalInvocationID.xy), texel_color()); }\n"
        "vec4 texel_color()";
    std::string result;
    std::size_t directives_end = 0;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with(fragment_hook)) {
            result.insert(directives_end, "//!COMPUTE 16 16\n");
            line.replace(0, fragment_hook.size(), compute_hook);
        }
        result += line + "\n";
        if (line.starts_with("//!")) directives_end = result.size();
    }
    return result;
}

void load_as_compute(tools::Placebo& placebo, const std::vector<std::filesystem::path>& files) {
    const auto joined = std::filesystem::temp_directory_path() / concat("frameloom-", std::random_device()(), ".glsl");
    {
        std::ofstream out(joined);
        for (const auto& file : files) out << rewrite_as_compute(clean_text(read_file(file), file.string()));
    }
    placebo.load({&joined, 1});
    std::filesystem::remove(joined);
}

}  // namespace

ChainInput read_input(const std::filesystem::path& file, Extent size, bool as_planes) {
    const auto repeated = [](const Pixels& tile, Extent extent) {
        const std::vector<Texel> texels = decode_texels(tile);
        std::vector<Texel> filled;
        for (std::uint32_t y = 0; y < extent.height; ++y) {
            for (std::uint32_t x = 0; x < extent.width; ++x)
                filled.push_back(texels[y % tile.extent.height * tile.extent.width + x % tile.extent.width]);
        }
        return encode_texels(filled, extent, tile.format);
    };
    const tools::SourcePicture source = tools::read_source_frames(file, true, 1).front();
    if (!as_planes) return {repeated(source.rgb, size)};
    return {repeated(source.rgb, size), source.encoding, repeated(source.luma, size),
            repeated(source.chroma, chroma_size(size))};
}

PeerResult run_peer(const Bench& bench, const ShaderJob& job, bool as_compute) {
    tools::Placebo placebo(
        {.device = bench.device.summary().name, .prefer_compute = as_compute, .output_format = shader_output_format});
    as_compute ? load_as_compute(placebo, job.files) : placebo.load(job.files);
    const ChainInput& input = job.input;
    input.planes ? placebo.upload(input.luma, input.chroma, *input.planes) : placebo.upload(input.rgb);
    placebo.finish();
    const auto render = [&] { placebo.render(job.output_size); };
    const auto finish = [&] { placebo.finish(); };
    const double first_frame_ms = time_ms([&] {
        render();
        finish();
    });
    return {first_frame_ms, time_frames(render, finish, bench.round_ms), placebo.target_bytes(), placebo.download()};
}

}  // namespace frameloom::benchmarks
