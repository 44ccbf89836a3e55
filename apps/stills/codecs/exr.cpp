#include <algorithm>
#include <cstring>

#include <OpenEXR/Iex.h>
#include <OpenEXR/ImfChannelList.h>
#include <OpenEXR/ImfChromaticitiesAttribute.h>
#include <OpenEXR/ImfFrameBuffer.h>
#include <OpenEXR/ImfHeader.h>
#include <OpenEXR/ImfIO.h>
#include <OpenEXR/ImfInputPart.h>
#include <OpenEXR/ImfMultiPartInputFile.h>
#include <OpenEXR/ImfOutputFile.h>
#include <OpenEXR/ImfPartType.h>
#include <OpenEXR/ImfRgbaFile.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "stills/codecs/codecs.hpp"
#include "stills/codecs/exr_layers.hpp"

namespace frameloom::app {

struct ExrHeader {
    Imf::Header header;
};

namespace {

// The first is the default.
constexpr std::array<std::pair<std::string_view, Imf::Compression>, 10> exr_methods{{
    {"zips", Imf::ZIPS_COMPRESSION},
    {"none", Imf::NO_COMPRESSION},
    {"rle", Imf::RLE_COMPRESSION},
    {"zip", Imf::ZIP_COMPRESSION},
    {"piz", Imf::PIZ_COMPRESSION},
    {"pxr24", Imf::PXR24_COMPRESSION},
    {"b44", Imf::B44_COMPRESSION},
    {"b44a", Imf::B44A_COMPRESSION},
    {"dwaa", Imf::DWAA_COMPRESSION},
    {"dwab", Imf::DWAB_COMPRESSION},
}};

// Those that describe the file's layout, or that `Metadata` has fields for.
constexpr auto layout_attributes = std::to_array<std::string_view>({
    "channels",
    "chromaticities",
    "chunkCount",
    "compression",
    "dataWindow",
    "displayWindow",
    "dwaCompressionLevel",
    "lineOrder",
    "multiView",
    "name",
    "pixelAspectRatio",
    "preview",
    "screenWindowCenter",
    "screenWindowWidth",
    "tiles",
    "type",
    "version",
});

class ExrInput final : public Imf::IStream {
public:
    explicit ExrInput(std::string_view bytes) : IStream("EXR"), bytes_(bytes) {}

    bool read(char* into, int count) override {
        if (position_ > bytes_.size() || bytes_.copy(into, count, position_) != static_cast<std::size_t>(count)) {
            throw Iex::InputExc("its end is missing");
        }
        position_ += count;
        return position_ < bytes_.size();
    }

    std::uint64_t tellg() override { return position_; }
    void seekg(std::uint64_t position) override { position_ = position; }

private:
    std::string_view bytes_;
    std::uint64_t position_ = 0;
};

class ExrOutput final : public Imf::OStream {
public:
    ExrOutput() : OStream("EXR") {}

    void write(const char* from, int count) override {
        bytes.replace(position_, count, from, count);
        position_ += count;
    }

    std::uint64_t tellp() override { return position_; }
    void seekp(std::uint64_t position) override { position_ = position; }

    std::string bytes;

private:
    std::uint64_t position_ = 0;
};

Imf::PixelType pixel_type_of(SampleType type) {
    return type == SampleType::float16 ? Imf::HALF : Imf::FLOAT;
}

Raster raster_over(const Imath::Box2i& window, std::uint32_t channels, SampleType type) {
    return {static_cast<std::uint64_t>(std::int64_t{window.max.x} - window.min.x + 1),
            static_cast<std::uint64_t>(std::int64_t{window.max.y} - window.min.y + 1), channels, type};
}

std::vector<ExrChannel> channels_in(const Imf::MultiPartInputFile& file) {
    std::vector<ExrChannel> channels;
    for (int part = 0; part < file.parts(); ++part) {
        const Imf::Header& header = file.header(part);
        const std::string name = header.hasName() && file.parts() > 1 ? header.name() : "";
        for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) {
            channels.push_back({part, name, channel.name()});
        }
    }
    return channels;
}

Raster read_exr_channels(Imf::MultiPartInputFile& file, const ExrSelection& picked) {
    Imf::InputPart part(file, picked.part);
    const Imf::Header& header = part.header();
    const Imath::Box2i window = header.dataWindow();
    const bool is_half = std::ranges::all_of(picked.channels, [&](const std::string& name) {
        return name.empty() || header.channels()[name].type == Imf::HALF;
    });
    Raster raster = raster_over(window, picked.channels.size(), is_half ? SampleType::float16 : SampleType::float32);
    if (std::ranges::count(picked.channels, "") > 0) std::memset(raster.row(), 0, raster.size());
    Imf::FrameBuffer slices;
    for (std::size_t index = 0; index < picked.channels.size(); ++index) {
        if (picked.channels[index].empty()) continue;
        slices.insert(picked.channels[index],
                      Imf::Slice::Make(pixel_type_of(raster.type()), raster.row() + index * size_of(raster.type()),
                                       window, raster.pixel_bytes(), raster.stride()));
    }
    part.setFrameBuffer(slices);
    part.readPixels(window.min.y, window.max.y);
    return raster;
}

Raster read_luminance_and_chroma(std::string_view bytes, const std::string& layer) {
    ExrInput input(bytes);
    Imf::RgbaInputFile file(input, layer);
    const Imath::Box2i window = file.dataWindow();
    Raster raster = raster_over(window, 4, SampleType::float16);
    file.setFrameBuffer(Imf::ComputeBasePointer(reinterpret_cast<Imf::Rgba*>(raster.row()), window), 1,
                        raster.extent().width);
    file.readPixels(window.min.y, window.max.y);
    return raster;
}

// The picture is the display window. Where the data window does not reach, it is zero.
Raster as_displayed(const Raster& data, const Imf::Header& header, Metadata& metadata) {
    const Imath::Box2i& stored = header.dataWindow();
    const Imath::Box2i& shown = header.displayWindow();
    if (stored == shown) return data;
    const Imath::Box2i both({std::max(stored.min.x, shown.min.x), std::max(stored.min.y, shown.min.y)},
                            {std::min(stored.max.x, shown.max.x), std::min(stored.max.y, shown.max.y)});
    if (both != stored) metadata.notes.emplace_back("the pixels outside its display window are left out");
    Raster raster = raster_over(shown, data.channels(), data.type());
    std::memset(raster.row(), 0, raster.size());
    const std::size_t bytes = data.pixel_bytes();
    for (int y = both.min.y; y <= both.max.y && !both.isEmpty(); ++y) {
        std::memcpy(raster.row(y - shown.min.y) + (both.min.x - shown.min.x) * bytes,
                    data.row(y - stored.min.y) + (both.min.x - stored.min.x) * bytes, (both.size().x + 1) * bytes);
    }
    return raster;
}

Metadata read_exr_metadata(const Imf::Header& header) {
    Metadata metadata{.resolution = Resolution{1, header.pixelAspectRatio()},
                      .exr_header = std::make_shared<ExrHeader>(ExrHeader{header})};
    if (const auto* stated = header.findTypedAttribute<Imf::ChromaticitiesAttribute>("chromaticities")) {
        const auto& [red, green, blue, white] = stated->value();
        metadata.color.chromaticities = {red.x, red.y, green.x, green.y, blue.x, blue.y, white.x, white.y};
    }
    for (auto attribute = header.begin(); attribute != header.end(); ++attribute) {
        if (std::ranges::count(layout_attributes, attribute.name()) == 0)
            metadata.exr_attributes.emplace_back(attribute.name());
    }
    return metadata;
}

Still read_exr(std::string_view bytes, const std::string& layer) {
    ExrInput input(bytes);
    Imf::MultiPartInputFile file(input, 0, false);
    const ExrSelection picked = select_exr_layer(channels_in(file), layer);
    const Imf::Header& header = file.header(picked.part);
    if (header.hasType() && Imf::isDeepData(header.type())) {
        throw Error(ErrorCode::unsupported, "deep EXR is not supported; flatten it first");
    }
    Metadata metadata = read_exr_metadata(header);
    if (layer.empty() && !picked.others.empty()) {
        metadata.notes.push_back(
            fmt::format("layers and channels are left out, which --layer reads: {}", fmt::join(picked.others, ", ")));
    }
    const Raster data =
        picked.is_luminance_and_chroma ? read_luminance_and_chroma(bytes, layer) : read_exr_channels(file, picked);
    Picture picture = as_displayed(data, header, metadata).picture();
    if (picked.channels.size() == 3) picture.format.components.resize(3);
    picture.format.alpha = AlphaMode::premultiplied;
    return {std::move(picture), std::move(metadata)};
}

Imf::Header exr_header_for(const Picture& picture, const Metadata& metadata, std::string_view compression) {
    Imf::Header header(static_cast<int>(picture.extent.width), static_cast<int>(picture.extent.height),
                       static_cast<float>(metadata.pixel_aspect()));
    const auto* method =
        std::ranges::find(exr_methods, compression, &std::pair<std::string_view, Imf::Compression>::first);
    header.compression() = (method != exr_methods.end() ? *method : exr_methods[0]).second;
    for (const std::string& name : metadata.exr_attributes) header.insert(name, metadata.exr_header->header[name]);
    if (metadata.color.chromaticities) {
        const auto point = [&xy = *metadata.color.chromaticities](std::size_t index) {
            return Imath::V2f(static_cast<float>(xy[2 * index]), static_cast<float>(xy[2 * index + 1]));
        };
        header.insert("chromaticities", Imf::ChromaticitiesAttribute({point(0), point(1), point(2), point(3)}));
    }
    return header;
}

}  // namespace

Still decode_exr(std::string_view bytes, const std::string& layer) {
    try {
        return read_exr(bytes, layer);
    } catch (const Iex::BaseExc& error) {
        fail_as_damaged(error.what());
    }
}

std::string encode_exr(const Picture& picture, const Metadata& metadata, const StillOptions& options) {
    Imf::Header header = exr_header_for(picture, metadata, options.compression);
    const Imf::PixelType type = pixel_type_of(picture.format.type);
    const std::size_t bytes = size_of(picture.format.type);
    const std::size_t channels = picture.format.components.size();
    Imf::FrameBuffer slices;
    for (std::size_t index = 0; index < channels; ++index) {
        const std::string name(1, "RGBA"[index]);
        header.channels().insert(name, Imf::Channel(type));
        slices.insert(name, Imf::Slice::Make(type, row_of(picture) + index * bytes, header.dataWindow(),
                                             channels * bytes, picture.planes[0].stride));
    }
    ExrOutput output;
    try {
        Imf::OutputFile file(output, header, 0);
        file.setFrameBuffer(slices);
        file.writePixels(static_cast<int>(picture.extent.height));
    } catch (const Iex::BaseExc& error) {
        fail_to_encode(error.what());
    }
    return std::move(output.bytes);
}

std::vector<std::string_view> exr_compressions() {
    std::vector<std::string_view> names(exr_methods.size());
    std::ranges::transform(exr_methods, names.begin(), [](const auto& method) { return method.first; });
    return names;
}

}  // namespace frameloom::app
