// Measures `frameloom run` from file to file, and each of its stages alone. docs/performance.md has the figures.

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "measurements.hpp"

int main(int argc, char** argv) {
    using namespace frameloom;
    using namespace frameloom::benchmarks;
    app::RunOptions options;
    std::filesystem::path program = std::filesystem::path(argv[0]).replace_filename("frameloom");
    std::pair<std::uint32_t, std::uint32_t> size;
    std::uint64_t frames = 3000;
    int rounds = 3;
    bool whole_only = false;
    CLI::App command("Measures the program from file to file, and each of its stages alone.");
    command.add_option("chains", options.chain.chains)->required();
    command.add_option("-i", options.input.file)->required();
    command.add_option("-o", options.output.file, "It is overwritten. Link a .y4m name to /dev/null to write nothing")
        ->required();
    command.add_option("--output-size", size, "WxH")->delimiter('x');
    command.add_option("--frames", frames, "3000 by default")->check(CLI::Range(10, 1'000'000));
    command.add_option("--rounds", rounds, "Runs of the program to take the median of; 3 by default")
        ->check(CLI::PositiveNumber);
    command.add_option("--device", options.gpu.device, "An index or part of a name");
    command.add_option("--program", program, "Another build of the program to run");
    command.add_flag("--whole-only", whole_only, "Leaves the stages out");
    CLI11_PARSE(command, argc, argv);
    options.frames.count = frames;
    if (size.first > 0) options.chain.output_size = app::SizeRequest{.sides = {size.first, size.second}};

    try {
        app::capture_ffmpeg_log();
        const WholeRun whole = measure_program(program, options, rounds);
        fmt::print("file to file {:8.1f} frames/s; peak memory {:.0f} MiB at {} frames, {:.0f} MiB at {}\n", whole.rate,
                   whole.short_mebibytes, frames / 10, whole.long_mebibytes, frames);
        if (whole_only) return 0;
        const double decoding = measure_decoding(options);
        const auto [device, encoding] = measure_later_stages(options);
        fmt::print("alone: decoding {:.1f}, device {:.1f}, encoding {:.1f}; the run has {:.0f}% of the slowest\n",
                   decoding, device, encoding, 100 * whole.rate / std::min({decoding, device, encoding}));
    } catch (const std::exception& error) {
        fmt::print(stderr, "program_benchmarks: {}\n", error.what());
        return 1;
    }
}
