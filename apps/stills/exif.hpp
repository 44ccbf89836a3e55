#pragma once

#include <libexif/exif-data.h>

#include "stills/codecs/codecs.hpp"

namespace frameloom::app {

// Before the EXIF of a JPEG, and sometimes that of other files.
inline constexpr std::string_view exif_label{"Exif\0\0", 6};

using ExifHandle = Owned<ExifData, exif_data_unref>;

// With every tag that the bytes hold and no other. Without bytes it is empty.
[[nodiscard]] ExifHandle parse_exif(std::string_view bytes = {});
[[nodiscard]] std::string to_bytes(ExifData& exif);

// `bytes` from the mark of the byte order on, or nothing if they have none.
[[nodiscard]] std::string bare_exif(std::string_view bytes);

// For the numbers 1 to 8 of TIFF and EXIF. Any other asks for nothing.
[[nodiscard]] video::Orientation numbered_orientation(unsigned number);
[[nodiscard]] video::Orientation exif_orientation(std::string_view exif);

// Makes EXIF and XMP true of an upright result of this size. Returns whether that took out a thumbnail of the input.
[[nodiscard]] bool describe_result(Metadata& metadata, Extent extent);

}  // namespace frameloom::app
