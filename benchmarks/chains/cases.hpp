#pragma once

#include <filesystem>
#include <vector>

#include "resident_chain.hpp"

// Each case prints its figures. Those that compare pixels throw if they differ by too much.
namespace frameloom::benchmarks {

// The peer's format for results, so that both sides write as many bytes.
inline constexpr Format shader_output_format = Format::rgba16;

struct ShaderJob {
    std::vector<std::filesystem::path> files;  // mpv user shaders.
    ChainInput input;
    Extent output_size;
    MatrixCores matrix_cores = MatrixCores::automatic;
};

// Bloom in each stage and with the automatic choice.
void compare_stages(const Bench& bench, Extent size);

// A 1-tap pass against the device's own copy.
void measure_bandwidth(const Bench& bench, Extent size);

// The memory of each effect's targets against its peak of live bytes.
void measure_memory(const Bench& bench, Extent size);

// Frame time, CPU time, memory and floors, with each optimization off in turn, and the peer where it was built in.
void measure_shaders(const Bench& bench, const ShaderJob& job);

// The GPU time of each draw and dispatch.
void measure_steps(const Bench& bench, const ShaderJob& job);

// From reading the files to a finished frame. Cold or warm, as the cache folder is.
void measure_first_frame(const Bench& bench, const ShaderJob& job);

// RGBA or 4:2:0 frames from host memory to host memory, against the bus. With no files they are only converted.
void measure_video(const Bench& bench, const ShaderJob& job);

}  // namespace frameloom::benchmarks
