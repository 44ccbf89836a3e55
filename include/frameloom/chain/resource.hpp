#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "frameloom/chain/spec.hpp"

namespace frameloom {

/// A shader declares an image as 2D, a volume as 3D, a cube as `samplerCube` and a buffer as a `buffer` block.
enum class ResourceForm : std::uint8_t { image, volume, cube, buffer };

/// As chain files spell it.
[[nodiscard]] std::string_view to_string(ResourceForm form);

/// An image or a buffer with a name of its own. Passes sample it through `PassSpec::inputs`, and read and write it
/// through `PassSpec::storage`, each seeing what those before it wrote. One that no pass has as storage is a texture.
struct ResourceSpec {
    std::string name;  ///< Begins with '@'.
    ResourceForm form = ResourceForm::image;
    Size size = Size::of_input();  ///< Of an image, a volume's slice or a cube's face. It has no source to follow.
    std::uint32_t depth = 1;       ///< A volume's slices; at least two.
    Format format = Format::rgba16f;
    std::uint64_t bytes = 0;  ///< Of a buffer; a multiple of four.
    bool persistent = false;  ///< Keeps what was written for the next frame. Otherwise each frame starts it afresh.
    /// What it starts as; zeros if null. Slices, or the faces +X, -X, +Y, -Y, +Z and -Z, follow one another.
    std::shared_ptr<const std::vector<std::byte>> data;
    // A designated initializer would warn under -Wextra.
    Encoding encoding = [] {
        Encoding values;
        values.kind = OutputKind::data;
        return values;
    }();
    Location location;  ///< Where it was declared.
};

}  // namespace frameloom
