#include "run/file_jobs.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/messages.hpp"
#include "media/file_names.hpp"
#include "media/image/image_file.hpp"

namespace frameloom::app {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view name_field = "{name}";

// Beside those that can be written.
constexpr auto other_input_extensions = std::to_array<std::string_view>({
    ".3gp",  ".apng", ".bmp", ".dds", ".dng",  ".dpx",  ".flv", ".hdr", ".heic", ".heif", ".hif", ".j2k",
    ".jfif", ".jls",  ".jp2", ".jpe", ".m2ts", ".mpeg", ".mpg", ".mts", ".mxf",  ".ogv",  ".pam", ".pbm",
    ".pcx",  ".pfm",  ".pgm", ".pnm", ".ppm",  ".psd",  ".qoi", ".sgi", ".vob",  ".wmv",
});

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
        text.replace(at, from.size(), to);
    return text;
}

bool is_folder(const std::string& name) {
    std::error_code unknown;
    return fs::is_directory(name, unknown);
}

// The stem, and for a sequence what is left of it without the number: "shot" for "shot.%04d.exr".
std::string name_of_input(const std::string& input) {
    std::error_code unknown;
    if (input == "-") return "stdin";
    if (fs::exists(input, unknown)) return fs::path(input).stem().string();
    return FilePattern(input).name();
}

void add_folder(const fs::path& folder, std::vector<FileJob>& jobs) {
    std::error_code error;
    std::vector<fs::path> entries{fs::directory_iterator(folder, error), fs::directory_iterator()};
    if (error) throw Error(ErrorCode::io, fmt::format("cannot read '{}': {}", folder.string(), error.message()));
    std::ranges::sort(entries);
    std::vector<std::string> others;
    const std::size_t earlier = jobs.size();
    for (const fs::path& entry : entries) {
        if (entry.filename().string().starts_with('.')) continue;
        const bool is_media = is_image_name(entry) || is_video_name(entry) ||
                              std::ranges::count(other_input_extensions, extension_of(entry)) > 0;
        if (is_media && !fs::is_directory(entry, error) && !fs::is_other(entry, error)) {
            jobs.push_back({entry.string(), entry.stem().string()});
        } else {
            others.push_back(entry.filename().string());
        }
    }
    if (jobs.size() == earlier)
        throw Error(ErrorCode::io, fmt::format("the folder '{}' holds no picture or video", folder.string()));
    if (others.empty()) return;
    const std::size_t shown = std::min<std::size_t>(others.size(), 5);
    print_note(fmt::format("'{}': passed over, as no picture or video: {}{}", folder.string(),
                           fmt::join(std::span(others).first(shown), ", "),
                           shown < others.size() ? fmt::format(" and {} more", others.size() - shown) : ""));
}

// A sequence counts as its first file.
std::vector<fs::path> files_written(const RunOptions& run) {
    std::vector<fs::path> files{FilePattern(run.output.file).path(), run.stats_file, run.probes.dump_folder};
    for (const Assignment& dump : run.probes.dumps) files.push_back(FilePattern(dump.value).path());
    std::erase(files, fs::path());
    return files;
}

fs::path identity_of(const fs::path& name) {
    std::error_code unknown;
    const fs::path whole = fs::weakly_canonical(fs::absolute(name), unknown);
    return unknown ? name : whole;
}

void refuse_clashes(const std::vector<FileJob>& jobs, const RunOptions& options) {
    std::map<fs::path, const FileJob*> readers;
    std::map<fs::path, const FileJob*> writers;
    for (const FileJob& job : jobs) readers.emplace(identity_of(job.input), &job);
    for (const FileJob& job : jobs) {
        for (const fs::path& file : files_written(job.apply_to(options))) {
            const fs::path identity = identity_of(file);
            if (const FileJob* other = writers.emplace(identity, &job).first->second; other != &job) {
                throw Error(
                    ErrorCode::invalid_argument,
                    fmt::format(
                        "'{}' and '{}' would both be written to '{}'; {}", other->input, job.input, file.string(),
                        other->name == job.name ? "rename one, or run them apart" : "put {name} into that name"));
            }
            if (const auto reader = readers.find(identity); reader != readers.end() && reader->second != &job) {
                throw Error(ErrorCode::invalid_argument,
                            fmt::format("'{}' would be written over the input '{}'; write to another folder", job.input,
                                        reader->second->input));
            }
        }
    }
}

}  // namespace

bool is_for_many_files(const RunOptions& options) {
    return !options.input.further_files.empty() || is_folder(options.input.file) || options.output.skips_existing ||
           options.output.file.find(name_field) != std::string::npos;
}

RunOptions FileJob::apply_to(RunOptions options) const {
    const auto fill = [&](std::string& file) { file = replace_all(file, name_field, name); };
    const auto fill_pattern = [&](std::string& file) {
        file = replace_all(file, name_field, replace_all(name, "%", "%%"));
    };
    options.input.file = input;
    for (std::string* file : {&options.input.motion, &options.input.depth, &options.input.camera, &options.stats_file,
                              &options.probes.dump_folder}) {
        fill(*file);
    }
    for (Assignment& texture : options.chain.textures) fill(texture.value);
    fill_pattern(options.output.file);
    for (Assignment& dump : options.probes.dumps) fill_pattern(dump.value);
    return options;
}

std::vector<FileJob> list_jobs(const RunOptions& options) {
    std::vector<std::string> inputs{options.input.file};
    inputs.insert(inputs.end(), options.input.further_files.begin(), options.input.further_files.end());
    std::vector<FileJob> jobs;
    for (const std::string& input : inputs) {
        if (is_folder(input)) {
            add_folder(input, jobs);
        } else {
            jobs.push_back({input, name_of_input(input)});
        }
    }
    RunOptions shared = options;
    shared.input.further_files.clear();
    refuse_clashes(jobs, shared);
    return jobs;
}

}  // namespace frameloom::app
