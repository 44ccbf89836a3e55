#include "loaders/sources.hpp"

#include <algorithm>
#include <cctype>

#include "core/files.hpp"
#include "core/text.hpp"

namespace frameloom {
namespace {

void check_total(std::uint64_t total, std::size_t limit, std::string_view what) {
    if (total <= limit) return;
    throw Error(ErrorCode::limit_exceeded,
                concat("the ", what, " add up to more than the limit of ", limit >> 20, " MiB"));
}

}  // namespace

std::string extension_of(const std::filesystem::path& file) {
    std::string extension = file.extension().string();
    for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return extension;
}

Sources::Sources(const LoadOptions& options, Nesting& nesting)
    : options_(options), nesting_(nesting), reader_(share_reader(options.read_file)) {}

std::filesystem::path Sources::locate(std::string_view name, const std::filesystem::path& within) const {
    std::u8string path(name.begin(), name.end());
    const std::filesystem::path folder = within.parent_path();
    std::error_code ignored;
    if (reader_ || !std::filesystem::exists(folder / path, ignored)) std::ranges::replace(path, u8'\\', u8'/');
    return folder / path;
}

bool Sources::exists(const std::filesystem::path& file) const {
    std::error_code ignored;
    if (!reader_) return std::filesystem::is_regular_file(file, ignored);
    try {
        read_file(file, reader_.get());
        return true;
    } catch (const Error& error) {
        return error.code() != ErrorCode::io;
    }
}

std::string Sources::text(const std::filesystem::path& file) {
    std::string text = clean_text(read_file(file, reader_.get()), file.string());
    note(file);
    return text;
}

std::shared_ptr<const Pixels> Sources::image(const std::filesystem::path& file) {
    if (!options_.read_image) {
        throw Error(ErrorCode::unsupported, concat("the image '", file.filename().string(),
                                                   "' needs a host that sets LoadOptions::read_image"));
    }
    auto pixels = std::make_shared<const Pixels>(options_.read_image(file));
    note(file);
    count_texture_bytes(pixels->bytes.size());
    return pixels;
}

void Sources::count_shader_bytes(std::size_t bytes) {
    check_total(nesting_.shader_bytes += bytes, max_shader_bytes, "passes' shaders");
}

void Sources::count_texture_bytes(std::uint64_t bytes) {
    check_total(nesting_.texture_bytes += bytes, max_texture_bytes, "textures");
}

}  // namespace frameloom
