#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <initializer_list>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "core/text.hpp"

namespace frameloom::test {

struct Outcome {
    int status = -1;
    std::string out;
    std::string err;
    long peak_kibibytes = 0;
};

// A scratch folder and a shell that has the real program on its path. Files are made and read by FFmpeg's own
// programs, so that no expected value comes from the code under test.
//
// The folder starts with `linear.toml` and `stored.toml`, which copy their input in a pass called "copy".
class ProgramTest : public ::testing::Test {
protected:
    ProgramTest();
    ~ProgramTest() override;

    // In `command`, ffmpeg and ffprobe print only errors.
    Outcome shell(const std::string& command);

    // What a command that must succeed prints.
    std::string output_of(const std::string& command);

    // The command must exit with `status`, say all of `words`, and leave the folder's files as they were.
    void expect_refusal(const std::string& command, std::initializer_list<std::string_view> words, int status = 1);

    void write(const std::string& name, std::string_view bytes) const;
    [[nodiscard]] std::string read(const std::string& name) const;
    [[nodiscard]] bool exists(const std::string& name) const { return std::filesystem::exists(folder / name); }

    // Writes a chain of one pass, named like the file's stem. Its shader has `uv`, `color`, `sourceTex`, `flFrame` and
    // `flTime`, and `body` as its main().
    void write_chain(const std::string& stem, const std::string& body, const std::string& pass_keys = "",
                     const std::string& file_keys = "") const;
    static std::string pass_text(const std::string& name, const std::string& body, const std::string& keys = "");

    // `output` is ffmpeg's output options and file name.
    template <class Sample>
    void encode(const std::vector<Sample>& samples, const std::string& pixel_format, const std::string& size,
                const std::string& output) {
        write("raw", {reinterpret_cast<const char*>(samples.data()), samples.size() * sizeof(Sample)});
        output_of(
            concat("ffmpeg -f rawvideo -pix_fmt ", pixel_format, " -s ", size, tags_of(output), " -i raw ", output));
    }

    template <class Sample = std::uint8_t>
    std::vector<Sample> decode(const std::string& file, const std::string& pixel_format) {
        const std::string bytes =
            output_of(concat("ffmpeg -i ", file, " -fps_mode passthrough -f rawvideo -pix_fmt ", pixel_format, " -"));
        std::vector<Sample> samples(bytes.size() / sizeof(Sample));
        if (!bytes.empty()) std::memcpy(samples.data(), bytes.data(), bytes.size());
        return samples;
    }

    // Entries such as "stream=width,height" of the video stream, or of the one that `stream` picks.
    std::string probe(const std::string& file, const std::string& entries, const std::string& stream = "v");

    // A moving test picture, with `output` as for `encode`.
    void make_video(int frames, const std::string& output, const std::string& size = "32x24");

    std::filesystem::path folder;

private:
    static std::string tags_of(const std::string& output);
};

// Infinite for different lengths, or none.
template <class Actual, class Expected>
double largest_difference(const std::vector<Actual>& actual, const std::vector<Expected>& expected) {
    if (actual.empty() || actual.size() != expected.size()) return HUGE_VAL;
    double largest = 0;
    for (std::size_t index = 0; index < actual.size(); ++index) {
        const double difference = std::abs(static_cast<double>(actual[index]) - static_cast<double>(expected[index]));
        largest = std::isnan(difference) ? HUGE_VAL : std::max(largest, difference);
    }
    return largest;
}

using Bytes = std::vector<std::uint8_t>;

// Seeded, and spread over the type's whole range.
template <class Sample>
std::vector<Sample> scrambled(std::size_t count) {
    std::vector<Sample> samples(count);
    std::uint32_t state = 1;
    for (Sample& sample : samples) sample = static_cast<Sample>((state = state * 1664525 + 1013904223) >> 16);
    return samples;
}

}  // namespace frameloom::test
