#include "frameloom/chain/spec.hpp"

#include <array>

#include "frameloom/chain/resource.hpp"

#include "core/text.hpp"

namespace frameloom {
namespace {

Size on_both_axes(const Length& length) {
    return {length, length};
}

}  // namespace

std::uint64_t Shape::bytes() const {
    std::uint64_t texels = 0;
    for (std::uint32_t level = 0; level < mips; ++level) {
        const Extent size = mip_extent(extent, level);
        texels += std::uint64_t{size.width} * size.height;
    }
    return texels * format_info(format).bytes;
}

std::string to_string(const Shape& shape) {
    const std::string mips = shape.mips > 1 ? concat(", ", shape.mips, " mips") : "";
    return concat(to_string(shape.extent), " ", to_string(shape.format), mips);
}

std::string_view to_string(Meaning meaning) {
    constexpr std::array names{
        "time",        "time_delta", "frame",       "pointer",   "far_depth",  "reprojection",      "history_params",
        "target_size", "size",       "quad_matrix", "timestamp", "frame_rate", "frame_microseconds"};
    return names.at(static_cast<std::size_t>(meaning));
}

std::string_view to_string(ResourceForm form) {
    return std::array{"image", "volume", "cube", "buffer"}.at(static_cast<std::size_t>(form));
}

Size Size::of_source(std::uint32_t numerator, std::uint32_t denominator, Rounding rounding) {
    return on_both_axes({Anchor::source, "", numerator, denominator, rounding});
}

Size Size::of_input(std::uint32_t numerator, std::uint32_t denominator, Rounding rounding) {
    return on_both_axes({Anchor::input, "", numerator, denominator, rounding});
}

Size Size::of_output(std::uint32_t numerator, std::uint32_t denominator, Rounding rounding) {
    return on_both_axes({Anchor::output, "", numerator, denominator, rounding});
}

Size Size::of_pass(std::string name, std::uint32_t numerator, std::uint32_t denominator, Rounding rounding) {
    return on_both_axes({Anchor::named, std::move(name), numerator, denominator, rounding});
}

Size Size::absolute(Extent extent) {
    return {{.anchor = Anchor::texel, .numerator = extent.width},
            {.anchor = Anchor::texel, .numerator = extent.height}};
}

}  // namespace frameloom
