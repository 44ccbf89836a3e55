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
    shader_bytes_ += code.glsl.size() + code.spirv.size() * sizeof(std::uint32_t);
    check_total(path, shader_bytes_, max_shader_bytes, "passes' shaders");
    return code;
}

ShaderCode NamedFiles::inline_shader(const Field& glsl) const {
    return {.glsl = glsl.text(), .file = paths_.front(), .first_line = glsl.text_line(), .read_include = reader_};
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
    texture_bytes_ += bytes;
    check_total(field, texture_bytes_, max_texture_bytes, "textures");
}

}  // namespace frameloom
