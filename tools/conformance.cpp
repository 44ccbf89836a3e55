// Compares Frameloom's pixels with libplacebo's for mpv user shaders. See docs/mpv-shaders.md.

#include <algorithm>
#include <cstdio>
#include <map>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "comparison.hpp"

namespace frameloom::tools {
namespace {

struct Arguments {
    std::vector<std::filesystem::path> paths;
    std::filesystem::path picture;
    std::filesystem::path keep;
    bool is_video = false;
    std::optional<TransferFunction> curve;
    std::uint32_t frames = 1;
    double least_psnr = 50;
    Trial trial;
    vulkan::DeviceOptions device;
};

void add_options(CLI::App& app, Arguments& arguments) {
    app.add_option("PATH", arguments.paths, "Shaders, or folders to search")->required()->check(CLI::ExistingPath);
    app.add_option("-i,--input", arguments.picture, "A PPM, PNG or JPEG picture")->required();
    app.add_flag("--video", arguments.is_video, "Feed it as 8-bit 4:2:0 planes");
    using enum TransferFunction;
    const std::map<std::string, TransferFunction> curves{{"srgb", srgb}, {"bt1886", bt1886}, {"pq", pq}, {"hlg", hlg}};
    app.add_option_function<std::string>(
           "--curve", [&arguments, curves](const std::string& name) { arguments.curve = curves.at(name); },
           "What both take its values for; by default bt1886 with --video, and else srgb")
        ->check(CLI::IsMember(curves));
    app.add_option("--frames", arguments.frames, "Move and dim it for this many frames, and judge the worst")
        ->check(CLI::Range(1, 1000));
    app.add_option("--set", arguments.trial.settings, "NAME=NUMBER, for a parameter on both sides")
        ->delimiter('=')
        ->allow_extra_args(false);
    app.add_option("--before", arguments.trial.before, "Shaders that run before each one")->check(CLI::ExistingFile);
    app.add_option("--after", arguments.trial.after, "Shaders that run after each one")->check(CLI::ExistingFile);
    const auto set_size = [&arguments](const std::pair<std::uint32_t, std::uint32_t>& size) {
        arguments.trial.output_size = Extent{size.first, size.second};
    };
    app.add_option_function<std::pair<std::uint32_t, std::uint32_t>>("--output-size", set_size,
                                                                     "WxH; by default chosen for each shader")
        ->delimiter('x');
    app.add_option("--keep", arguments.keep, "A folder for both pictures of each shader")
        ->check(CLI::ExistingDirectory);
    app.add_option("--psnr", arguments.least_psnr, "The least that is a match, in dB")->capture_default_str();
    app.add_option("--device", arguments.device.device, "Its index or a part of its name");
    app.add_flag("--validate", arguments.device.validate, "Run Frameloom under the validation layer");
}

std::vector<std::filesystem::path> find_shaders(const std::vector<std::filesystem::path>& paths) {
    std::vector<std::filesystem::path> shaders;
    for (const std::filesystem::path& path : paths) {
        if (!std::filesystem::is_directory(path)) {
            shaders.push_back(path);
            continue;
        }
        for (const auto& entry : std::filesystem::recursive_directory_iterator(path)) {
            std::string extension = entry.path().extension().string();
            for (char& letter : extension) letter = std::tolower(letter, std::locale::classic());
            if (extension == ".glsl" || extension == ".hook") shaders.push_back(entry.path());
        }
    }
    if (shaders.empty()) throw std::runtime_error("there is no .glsl or .hook file in the folder");
    std::ranges::sort(shaders);
    return shaders;
}

std::string_view verdict_of(const Comparison& result, double least_psnr) {
    if (!result.refusal.empty()) return "refused";
    if (!result.reference_failure.empty()) return "no-reference";
    if (!(result.fragment_psnr >= least_psnr && result.compute_psnr >= least_psnr)) return "differs";
    // Agreement proves nothing unless leaving the shader out would at least double the error.
    constexpr double margin = 6;
    const bool shown = result.psnr_without_shader + margin < std::min(result.fragment_psnr, result.compute_psnr);
    return shown ? "match" : "no-effect";
}

std::string describe(const Comparison& result) {
    const std::string error = result.refusal + result.reference_failure;
    if (!error.empty()) return error.substr(0, error.find('\n'));
    const std::string history = result.psnr_without_history
                                    ? fmt::format("without earlier frames {:5.1f} dB, ", *result.psnr_without_history)
                                    : "";
    return fmt::format("fragment {:5.1f} dB, compute {:5.1f} dB, without it {:5.1f} dB, {}{}{}{}", result.fragment_psnr,
                       result.compute_psnr, result.psnr_without_shader, history, to_string(result.output_size),
                       result.scaled ? ", scaled" : "",
                       result.skipped_passes > 0 ? fmt::format(", {} skipped", result.skipped_passes) : "");
}

bool compare_all(Arguments arguments) {
    const std::vector<std::filesystem::path> shaders = find_shaders(arguments.paths);
    Encoding& encoding = arguments.trial.encoding;
    encoding.transfer =
        arguments.curve.value_or(arguments.is_video ? TransferFunction::bt1886 : TransferFunction::srgb);
    if (encoding.is_hdr()) encoding.primaries = bt2020_primaries;
    Comparer comparer(arguments.device, read_source_frames(arguments.picture, arguments.is_video, arguments.frames));
    std::map<std::string_view, std::size_t> counts;
    for (const std::filesystem::path& shader : shaders) {
        arguments.trial.shader = shader;
        const Comparison result = comparer.compare(arguments.trial);
        const std::string_view verdict = verdict_of(result, arguments.least_psnr);
        ++counts[verdict];
        fmt::print("{:12} {}: {}\n", verdict, shader.string(), describe(result));
        std::fflush(stdout);
        if (arguments.keep.empty() || result.reference.bytes.empty()) continue;
        write_png(arguments.keep / shader.stem() += ".frameloom.png", result.ours);
        write_png(arguments.keep / shader.stem() += ".libplacebo.png", result.reference);
    }
    fmt::print(stderr, "{} shaders on {}", shaders.size(), comparer.device_name());
    for (const auto& [verdict, count] : counts) fmt::print(stderr, ", {} {}", count, verdict);
    fmt::print(stderr, "\n");
    return counts["match"] == shaders.size();
}

}  // namespace
}  // namespace frameloom::tools

int main(int argc, char** argv) {
    CLI::App app("Compares Frameloom's pixels with libplacebo's for mpv user shaders");
    frameloom::tools::Arguments arguments;
    frameloom::tools::add_options(app, arguments);
    try {
        app.parse(argc, argv);
        return frameloom::tools::compare_all(arguments) ? 0 : 1;
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}\n", error.what());
        return 1;
    }
}
