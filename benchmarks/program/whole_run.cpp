#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../chains/timing.hpp"
#include "measurements.hpp"

namespace frameloom::benchmarks {
namespace {

struct Cost {
    double ms = 0;
    double mebibytes = 0;
};

std::vector<std::string> command_for(const std::filesystem::path& program, const app::RunOptions& options,
                                     std::uint64_t frames) {
    std::vector<std::string> words{program.string(), "run"};
    words.insert(words.end(), options.chain.chains.begin(), options.chain.chains.end());
    words.insert(words.end(),
                 {"-i", options.input.file, "-o", options.output.file, "--frames", std::to_string(frames)});
    if (options.chain.output_size)
        words.insert(words.end(), {"--output-size", to_string(options.chain.output_size->sides)});
    if (!options.gpu.device.empty()) words.insert(words.end(), {"--device", options.gpu.device});
    return words;
}

Cost cost_of(std::vector<std::string> command) {
    std::vector<char*> arguments(command.size() + 1);
    std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });
    int status = -1;
    rusage usage{};
    const double ms = time_ms([&] {
        pid_t child = 0;
        if (posix_spawn(&child, arguments[0], nullptr, nullptr, arguments.data(), environ) == 0)
            wait4(child, &status, 0, &usage);
    });
    if (status != 0) throw Error(ErrorCode::io, "'" + command[0] + "' did not succeed");
    return {ms, static_cast<double>(usage.ru_maxrss) / 1024};
}

}  // namespace

WholeRun measure_program(const std::filesystem::path& program, const app::RunOptions& options, int rounds) {
    const std::uint64_t all = options.frames.count.value();
    const std::uint64_t tenth = all / 10;
    cost_of(command_for(program, options, 1));  // Fills the shader cache.
    WholeRun result;
    std::vector<double> rates;
    for (int round = 0; round < rounds; ++round) {
        const Cost brief = cost_of(command_for(program, options, tenth));
        const Cost whole = cost_of(command_for(program, options, all));
        rates.push_back(1e3 * static_cast<double>(all - tenth) / (whole.ms - brief.ms));
        result.short_mebibytes = std::max(result.short_mebibytes, brief.mebibytes);
        result.long_mebibytes = std::max(result.long_mebibytes, whole.mebibytes);
    }
    result.rate = median(rates);
    return result;
}

}  // namespace frameloom::benchmarks
