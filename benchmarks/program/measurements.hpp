#pragma once

#include <filesystem>

#include "cli/options.hpp"

// Each rate is in frames a second, over `options.frames.count` frames, and leaves start-up out.
namespace frameloom::benchmarks {

struct WholeRun {
    double rate = 0;
    // Peak resident memory, over a tenth of the frames and over all.
    double short_mebibytes = 0;
    double long_mebibytes = 0;
};

// Runs the program on a tenth of the frames and on all, and divides the differences. Throws if it fails.
WholeRun measure_program(const std::filesystem::path& program, const app::RunOptions& options, int rounds);

// The program's own decoder, with its frames thrown away.
double measure_decoding(const app::RunOptions& options);

struct LaterStages {
    double device = 0;    // Upload, rendering and readback, of frames that are decoded already.
    double encoding = 0;  // The program's own encoder and writer, of frames that are rendered already.
};

LaterStages measure_later_stages(const app::RunOptions& options);

}  // namespace frameloom::benchmarks
