#include "jobs/job.hpp"

#include <algorithm>
#include <array>
#include <fstream>

extern "C" {
#include <libavutil/murmur3.h>
}

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "media/file_names.hpp"

namespace frameloom::app {
namespace {

constexpr std::uint64_t fingerprint_samples = 128;
constexpr std::uint64_t fingerprint_sample_bytes = 1 << 16;
constexpr std::uint64_t most_fingerprinted = fingerprint_samples * fingerprint_sample_bytes;

class Fingerprint {
public:
    Fingerprint() { av_murmur3_init(state_.get()); }

    void add(std::string_view bytes) {
        av_murmur3_update(state_.get(), reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
    }

    void add_bytes_of(const std::filesystem::path& path, std::uint64_t position, std::uint64_t count) {
        std::ifstream file(path, std::ios::binary);
        file.seekg(static_cast<std::streamoff>(position));
        std::string bytes(std::min(count, fingerprint_sample_bytes), '\0');
        for (; count > 0 && file; count -= file.gcount()) {
            file.read(bytes.data(), static_cast<std::streamsize>(std::min<std::uint64_t>(count, bytes.size())));
            add(std::string_view(bytes).substr(0, file.gcount()));
        }
    }

    std::string finish() {
        std::array<std::uint8_t, 16> digest{};
        av_murmur3_final(state_.get(), digest.data());
        return fmt::format("{:02x}", fmt::join(digest.begin(), digest.begin() + 8, ""));
    }

private:
    std::unique_ptr<AVMurMur3, decltype(&av_free)> state_{allocated(av_murmur3_alloc()), av_free};
};

bool is_plain_file(const std::filesystem::path& path) {
    std::error_code unknown;
    return std::filesystem::is_regular_file(path, unknown);
}

// The files of an input, as if they lay end to end.
struct InputExtents {
    std::vector<std::filesystem::path> files;
    std::vector<std::uint64_t> starts{0};  // The last is the end.

    explicit InputExtents(const std::string& name) {
        if (is_plain_file(name)) {
            files = {name};
        } else if (const FilePattern pattern(name); pattern.is_numbered()) {
            const FilePattern::Range range = pattern.find_files();
            for (std::uint64_t file = 0; file < range.count; ++file) files.push_back(pattern.path(range.first + file));
        } else if (is_plain_file(pattern.path())) {
            files = {pattern.path()};
        }
        for (const std::filesystem::path& file : files) starts.push_back(starts.back() + file_size(file));
    }
};

// Any value may name a file, or end in a name or a layer: NAME=FILE, FILE:LAYER.
std::string with_files_fingerprinted(const std::string& value) {
    for (const std::size_t first : {std::size_t{0}, value.find('=') + 1}) {
        for (const std::size_t end : {value.size(), value.rfind(':')}) {
            if (end == std::string::npos || end <= first) continue;
            const std::string name = value.substr(first, end - first);
            if (!std::filesystem::path(name).has_extension()) continue;
            try {
                if (InputExtents(name).files.empty()) continue;
                return value.substr(0, first) + fingerprint_of_input(name) + value.substr(end);
            } catch (const Error&) {
                // It only looks like a pattern.
            }
        }
    }
    return value;
}

}  // namespace

Job job_of(const RunOptions& options, std::span<const std::filesystem::path> chain_files) {
    Fingerprint chain;
    for (const std::string& name : options.chain.chains) {
        const bool is_file = std::filesystem::path(name).has_extension() && is_plain_file(name);
        chain.add((is_file ? fingerprint_of_files(std::array{std::filesystem::path(name)}) : name) + "\n");
    }
    chain.add(fingerprint_of_files(chain_files));

    std::vector<Assignment> given = options.deciding_options;
    std::ranges::stable_sort(given, {}, &Assignment::name);
    std::vector<std::string> words;
    words.reserve(given.size());
    for (const auto& [name, value] : given) words.push_back(name + " " + with_files_fingerprinted(value));
    return {fingerprint_of_input(options.input.file), chain.finish(), fmt::format("{}", fmt::join(words, " "))};
}

std::string fingerprint_of_text(std::string_view text) {
    Fingerprint fingerprint;
    fingerprint.add(text);
    return fingerprint.finish();
}

std::string fingerprint_of_input(const std::string& name) {
    const InputExtents input(name);
    if (input.files.empty()) return "none";
    Fingerprint fingerprint;
    for (const std::uint64_t start : input.starts) fingerprint.add(fmt::format("{} ", start));
    const std::uint64_t size = input.starts.back();
    if (size <= most_fingerprinted) {
        for (const std::filesystem::path& file : input.files) fingerprint.add_bytes_of(file, 0, size);
        return fingerprint.finish();
    }
    for (std::uint64_t sample = 0; sample < fingerprint_samples; ++sample) {
        const std::uint64_t position = (size - fingerprint_sample_bytes) * sample / (fingerprint_samples - 1);
        const std::size_t file = std::ranges::upper_bound(input.starts, position) - input.starts.begin() - 1;
        fingerprint.add_bytes_of(input.files[file], position - input.starts[file], fingerprint_sample_bytes);
    }
    return fingerprint.finish();
}

std::string stamp_of_input(const std::string& name) {
    const InputExtents input(name);
    if (input.starts.back() <= most_fingerprinted) return "";
    Fingerprint fingerprint;
    for (const std::filesystem::path& file : input.files) {
        fingerprint.add(
            fmt::format("{} ", static_cast<std::int64_t>(last_write_time(file).time_since_epoch().count())));
    }
    return fingerprint.finish();
}

std::string fingerprint_of_files(std::span<const std::filesystem::path> files) {
    std::vector<std::string> each;
    for (const std::filesystem::path& file : files) {
        if (!is_plain_file(file)) continue;
        Fingerprint fingerprint;
        fingerprint.add_bytes_of(file, 0, file_size(file));
        each.push_back(fingerprint.finish());
    }
    std::ranges::sort(each);
    each.erase(std::unique(each.begin(), each.end()), each.end());
    return fingerprint_of_text(fmt::format("{}", fmt::join(each, " ")));
}

}  // namespace frameloom::app
