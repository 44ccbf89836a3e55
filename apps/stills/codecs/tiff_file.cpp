#include "stills/codecs/tiff_file.hpp"

#include <algorithm>
#include <cstdio>

namespace frameloom::app {

TiffFile::TiffFile(std::string_view bytes) : source_(bytes) {
    open("rm");
    if (!tiff_) fail_as_damaged(error_);
    error_.clear();
}

TiffFile::TiffFile(bool is_big) {
    open(is_big ? "w8" : "w");
    if (!tiff_) fail_to_encode(error_);
}

std::string TiffFile::finish() {
    if (TIFFFlush(get()) == 0) fail_to_encode(error_);
    tiff_.reset();
    return std::move(written_);
}

void TiffFile::open(const char* mode) {
    static constexpr auto of = [](void* file) -> TiffFile& { return *static_cast<TiffFile*>(file); };
    static constexpr auto on_error = [](TIFF*, void* file, const char*, const char* format, va_list values) {
        std::array<char, 256> text{};
        std::vsnprintf(text.data(), text.size(), format, values);
        if (of(file).error_.empty()) of(file).error_ = text.data();
        return 1;
    };
    // libjpeg only warns of damage, and makes up what is missing.
    const auto on_warning = [](TIFF* tiff, void* file, const char* module, const char* format, va_list values) {
        const bool is_from_libjpeg = module != nullptr && std::string_view(module) == "JPEGLib";
        return is_from_libjpeg ? on_error(tiff, file, module, format, values) : 1;
    };
    const auto read = [](thandle_t file, void* into, tmsize_t size) -> tmsize_t {
        const std::string_view all = of(file).contents();
        const std::size_t count =
            all.copy(static_cast<char*>(into), size, std::min<std::uint64_t>(of(file).position_, all.size()));
        of(file).position_ += count;
        of(file).is_cut_ |= count < static_cast<std::size_t>(size);
        return static_cast<tmsize_t>(count);
    };
    const auto write = [](thandle_t file, void* bytes, tmsize_t size) -> tmsize_t {
        std::string& all = of(file).written_;
        const std::uint64_t start = std::exchange(of(file).position_, of(file).position_ + size);
        if (all.size() < start) all.resize(start);
        all.replace(start, size, text_of(bytes, size));
        return size;
    };
    const auto length = [](thandle_t file) -> toff_t { return of(file).contents().size(); };
    const auto seek = [](thandle_t file, toff_t offset, int origin) -> toff_t {
        const std::uint64_t base = origin == SEEK_SET   ? 0
                                   : origin == SEEK_CUR ? of(file).position_
                                                        : of(file).contents().size();
        return of(file).position_ = base + offset;
    };
    const auto close = [](thandle_t) { return 0; };

    const Owned<TIFFOpenOptions, TIFFOpenOptionsFree> options(made(TIFFOpenOptionsAlloc()));
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), on_error, this);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), on_warning, this);
    tiff_.reset(
        TIFFClientOpenExt("TIFF", mode, this, read, write, seek, close, length, nullptr, nullptr, options.get()));
}

}  // namespace frameloom::app
