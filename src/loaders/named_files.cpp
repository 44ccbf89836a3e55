#include "loaders/named_files.hpp"

#include <algorithm>
#include <cstring>

#include "loaders/cube/lut.hpp"

namespace frameloom {
namespace {

ShaderCode read_shader(const std::filesystem::path& file, const std::shared_ptr<const FileReader>& reader) {
    const std::string bytes = read_file(file, reader.get());
    if (extension_of(file) != ".spv")
        return {.glsl = clean_text(bytes, file.string()), .file = file, .read_include = reader};
    if (bytes.empty() || bytes.size() % sizeof(std::uint32_t) != 0) {
        throw Error(ErrorCode::invalid_shader,
                    concat("'", file.string(), "' is damaged: SPIR-V is made of 4-byte words, and it has ",
                           bytes.size(), " bytes"));
    }
    ShaderCode code{.spirv = std::vector<std::uint32_t>(bytes.size() / sizeof(std::uint32_t)), .file = file};
    std::memcpy(code.spirv.data(), bytes.data(), bytes.size());
    return code;
}

}  // namespace

NamedFiles::NamedFiles(const std::filesystem::path& chain_file, const LoadOptions& options, Nesting& nesting)
    : options_(options), sources_(options, nesting), nesting_(nesting) {
    sources_.note(chain_file);
    nesting.open_files.push_back(one_spelling(chain_file));
}

// A host's reader has no links, and the disk knows nothing of its files.
std::filesystem::path NamedFiles::one_spelling(const std::filesystem::path& file) const {
    std::error_code error;
    const std::filesystem::path real =
        sources_.reader() ? std::filesystem::path() : std::filesystem::canonical(file, error);
    return real.empty() ? file.lexically_normal() : real;
}

std::filesystem::path NamedFiles::locate(const Field& path) const {
    const std::string& name = path.text();
    if (name.empty()) path.refuse("'", path.key(), "' is blank");
    // In double quotes, the "\t" of "shaders\trail.frag" is a tab.
    if (std::ranges::any_of(name, [](unsigned char letter) { return letter < ' '; })) {
        path.refuse("the path in '", path.key(), "' has a backslash escape; use '/', or put it in single quotes");
    }
    return sources_.locate(name, paths().front());
}

ShaderCode NamedFiles::shader(const Field& path) {
    const std::filesystem::path file = locate(path);
    if (!shaders_.contains(file)) {
        shaders_.emplace(file, path.at_place([&] { return read_shader(file, sources_.reader()); }));
        sources_.note(file);
    }
    const ShaderCode& code = shaders_.at(file);
    path.at_place([&] { sources_.count_shader_bytes(code.glsl.size() + code.spirv.size() * sizeof(std::uint32_t)); });
    return code;
}

ShaderCode NamedFiles::inline_shader(const Field& glsl) const {
    return {.glsl = glsl.text(),
            .file = paths().front(),
            .first_line = glsl.text_line(),
            .read_include = sources_.reader()};
}

void NamedFiles::check_include(const Field& path, const std::filesystem::path& file) {
    if (!file.has_extension()) path.refuse("'", path.text(), "' is no file's name; a built-in one goes in 'effect'");
    const auto& open = nesting_.open_files;
    if (auto again = std::ranges::find(open, one_spelling(file)); again != open.end()) {
        std::string cycle;
        for (; again != open.end(); ++again) cycle += concat(again->filename().string(), " includes ");
        path.refuse("a chain cannot include itself: ", cycle, file.filename().string());
    }
    if (open.size() > max_include_depth || ++nesting_.includes > max_includes) {
        path.fail(ErrorCode::limit_exceeded,
                  concat("a chain can include ", max_includes, " others in all, nested ", max_include_depth, " deep"));
    }
}

Recipe NamedFiles::chain(const Field& paths) {
    std::vector<std::string> files;
    for (const Field& path : paths.is_list() ? paths.items() : std::vector{paths}) {
        const std::filesystem::path file = locate(path);
        check_include(path, file);
        files.push_back(file.string());
    }
    Recipe recipe = paths.at_place([&] { return load_nested_chains(files, options_, nesting_); });
    for (const std::filesystem::path& file : recipe.files) sources_.note(file);
    return recipe;
}

ResourceSpec NamedFiles::lut(const Field& path) {
    const std::filesystem::path file = locate(path);
    const cube::Lut lut = cube::read_lut(file, sources_.reader().get());
    ResourceSpec texture = path.at_place([&] { return cube::make_texture(lut); });
    texture.location = path.location();
    sources_.note(file);
    count_texture_bytes(path, texture.data->size());
    return texture;
}

std::shared_ptr<const Pixels> NamedFiles::texture(const Field& path) {
    const std::filesystem::path file = locate(path);
    return path.at_place([&] { return sources_.image(file); });
}

void NamedFiles::count_texture_bytes(const Field& field, std::uint64_t bytes) {
    field.at_place([&] { sources_.count_texture_bytes(bytes); });
}

}  // namespace frameloom
