#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "frameloom/post/post_stack.hpp"

#include "cli/size_request.hpp"
#include "media/video/video_format.hpp"
#include "stills/still.hpp"

// The command line, parsed. An empty string is an option that was not given.

namespace frameloom::app {

struct ChainOptions {
    std::vector<std::string> chains;
    std::vector<Assignment> settings;
    std::optional<SizeRequest> output_size;
    std::vector<Assignment> textures;
};

struct InputOptions {
    std::string file;
    std::vector<std::string> further_files;  // Where -i is repeated.
    std::string layer;
    std::optional<Encoding> color;
    std::optional<Extent> size;  // Set if there is no file.
    std::optional<RawInput> raw;
    std::optional<AVRational> frame_rate;
    OnDamage on_damage = OnDamage::stop;
    std::string motion;
    std::array<double, 2> motion_scale{1, 1};
    bool motion_in_pixels = false;
    std::string depth;
    bool reversed_depth = false;
    std::string camera;
};

struct GpuOptions {
    std::string device;
    bool validate = false;
    std::optional<Stage> stage;
    MemoryMode memory = MemoryMode::heap;
    MatrixCores matrix_cores = MatrixCores::automatic;
    bool no_fuse = false;
    bool no_cache = false;
};

// A frame's index, or the time since the first frame.
using Position = std::variant<std::uint64_t, std::chrono::microseconds>;

// The K-th of N shares, from 1.
struct Part {
    std::uint64_t number = 1;
    std::uint64_t count = 1;

    bool operator==(const Part&) const = default;
};

struct RangeOptions {
    Position start;
    std::optional<Position> end;
    std::optional<std::uint64_t> count;
    std::uint64_t warmup = 0;
    std::optional<Part> part;
};

struct OutputOptions {
    std::string file;
    std::optional<SampleDepth> depth;
    std::string compression;
    std::optional<Encoding> color;
    bool keeps_numbers = false;
    bool skips_existing = false;
    EncoderOptions encoder;

    [[nodiscard]] bool asks_for_hdr() const { return color && color->is_hdr(); }

    [[nodiscard]] bool is_deep(const SourceInfo& source) const {
        return depth ? depth != SampleDepth::eight : source.is_deep;
    }
};

struct ProbeOptions {
    std::vector<Assignment> dumps;
    std::string dump_folder;
    bool find_nan = false;
};

struct RunOptions {
    ChainOptions chain;
    InputOptions input;
    RangeOptions frames;
    OutputOptions output;
    GpuOptions gpu;
    ProbeOptions probes;
    bool lockstep = false;
    bool timings = false;
    std::string stats_file;
    bool resume = false;
    std::vector<Assignment> deciding_options;  // As they were typed: those that all runs of one job have in common.
};

struct JoinOptions {
    std::vector<std::string> parts;
    std::string input;
    std::string output;
};

struct ViewOptions {
    ChainOptions chain;
    InputOptions input;
    GpuOptions gpu;
    bool paused = false;
    Position start;
};

enum class ReportForm : std::uint8_t { text, json, dot, html };

// For `plan` and `check`.
struct PlanOptions {
    ChainOptions chain;
    std::optional<Extent> size;
    std::optional<Format> format;
    ReportForm form = ReportForm::text;
};

}  // namespace frameloom::app
