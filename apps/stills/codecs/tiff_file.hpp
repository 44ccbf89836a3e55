#pragma once

#include <tiffio.h>

#include "stills/codecs/codecs.hpp"

namespace frameloom::app {

// A TIFF file in memory, open for reading or for writing.
class TiffFile {
public:
    explicit TiffFile(std::string_view bytes);
    explicit TiffFile(bool is_big);
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;

    [[nodiscard]] TIFF* get() const { return tiff_.get(); }

    // The first error since the last call, or nothing.
    std::string take_error() { return std::exchange(error_, {}); }

    // Whether anything was sought past the end. libtiff passes over a tag whose values lie there.
    [[nodiscard]] bool is_cut() const { return is_cut_; }

    // Closes a written file, and returns its bytes.
    [[nodiscard]] std::string finish();

    // A tag of one value, or its default. `Value` must be the very type that libtiff has for it.
    template <class Value>
    [[nodiscard]] Value field(std::uint32_t tag, Value otherwise = {}) const {
        TIFFGetFieldDefaulted(get(), tag, &otherwise);
        return otherwise;
    }

private:
    void open(const char* mode);
    [[nodiscard]] std::string_view contents() const { return source_.empty() ? written_ : source_; }

    std::string_view source_;
    std::string written_;
    std::uint64_t position_ = 0;
    bool is_cut_ = false;
    std::string error_;
    Owned<TIFF, TIFFClose> tiff_;
};

// All but the pixels of the current page. It leaves that page, so it comes last.
[[nodiscard]] Metadata read_tiff_metadata(TiffFile& file);

// It writes directories of its own before it begins the page, so it comes first.
void write_tiff_metadata(TiffFile& file, const Metadata& metadata);

}  // namespace frameloom::app
