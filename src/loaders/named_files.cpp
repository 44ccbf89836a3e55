#include "loaders/named_files.hpp"

#include <algorithm>
#include <cctype>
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

void check_total(const Field& field, std::uint64_t total, std::size_t limit, std::string_view what) {
    if (total <= limit) return;
    field.fail(ErrorCode::limit_exceeded,
               concat("the ", what, " add up to more than the limit of ", limit >> 20, " MiB"));
}

}  // namespace

std::string extension_of(const std::filesystem::path& file) {
    std::string extension = file.extension().string();
    for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return extension;
}

NamedFiles::NamedFiles(const std::filesystem::path& chain_file, const LoadOptions& options, Nesting& nesting)
    : paths_{chain_file}, options_(options), reader_(share_reader(options.read_file)), nesting_(nesting) {
    nesting.open_files.push_back(one_spelling(chain_file));
}

// A host's reader has no links, and the disk knows nothing of its files.
std::filesystem::path NamedFiles::one_spelling(const std::filesystem::path& file) const {
    std::error_code error;
    const std::filesystem::path real = reader_ ? std::filesystem::path() : std::filesystem::canonical(file, error);
    return real.empty() ? file.lexically_normal() : real;
}

std::filesystem::path NamedFiles::locate(const Field& path) const {
    std::u8string name(path.text().begin(), path.text().end());
    if (name.empty()) path.refuse("'", path.key(), "' is blank");
    // In double quotes, the "\t" of "shaders\trail.frag" is a tab.
    if (std::ranges::any_of(name, [](char8_t letter) { return letter < ' '; })) {
        path.refuse("the path in '", path.key(), "' has a backslash escape; use '/', or put it in single quotes");
    }
    // A backslash separates folders, as on Windows, unless a file really has one in its name.
    const std::filesystem::path folder = paths_.front().parent_path();
    std::error_code ignored;
    if (reader_ || !std::filesystem::exists(folder / name, ignored)) std::ranges::replace(name, u8'\\', u8'/');
    return folder / name;
}

ShaderCode NamedFiles::shader(const Field& path) {
    const std::filesystem::path file = locate(path);
    if (!shaders_.contains(file)) {
        shaders_.emplace(file, path.at_place([&] { return read_shader(file, reader_); }));
        paths_.push_back(file);
    }
    const ShaderCode& code = shaders_.at(file);
    nesting_.shader_bytes += code.glsl.size() + code.spirv.size() * sizeof(std::uint32_t);
    check_total(path, nesting_.shader_bytes, max_shader_bytes, "passes' shaders");
    return code;
}

ShaderCode NamedFiles::inline_shader(const Field& glsl) const {
    return {.glsl = glsl.text(), .file = paths_.front(), .first_line = glsl.text_line(), .read_include = reader_};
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
    paths_.insert(paths_.end(), recipe.files.begin(), recipe.files.end());
    return recipe;
}

ResourceSpec NamedFiles::lut(const Field& path) {
    const std::filesystem::path file = locate(path);
    const cube::Lut lut = cube::read_lut(file, reader_.get());
    ResourceSpec texture = path.at_place([&] { return cube::make_texture(lut); });
    texture.location = path.location();
    paths_.push_back(file);
    count_texture_bytes(path, texture.data->size());
    return texture;
}

std::shared_ptr<const Pixels> NamedFiles::texture(const Field& path) {
    if (!options_.read_image) {
        path.fail(ErrorCode::unsupported,
                  concat("the image '", path.text(), "' needs a host that sets LoadOptions::read_image"));
    }
    const std::filesystem::path file = locate(path);
    auto pixels = std::make_shared<const Pixels>(path.at_place([&] { return options_.read_image(file); }));
    paths_.push_back(file);
    count_texture_bytes(path, pixels->bytes.size());
    return pixels;
}

void NamedFiles::count_texture_bytes(const Field& field, std::uint64_t bytes) {
    nesting_.texture_bytes += bytes;
    check_total(field, nesting_.texture_bytes, max_texture_bytes, "textures");
}

}  // namespace frameloom
