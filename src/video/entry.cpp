#include "video/entry.hpp"

#include <utility>

#include "frameloom/effects/convert.hpp"

#include "video/color.hpp"
#include "video/layout.hpp"

namespace frameloom::video {
namespace {

// At an odd size the last block has one luma texel, and reversing brings that block to the front.
double reversed_offset(double offset, std::uint32_t luma, std::uint32_t chroma) {
    return luma == chroma ? offset : 0.0 - offset - (2 * chroma - luma);
}

}  // namespace

Format chain_format(SampleType type, ColorMode color) {
    if (color == ColorMode::stored) return rgba_format(type);
    return type == SampleType::uint8 ? Format::rgba8_srgb : Format::rgba32f;
}

Entry entry_formats(SampleType type, ColorMode color, bool has_16_bits) {
    const Format input = chain_format(type, color);
    if (type == SampleType::uint8) return {input, Format::r8, Format::rg8};
    if (has_16_bits) return {input, Format::r16, Format::rg16};
    return {Format::rgba32f, Format::r32f, Format::rg32f};
}

bool enters_as_planes(const PictureFormat& format) {
    return format.model == ColorModel::yuv && !format.has_alpha();
}

Extent upright_chroma_extent(const Picture& picture) {
    const auto [width, height] = component_extent(picture.format, 1, picture.extent);
    return picture.orientation.swap_axes ? Extent{height, width} : Extent{width, height};
}

PlaneEncoding upright_encoding(const Picture& picture) {
    PlaneEncoding encoding = picture.format.yuv;
    encoding.bits = code_bits(picture.format);
    const Extent luma = picture.upright_extent();
    const Extent chroma = upright_chroma_extent(picture);
    auto& [x, y] = encoding.chroma_offset;
    if (picture.orientation.swap_axes) std::swap(x, y);
    if (picture.orientation.reverse_x) x = reversed_offset(x, luma.width, chroma.width);
    if (picture.orientation.reverse_y) y = reversed_offset(y, luma.height, chroma.height);
    return encoding;
}

bool is_light(const Encoding& encoding) {
    return encoding.kind == OutputKind::color && encoding.transfer == TransferFunction::linear;
}

bool needs_conversion(const Encoding& encoding) {
    return !means_the_same(encoding.as_stored(), {.transfer = TransferFunction::srgb, .alpha = encoding.alpha});
}

bool has_own_alpha(const Picture& picture) {
    return picture.format.has_alpha() && !is_zeros(picture);
}

Plan plan_frame(const Recipe& recipe, const FrameInputs& inputs, const Values& settings) {
    const Picture& picture = inputs.picture;
    check_format(picture.format);
    const Entry entry = entry_formats(picture.format.type, unpacking_mode(picture, recipe.input_color), true);
    ChainInputs shapes{.input = {picture.upright_extent(), entry.input},
                       .output_size = inputs.frame.output_size,
                       .encoding = entry_encoding(inputs, recipe.input_color)};
    if (enters_as_planes(picture.format)) {
        shapes.planes = upright_encoding(picture);
        shapes.externals["@luma"] = Shape{picture.upright_extent(), entry.luma};
        shapes.externals["@chroma"] = Shape{upright_chroma_extent(picture), entry.chroma};
    }
    for (const auto& [name, pixels] : inputs.externals) {
        shapes.externals.try_emplace(name, Shape{pixels.extent, pixels.format});
    }
    return plan_chain(effects::from_planes(with_decoding(recipe)), shapes, settings);
}

Recipe for_pictures(const Recipe& recipe, std::optional<Extent> size) {
    Recipe scaler = effects::scale({.size = size, .color = recipe.output_color});
    scaler.output = recipe.output;
    std::vector<Recipe> parts{effects::from_planes(with_decoding(recipe)), std::move(scaler)};
    if (recipe.output == OutputKind::color) parts.emplace_back(output_conversion()).output_color = recipe.output_color;
    return sequence(std::move(parts));
}

}  // namespace frameloom::video
