#include "run/overwrites.hpp"

#include <charconv>
#include <map>

#include <fmt/format.h>

#include "media/file_names.hpp"
#include "media/staging.hpp"

namespace frameloom::app {
namespace {

// One spelling for all the names of a file, which need not exist.
std::filesystem::path true_name(const std::filesystem::path& name) {
    std::error_code unknown;
    const std::filesystem::path whole = absolute(behind_links(name));
    std::filesystem::path resolved = weakly_canonical(whole, unknown);
    return unknown ? whole : resolved;
}

bool is_named_by(const FilePattern& pattern, const std::filesystem::path& file) {
    const std::string name = file.filename().string();
    // The number may begin at any digit, and text that follows it may begin with digits too.
    for (std::size_t first = 0; first < name.size(); ++first) {
        for (std::size_t end = first + 1; end <= name.size(); ++end) {
            std::uint64_t number = 0;
            if (std::from_chars(&name[first], name.data() + end, number).ptr != name.data() + end) break;
            const std::filesystem::path candidate = pattern.path(number);
            if (candidate.filename() == file.filename() && true_name(candidate) == file) return true;
        }
    }
    return false;
}

// The files that a run has a use for, each with that use in words.
class FileUses {
public:
    // `name` is a pattern unless `is_literal`.
    void add(const std::string& name, bool is_literal, const std::string& use) {
        if (name.empty()) return;
        const std::optional<FilePattern> pattern = is_literal ? std::nullopt : std::optional(FilePattern(name));
        if (pattern && pattern->is_numbered()) return sequences_.push_back({*pattern, use});
        const std::filesystem::path file = pattern ? pattern->path() : std::filesystem::path(name);
        if (!is_shared(file)) files_.emplace(true_name(file), use);
    }

    void add_input(const std::string& name, const std::string& use) {
        std::error_code unknown;
        add(name == "-" ? "/dev/stdin" : name, std::filesystem::exists(name, unknown), use);
    }

    void claim(const std::string& name, bool is_literal, const std::string& option) {
        if (name.empty()) return;
        const std::string* use = is_literal ? use_of(std::filesystem::path(name)) : use_of(FilePattern(name));
        if (use != nullptr) {
            throw Error(ErrorCode::invalid_argument,
                        fmt::format("{} would write '{}', which is {}; choose another name", option, name, *use));
        }
        add(name, is_literal, "written by " + option);
    }

private:
    struct Sequence {
        FilePattern pattern;
        std::string use;
    };

    // Nothing is lost in /dev/null or on a terminal.
    static bool is_shared(const std::filesystem::path& file) {
        std::error_code unknown;
        return std::filesystem::is_character_file(file, unknown);
    }

    [[nodiscard]] const std::string* use_of(const std::filesystem::path& name) const {
        const std::filesystem::path file = true_name(name);
        if (const auto found = files_.find(file); found != files_.end()) return &found->second;
        for (const Sequence& sequence : sequences_) {
            if (is_named_by(sequence.pattern, file)) return &sequence.use;
        }
        return nullptr;
    }

    [[nodiscard]] const std::string* use_of(const FilePattern& pattern) const {
        if (!pattern.is_numbered()) return use_of(pattern.path());
        for (const auto& [file, use] : files_) {
            if (is_named_by(pattern, file)) return &use;
        }
        for (const Sequence& sequence : sequences_) {
            // Patterns that differ in their padding meet where the numbers are long enough.
            for (const std::uint64_t number : {0, 1'000'000'000}) {
                if (is_named_by(sequence.pattern, true_name(pattern.path(number))) ||
                    is_named_by(pattern, true_name(sequence.pattern.path(number)))) {
                    return &sequence.use;
                }
            }
        }
        return nullptr;
    }

    std::map<std::filesystem::path, std::string> files_;
    std::vector<Sequence> sequences_;
};

}  // namespace

void refuse_overwrites(const RunOptions& options, std::span<const std::filesystem::path> chain_files,
                       std::span<const std::filesystem::path> dump_all_files) {
    if (options.stats_file.empty() && options.probes.dumps.empty() && dump_all_files.empty()) return;
    FileUses uses;
    uses.add_input(options.input.file, "the input");
    for (const auto& [name, file] : options.chain.textures) uses.add_input(file, "read by --texture");
    uses.add_input(options.input.motion, "read by --motion");
    uses.add_input(options.input.depth, "read by --depth");
    uses.add(options.input.camera, true, "read by --camera");
    for (const std::filesystem::path& file : chain_files) uses.add(file.string(), true, "part of the chain");
    uses.add(options.output.file == "-" ? "/dev/stdout" : options.output.file, false, "the output");

    uses.claim(options.stats_file, true, "--stats");
    for (const Assignment& dump : options.probes.dumps) uses.claim(dump.value, false, "--dump " + dump.name);
    for (const std::filesystem::path& file : dump_all_files) uses.claim(file.string(), true, "--dump-all");
}

}  // namespace frameloom::app
