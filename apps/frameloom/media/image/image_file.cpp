#include "media/image/image_file.hpp"

#include <algorithm>

extern "C" {
#include <libavutil/cpu.h>
#include <libavutil/opt.h>
}

#include <fmt/format.h>

#include "frameloom/core/error.hpp"

#include "media/file_names.hpp"
#include "media/image/exr_check.hpp"
#include "media/image/png_key.hpp"
#include "media/image/tiff_tags.hpp"
#include "media/input_file.hpp"
#include "media/orientation.hpp"

namespace frameloom::app {
namespace {

constexpr double default_jpeg_quality = 2;

AVCodecID image_codec(const std::filesystem::path& name) {
    const std::string extension = extension_of(name);
    if (extension == ".png") return AV_CODEC_ID_PNG;
    if (extension == ".jpg" || extension == ".jpeg") return AV_CODEC_ID_MJPEG;
    if (extension == ".tif" || extension == ".tiff") return AV_CODEC_ID_TIFF;
    return extension == ".exr" ? AV_CODEC_ID_EXR : AV_CODEC_ID_NONE;
}

AVPixelFormat image_pixel_format(AVCodecID codec, bool deep, bool alpha) {
    if (codec == AV_CODEC_ID_MJPEG) return AV_PIX_FMT_YUVJ444P;
    if (codec == AV_CODEC_ID_EXR) return alpha ? AV_PIX_FMT_GBRAPF32 : AV_PIX_FMT_GBRPF32;
    if (!deep) return alpha ? AV_PIX_FMT_RGBA : AV_PIX_FMT_RGB24;
    if (codec == AV_CODEC_ID_PNG) return alpha ? AV_PIX_FMT_RGBA64BE : AV_PIX_FMT_RGB48BE;
    return alpha ? AV_PIX_FMT_RGBA64LE : AV_PIX_FMT_RGB48LE;
}

AvCodec open_image_encoder(AVCodecID codec, const AVFrame& frame, std::string_view failure) {
    AvCodec encoder(allocated(avcodec_alloc_context3(avcodec_find_encoder(codec))));
    encoder->width = frame.width;
    encoder->height = frame.height;
    encoder->pix_fmt = static_cast<AVPixelFormat>(frame.format);
    encoder->time_base = {1, 1};
    encoder->sample_aspect_ratio = {1, 1};
    if (codec == AV_CODEC_ID_MJPEG) {
        encoder->flags |= AV_CODEC_FLAG_QSCALE;
        encoder->qmin = 1;
    }
    if (codec == AV_CODEC_ID_PNG) {
        encoder->compression_level = 3;
        av_opt_set(encoder->priv_data, "pred", "paeth", 0);
    }
    if (codec == AV_CODEC_ID_EXR) av_opt_set(encoder->priv_data, "compression", "zip1", 0);
    check(avcodec_open2(encoder.get(), nullptr, nullptr), failure);
    return encoder;
}

AvFrame decode_image(const InputFile& file, const AVPacket& packet) {
    const AvCodec decoder = open_decoder(*file.format().streams[0], file.failure());
    // Told to be strict, the TIFF decoder refuses every tag that it does not know.
    const bool is_tiff = decoder->codec_id == AV_CODEC_ID_TIFF;
    if (!is_tiff) decoder->err_recognition |= AV_EF_EXPLODE | AV_EF_CRCCHECK;
    AvFrame frame = make_frame();
    int status = avcodec_send_packet(decoder.get(), &packet);
    if (status >= 0) status = avcodec_receive_frame(decoder.get(), frame.get());
    const std::string complaint = take_complaint();
    const bool is_unsupported = complaint.find("not supported") != std::string::npos || complaint.ends_with(" channel");
    if (status == AVERROR_PATCHWELCOME || (status < 0 && is_unsupported)) {
        throw Error(ErrorCode::unsupported,
                    fmt::format("{}: FFmpeg cannot decode its kind ({})", file.failure(), complaint));
    }
    const bool only_logs_damage = is_tiff || decoder->codec_id == AV_CODEC_ID_EXR;
    if (status < 0 || complaint.starts_with("EOI missing") || (only_logs_damage && !complaint.empty())) {
        file.fail_damaged(complaint);
    }
    return frame;
}

std::string_view bytes_of(const AVPacket& packet) {
    return {reinterpret_cast<const char*>(packet.data), static_cast<std::size_t>(packet.size)};
}

Picture read_png(const InputFile& file, AVPacket& packet) {
    const std::optional<std::uint8_t> key = take_shallow_grey_key(packet);
    const Picture picture = picture_of(decode_image(file, packet), YuvOn::cpu);
    return key ? with_grey_key(picture, *key) : picture;
}

Picture read_tiff(const InputFile& file, const AVPacket& packet) {
    const TiffTags tags = read_tiff_tags(bytes_of(packet));
    const auto refusal = [&](const char* why) { return Error(ErrorCode::unsupported, file.failure() + why); };
    if (tags.is_tiled) throw refusal(": tiled TIFF is not supported; save it in strips, or as PNG");
    if (!tags.is_unsigned) throw refusal(": TIFF of floats or signed values is not supported; save it as EXR");
    Picture picture = picture_of(decode_image(file, packet), YuvOn::cpu);
    picture.orientation = tags.orientation;
    return picture;
}

}  // namespace

Picture read_image(InputFile& file) {
    if (!file.is_image()) throw Error(ErrorCode::io, file.failure() + ": it is not an image");
    const AvPacket packet = file.read_whole();
    const AVCodecID codec = file.format().streams[0]->codecpar->codec_id;
    if (codec == AV_CODEC_ID_PNG) return read_png(file, *packet);
    if (codec == AV_CODEC_ID_TIFF) return read_tiff(file, *packet);
    if (codec == AV_CODEC_ID_EXR && !is_whole_exr(bytes_of(*packet))) file.fail_damaged("blocks are missing");
    AvFrame frame = decode_image(file, *packet);
    const AVFrameSideData* turn = av_frame_get_side_data(frame.get(), AV_FRAME_DATA_DISPLAYMATRIX);
    const Orientation orientation = orientation_of(turn != nullptr ? turn->data : nullptr);
    Picture picture = picture_of(std::move(frame), YuvOn::cpu);
    picture.orientation = orientation;
    if (codec == AV_CODEC_ID_EXR) picture.format.alpha = AlphaMode::premultiplied;
    return picture;
}

Picture read_image(const std::filesystem::path& path) {
    InputFile file(path);
    return read_image(file);
}

bool is_image_name(const std::filesystem::path& path) {
    return image_codec(path) != AV_CODEC_ID_NONE;
}

video::PictureFormat image_format(const std::filesystem::path& name, const ImageOptions& options, bool has_alpha) {
    video::PictureFormat format =
        format_to_encode(image_pixel_format(image_codec(name), options.deep, has_alpha), {}, YuvOn::cpu);
    if (image_codec(name) == AV_CODEC_ID_EXR) format.alpha = AlphaMode::premultiplied;
    return format;
}

std::string encode_image(const Picture& picture, const std::filesystem::path& name, const ImageOptions& options) {
    const std::string failure = fmt::format("cannot write '{}'", name.string());
    const AVCodecID codec = image_codec(name);
    const AvFrame frame = frame_of(picture, image_pixel_format(codec, options.deep, picture.format.has_alpha()));
    frame->quality = static_cast<int>(FF_QP2LAMBDA * std::max(options.quality.value_or(default_jpeg_quality), 1.0));

    const AvCodec encoder = open_image_encoder(codec, *frame, failure);
    const AvPacket packet = make_packet();
    check(avcodec_send_frame(encoder.get(), frame.get()), failure);
    check(avcodec_send_frame(encoder.get(), nullptr), failure);
    check(avcodec_receive_packet(encoder.get(), packet.get()), failure);
    return {packet->data, packet->data + packet->size};
}

std::size_t threads_for_images(const Picture& picture) {
    // An image under way is there about three times: as pixels, as its file, and inside the codec.
    constexpr std::size_t most_bytes = (std::size_t{4} << 30) / 3;
    std::size_t bytes = 1;
    for (const video::Plane& plane : picture.planes) bytes += std::abs(plane.stride) * picture.extent.height;
    return std::clamp<std::size_t>(most_bytes / bytes, 1, av_cpu_count());
}

}  // namespace frameloom::app
