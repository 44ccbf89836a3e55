#pragma once

#include <filesystem>
#include <vector>

#include "frameloom/chain/recipe.hpp"

namespace frameloom::tools {

// One picture as RGB and as BT.709 planes. The planes are worked out here, apart from the code under test.
struct SourcePicture {
    Pixels rgb;
    Pixels luma;
    Pixels chroma;
    PlaneEncoding encoding;
    bool is_video = false;
};

// Reads a PPM, PNG or JPEG file. A video has 8-bit 4:2:0 planes in limited range, with chroma sited left. A still has
// those that Frameloom derives from RGB: full size and full range. The first frame is the picture itself, and each
// later one is moved by a texel and has another brightness.
std::vector<SourcePicture> read_source_frames(const std::filesystem::path& file, bool is_video, std::uint32_t count);

// In 8 bits, without alpha.
void write_png(const std::filesystem::path& file, PixelView picture);

}  // namespace frameloom::tools
