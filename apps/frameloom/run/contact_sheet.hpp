#pragma once

#include <string>
#include <vector>

#include "frameloom/chain/recipe.hpp"

namespace frameloom::app {

// Small pictures of passes in a grid, each over its name, size, format and range of values.
class ContactSheet {
public:
    // The more pictures there are to be, the smaller each is.
    explicit ContactSheet(std::size_t count);

    // Keeps only a thumbnail. Alpha is not shown, and a NaN or an infinity is magenta.
    void add(const std::string& name, PixelView pixels, const Encoding& encoding);

    // Opaque `rgba8`, sRGB-encoded.
    [[nodiscard]] Pixels draw() const;

private:
    struct Entry {
        std::vector<std::string> label;
        Extent extent;
        std::vector<std::byte> texels;  // `rgba8`
    };

    std::uint32_t thumbnail_side_;
    std::vector<Entry> entries_;
};

}  // namespace frameloom::app
