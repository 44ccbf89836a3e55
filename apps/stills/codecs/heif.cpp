#include <algorithm>
#include <cstring>

#include <fmt/format.h>
#include <libheif/heif.h>

#include "stills/exif.hpp"

namespace frameloom::app {
namespace {

void check_heif(const heif_error& error) {
    if (error.code == heif_error_Ok) return;
    if (error.code != heif_error_Unsupported_feature && error.code != heif_error_Plugin_loading_error)
        fail_as_damaged(error.message);
    throw Error(
        ErrorCode::unsupported,
        fmt::format("libheif cannot decode its kind ({}); it may lack its plugin for HEVC, libde265", error.message));
}

ColorTags read_heif_color(const heif_image_handle* handle) {
    ColorTags tags{.icc = std::string(heif_image_handle_get_raw_color_profile_size(handle), '\0')};
    heif_color_profile_nclx* stated = nullptr;
    if (!tags.icc.empty()) {
        check_heif(heif_image_handle_get_raw_color_profile(handle, tags.icc.data()));
    } else if (heif_image_handle_get_nclx_color_profile(handle, &stated).code == heif_error_Ok) {
        const Owned<heif_color_profile_nclx, heif_nclx_color_profile_free> owner(stated);
        tags.codes = {static_cast<std::uint8_t>(stated->color_primaries),
                      static_cast<std::uint8_t>(stated->transfer_characteristics)};
    }
    return tags;
}

Metadata read_heif_metadata(heif_context* context, const heif_image_handle* handle) {
    Metadata metadata{.color = read_heif_color(handle)};
    std::vector<heif_item_id> blocks(heif_image_handle_get_number_of_metadata_blocks(handle, nullptr));
    heif_image_handle_get_list_of_metadata_block_IDs(handle, nullptr, blocks.data(), static_cast<int>(blocks.size()));
    for (const heif_item_id block : blocks) {
        std::string bytes(heif_image_handle_get_metadata_size(handle, block), '\0');
        check_heif(heif_image_handle_get_metadata(handle, block, bytes.data()));
        const std::string_view type = heif_image_handle_get_metadata_type(handle, block);
        if (type == "Exif") {
            metadata.exif = bare_exif(bytes);
        } else if (heif_image_handle_get_metadata_content_type(handle, block) ==
                   std::string_view("application/rdf+xml")) {
            metadata.xmp = std::move(bytes);
        } else {
            metadata.notes.push_back(fmt::format("its metadata of type '{}' is left out", type));
        }
    }
    if (const int count = heif_context_get_number_of_top_level_images(context); count > 1) {
        metadata.notes.push_back(fmt::format("only the primary one of its {} pictures is read", count));
    }
    if (heif_image_handle_get_number_of_auxiliary_images(handle, LIBHEIF_AUX_IMAGE_FILTER_OMIT_ALPHA) > 0) {
        metadata.notes.emplace_back("its depth, gain or other auxiliary maps are left out");
    }
    return metadata;
}

// Cropped, turned and mirrored as the file says.
Raster read_heif_pixels(const heif_image_handle* handle) {
    const bool has_alpha = heif_image_handle_has_alpha_channel(handle) != 0;
    const bool is_deep = heif_image_handle_get_luma_bits_per_pixel(handle) > 8;
    const heif_chroma layout =
        is_deep ? (has_alpha ? heif_chroma_interleaved_RRGGBBAA_BE : heif_chroma_interleaved_RRGGBB_BE)
                : (has_alpha ? heif_chroma_interleaved_RGBA : heif_chroma_interleaved_RGB);
    heif_image* image = nullptr;
    check_heif(heif_decode_image(handle, &image, heif_colorspace_RGB, layout, nullptr));
    const Owned<heif_image, heif_image_release> owner(image);
    Raster raster(heif_image_get_width(image, heif_channel_interleaved),
                  heif_image_get_height(image, heif_channel_interleaved), has_alpha ? 4 : 3,
                  is_deep ? SampleType::uint16 : SampleType::uint8);
    const double top = (1 << heif_image_get_bits_per_pixel_range(image, heif_channel_interleaved)) - 1;
    int stride = 0;
    const std::uint8_t* row = heif_image_get_plane_readonly(image, heif_channel_interleaved, &stride);
    const std::size_t width = raster.extent().width;
    for (std::size_t y = 0; y < raster.extent().height; ++y, row += stride) {
        if (!is_deep) std::memcpy(raster.row(y), row, raster.stride());
        for (std::size_t index = 0; is_deep && index < width * raster.channels(); ++index) {
            raster.set(y * width, index, (row[2 * index] << 8 | row[2 * index + 1]) / top);
        }
    }
    if (has_alpha && heif_image_handle_is_premultiplied_alpha(handle) != 0) unpremultiply(raster);
    return raster;
}

}  // namespace

bool is_heif(std::string_view start) {
    constexpr auto brands = std::to_array<std::string_view>({"heic", "heix", "heim", "heis", "mif1"});
    return std::ranges::count(brands, brands_of(start).substr(0, 4)) > 0;
}

Still decode_heif(std::string_view bytes) {
    [[maybe_unused]] static const heif_error plugins_loaded = heif_init(nullptr);
    const Owned<heif_context, heif_context_free> context(made(heif_context_alloc()));
    check_heif(heif_context_read_from_memory_without_copy(context.get(), bytes.data(), bytes.size(), nullptr));
    heif_image_handle* handle = nullptr;
    check_heif(heif_context_get_primary_image_handle(context.get(), &handle));
    const Owned<heif_image_handle, heif_image_handle_release> owner(handle);
    return {read_heif_pixels(handle).picture(), read_heif_metadata(context.get(), handle)};
}

}  // namespace frameloom::app
