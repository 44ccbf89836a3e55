#include "shader/compile/glsl.hpp"

#include <algorithm>
#include <charconv>
#include <list>
#include <sstream>

#include <shaderc/shaderc.hpp>

#include "frameloom/core/error.hpp"

#include "core/files.hpp"
#include "core/text.hpp"

namespace frameloom::shader {
namespace {

constexpr int max_messages = 8;

class Includer : public shaderc::CompileOptions::IncluderInterface {
public:
    Includer(std::vector<IncludedFile>& files, const FileReader* reader) : files_(files), reader_(reader) {}

    shaderc_include_result* GetInclude(const char* wanted, shaderc_include_type, const char* from,
                                       size_t depth) override {
        Answer& answer = answers_.emplace_back();
        // No exception may pass through shaderc. It takes an empty name as a failure, with the text as the reason.
        try {
            const std::filesystem::path path = locate(wanted, from);
            check_limits(path, depth);
            answer.text = read(path);
            answer.name = path.string();
        } catch (const std::exception& error) {
            answer.text = error.what();
        }
        answer.result = {answer.name.data(), answer.name.size(), answer.text.data(), answer.text.size(), nullptr};
        return &answer.result;
    }

    void ReleaseInclude(shaderc_include_result*) override {}

private:
    struct Answer {
        std::string name;
        std::string text;
        shaderc_include_result result{};
    };

    static std::filesystem::path locate(std::string wanted, const char* from) {
        std::replace(wanted.begin(), wanted.end(), '\\', '/');
        return std::filesystem::path(from).parent_path() / wanted;
    }

    // A file may come round again, since include guards can end the circle. Only the depth tells that none did.
    void check_limits(const std::filesystem::path& path, std::size_t depth) {
        open_.resize(depth - 1);
        if (depth > max_include_depth) {
            const bool is_circle = std::ranges::any_of(open_, [&](const auto& open) { return is_same(open, path); });
            throw Error(ErrorCode::limit_exceeded,
                        is_circle ? concat("circular include of '", path.lexically_normal().string(),
                                           "'; add #pragma once to it")
                                  : concat("includes nest deeper than the limit of ", max_include_depth));
        }
        if (answers_.size() > max_includes || bytes_ > max_file_bytes) {
            throw Error(ErrorCode::limit_exceeded, concat("past the limits of ", max_includes, " includes and ",
                                                          max_file_bytes >> 20, " MiB of included text"));
        }
        open_.push_back(path);
    }

    std::string read(const std::filesystem::path& path) {
        const auto is_path = [&](const std::filesystem::path& other) { return is_same(other, path); };
        const std::string bytes = read_file(path, reader_);
        if (std::ranges::count(files_, path, &IncludedFile::path) == 0) files_.push_back({path, digest({bytes})});
        if (std::ranges::any_of(once_, is_path)) return "\n";
        bytes_ += bytes.size();
        std::string text = clean_text(bytes, path.string()) + "\n";
        // glslang does not know this pragma, and would compile the file again.
        if (text.starts_with("#pragma once") || text.find("\n#pragma once") != std::string::npos) once_.push_back(path);
        return text;
    }

    [[nodiscard]] bool is_same(const std::filesystem::path& a, const std::filesystem::path& b) const {
        if (reader_ != nullptr) return a.lexically_normal() == b.lexically_normal();
        std::error_code missing;
        return std::filesystem::equivalent(a, b, missing);
    }

    std::vector<IncludedFile>& files_;
    const FileReader* reader_;
    std::list<Answer> answers_;
    std::vector<std::filesystem::path> open_;
    std::vector<std::filesystem::path> once_;
    std::uintmax_t bytes_ = 0;
};

// The first few errors, without shaderc's count of them and glslang's note that it stopped.
std::string first_errors(const std::string& log) {
    std::string errors;
    std::istringstream lines(log);
    int count = 0;
    for (std::string line; count < max_messages && std::getline(lines, line);) {
        if (line.find("error: ") == std::string::npos || line.ends_with("compilation terminated")) continue;
        errors += concat(count++ > 0 ? "\n" : "", line.substr(0, line.find(" for header name: ")));
        if (line.find("'#include'") != std::string::npos) break;  // What follows is only its consequence.
    }
    return errors.empty() ? log : errors;
}

// shaderc gives the place only as text, "file:line: error: ", where the line may be missing.
Location place_of_first(const std::string& errors, const std::string& main_file) {
    const std::size_t end = errors.find(": error: ");
    if (end == std::string::npos) return {.file = main_file};
    const std::string place = errors.substr(0, end);
    const std::size_t colon = place.find_last_not_of("0123456789");
    if (colon == std::string::npos || place[colon] != ':') return {.file = place};
    Location location{.file = place.substr(0, colon)};
    std::from_chars(place.data() + colon + 1, place.data() + place.size(), location.line);
    return location;
}

template <class Run>
auto run_shaderc(const Glsl& source, std::vector<IncludedFile>& includes, const Run& run) {
    constexpr shaderc_shader_kind kinds[] = {shaderc_vertex_shader, shaderc_fragment_shader, shaderc_compute_shader};
    shaderc::CompileOptions options;
    // Newer targets turn `discard` and work-group sizes into forms that need optional device features.
    options.SetTargetEnvironment(shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_1);
    options.SetForcedVersionProfile(460, shaderc_profile_core);
    options.SetSuppressWarnings();
    options.SetIncluder(std::make_unique<Includer>(includes, source.read_include));

    const std::string name = source.file.string();
    const std::string text =
        concat(std::string(std::max(source.first_line, 1U) - 1, '\n'), clean_text(source.text, name), "\n");
    auto result = run(text, kinds[static_cast<int>(source.kind)], name.c_str(), options);
    if (result.GetCompilationStatus() != shaderc_compilation_status_success)
        fail_to_compile(result.GetErrorMessage(), name);
    return result;
}

// glslang parses GLSL's built-ins anew whenever no compiler is alive, which takes longer than most shaders do.
const shaderc::Compiler& the_compiler() {
    static const shaderc::Compiler compiler;
    return compiler;
}

}  // namespace

void fail_to_compile(const std::string& log, const std::string& file) {
    const std::string errors = first_errors(log);
    throw Error(ErrorCode::invalid_shader, errors, place_of_first(errors, file));
}

Translation translate(const Glsl& source) {
    Translation translation;
    const auto result = run_shaderc(source, translation.includes, [](const auto&... arguments) {
        return the_compiler().CompileGlslToSpv(arguments...);
    });
    translation.spirv.assign(result.begin(), result.end());
    return translation;
}

std::string preprocess(const Glsl& source, std::vector<IncludedFile>& includes) {
    const auto result = run_shaderc(
        source, includes, [](const auto&... arguments) { return the_compiler().PreprocessGlsl(arguments...); });
    return {result.begin(), result.end()};
}

}  // namespace frameloom::shader
