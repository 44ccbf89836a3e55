#include "media/video/raw_stream.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "frameloom/core/error.hpp"

#include "media/input_bytes.hpp"
#include "media/interrupt.hpp"
#include "media/video/damage_log.hpp"
#include "media/video/raw_frames.hpp"
#include "media/video/video_file.hpp"

namespace frameloom::app {
namespace {

struct PlaneSize {
    std::size_t row_bytes = 0;
    std::size_t rows = 0;
};

std::vector<PlaneSize> plane_sizes(const video::PictureFormat& format, Extent extent) {
    const std::size_t sample_bytes = format.type == video::SampleType::uint8     ? 1
                                     : format.type == video::SampleType::float32 ? 4
                                                                                 : 2;
    std::vector<PlaneSize> planes;
    for (std::size_t index = 0; index < format.components.size(); ++index) {
        const auto [plane, offset, step] = format.components[index];
        const Extent block =
            format.model == video::ColorModel::yuv && (index == 1 || index == 2) ? format.subsampling : Extent{1, 1};
        planes.resize(std::max<std::size_t>(planes.size(), plane + 1));
        const std::size_t samples = (extent.width + block.width - 1) / block.width;
        planes[plane] = {std::max(planes[plane].row_bytes, samples * step * sample_bytes),
                         (extent.height + block.height - 1) / block.height};
    }
    return planes;
}

class RawSource final : public FrameSource {
public:
    RawSource(const std::filesystem::path& name, const RawInput& frames, const SourceOptions& options)
        : bytes_(name), shape_{frames.size, raw_format(frames.pixel_format, frames.size)} {
        if (std::max(frames.size.width, frames.size.height) > max_image_side) {
            throw Error(ErrorCode::limit_exceeded, fmt::format("--raw-input {} is too large: a side may have {} texels",
                                                               to_string(frames.size), max_image_side));
        }
        const AVPixelFormat named = av_get_pix_fmt(frames.pixel_format.c_str());
        const AVPixelFormat format = named != AV_PIX_FMT_NONE    ? named
                                     : shape_.format.has_alpha() ? AV_PIX_FMT_RGBA64
                                                                 : AV_PIX_FMT_RGB48;
        info_ = {
            .frame_rate = options.frame_rate,
            .time_base = av_inv_q(options.frame_rate),
            .is_deep = shape_.format.type != video::SampleType::uint8,
            .video =
                VideoTraits{
                    .codec = AV_CODEC_ID_RAWVIDEO,
                    .pixel_format = format,
                    .tags = complete({}, format, frames.size),
                    .damage = std::make_shared<DamageLog>(options.on_damage, bytes_.failure(), 0),
                },
        };
    }

    std::optional<TimedPicture> read() override {
        const std::vector<PlaneSize> planes = plane_sizes(shape_.format, shape_.extent);
        std::size_t size = 0;
        for (const PlaneSize& plane : planes) size += plane.row_bytes * plane.rows;
        const auto memory = std::make_shared<std::vector<std::byte>>(size);
        if (const std::size_t got = bytes_.read(*memory); got < size) return end_after(got, size);
        Picture picture = shape_;
        const std::byte* next = memory->data();
        for (std::size_t plane = 0; plane < planes.size(); ++plane) {
            picture.planes.at(plane) = {next, static_cast<std::ptrdiff_t>(planes[plane].row_bytes)};
            next += planes[plane].row_bytes * planes[plane].rows;
        }
        picture.owner = memory;
        const std::uint64_t index = index_++;
        return TimedPicture{std::move(picture), {.index = index, .timestamp = static_cast<std::int64_t>(index)}};
    }

    void skip(std::uint64_t count) override {
        while (count > 0 && !interrupted() && read()) --count;
    }

private:
    std::nullopt_t end_after(std::size_t got, std::size_t size) {
        if (interrupted()) return std::nullopt;
        if (got == 0 && index_ == 0) throw Error(ErrorCode::io, bytes_.failure() + ": it is empty");
        if (got == 0) return std::nullopt;
        DamageLog& damage = *info_.video.value().damage;
        damage.add({
            .time = av_rescale_q(static_cast<std::int64_t>(index_), info_.time_base, microseconds),
            .frame = index_,
            .detail = fmt::format("it has {} of a frame's {} bytes, or --raw-input is wrong", got, size),
        });
        damage.throw_if_stopped();
        return std::nullopt;
    }

    InputBytes bytes_;
    Picture shape_;
    std::uint64_t index_ = 0;
};

class RawSink final : public FrameSink {
public:
    RawSink(const std::filesystem::path& name, const Staging* staging, video::PictureFormat format, Extent extent)
        : format_(std::move(format)),
          extent_(extent),
          muxer_(*av_guess_format("rawvideo", nullptr, nullptr), staging != nullptr ? staging->place_for(name) : name,
                 failure_to_write(name)) {}

    [[nodiscard]] std::optional<Extent> fixed_size() const override { return extent_; }
    [[nodiscard]] video::FrameRequest request(bool /*has_alpha*/) const override { return {.output = format_}; }

    void write(const Picture& result, const Moment& /*moment*/) override {
        AVIOContext& file = *muxer_.format().pb;
        const std::vector<PlaneSize> sizes = plane_sizes(format_, extent_);
        for (std::size_t plane = 0; plane < sizes.size(); ++plane) {
            const auto [data, stride] = result.planes.at(plane);
            write_rows(file, reinterpret_cast<const std::uint8_t*>(data), stride,
                       static_cast<int>(sizes[plane].row_bytes), static_cast<std::ptrdiff_t>(sizes[plane].rows));
        }
        avio_flush(&file);
        check(file.error, muxer_.failure());
    }

    void finish(bool /*input_ended*/) override { muxer_.close(); }

private:
    video::PictureFormat format_;
    Extent extent_;
    Muxer muxer_;
};

}  // namespace

video::PictureFormat raw_format(const std::string& name, Extent extent) {
    for (const char* channels : {"rgb", "rgba"}) {
        for (const auto& [suffix, type] :
             {std::pair("f32", video::SampleType::float32), {"f16", video::SampleType::float16}}) {
            const std::string plain = std::string(channels) + suffix;
            if (name == plain || name == plain + "le") return video::interleaved_format(channels, type);
        }
    }
    const AVPixelFormat format = av_get_pix_fmt(name.c_str());
    std::optional<video::PictureFormat> layout = format == AV_PIX_FMT_NONE ? std::nullopt : layout_of(format);
    if (!layout) {
        throw Error(ErrorCode::unsupported,
                    fmt::format("raw frames cannot be '{}'; try rgb24, rgba, rgb48, rgbf32, gbrpf32 or yuv420p", name));
    }
    if (is_yuv(format)) layout->yuv = plane_encoding(complete({}, format, extent), format);
    return *layout;
}

std::unique_ptr<FrameSource> raw_source(const std::filesystem::path& name, const RawInput& frames,
                                        const SourceOptions& options) {
    return std::make_unique<RawSource>(name, frames, options);
}

std::unique_ptr<FrameSink> raw_sink(const std::filesystem::path& name, const Staging* staging,
                                    const std::string& pixel_format, Extent extent) {
    return std::make_unique<RawSink>(name, staging, raw_format(pixel_format, extent), extent);
}

}  // namespace frameloom::app
