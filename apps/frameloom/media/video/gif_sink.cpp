#include "media/video/gif_sink.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

extern "C" {
#include <libavutil/opt.h>
}

#include <fmt/format.h>

#include "cli/messages.hpp"
#include "media/video/palette.hpp"
#include "media/video/video_encoder.hpp"
#include "media/video/video_file.hpp"

namespace frameloom::app {
namespace {

// A palette needs all its frames first. So a long clip is cut into stretches of this many bytes, each with its own.
constexpr std::size_t stretch_bytes = std::size_t{128} << 20;

// In hundredths of a second. Browsers show a frame with a shorter delay for a tenth.
constexpr std::int64_t shortest_delay = 2;

constexpr std::size_t palette_entries = 256;

// Floyd and Steinberg's error diffusion, a row at a time.
class ErrorDiffusion {
public:
    explicit ErrorDiffusion(std::size_t width) : this_row_(width + 2), next_row_(width + 2) {}

    std::uint8_t index_of(Rgba pixel, std::size_t x, NearestColor& palette) {
        for (std::size_t part = 0; part < 3; ++part)
            pixel[part] = std::clamp(pixel[part] + this_row_[x + 1][part] / 16, 0, 255);
        const std::uint8_t index = palette.index_of(pixel);
        for (std::size_t part = 0; part < 3; ++part) {
            const int error = pixel[part] - palette.colors()[index][part];
            this_row_[x + 2][part] += 7 * error;
            next_row_[x][part] += 3 * error;
            next_row_[x + 1][part] += 5 * error;
            next_row_[x + 2][part] += error;
        }
        return index;
    }

    void end_row() {
        std::swap(this_row_, next_row_);
        std::ranges::fill(next_row_, std::array<int, 3>{});
    }

private:
    std::vector<std::array<int, 3>> this_row_;  // in sixteenths
    std::vector<std::array<int, 3>> next_row_;
};

// FFmpeg leaves an opaque frame on the canvas, where it would show through the holes of the next.
void clear_after_showing(AVPacket& packet) {
    constexpr std::size_t file_header = 13 + 3 * palette_entries;
    constexpr std::uint8_t restore_background_with_transparency = 2 << 2 | 1;
    const std::string_view bytes(reinterpret_cast<const char*>(packet.data), packet.size);
    const std::size_t control = bytes.find("\x21\xF9\x04", bytes.starts_with("GIF") ? file_header : 0);
    if (control == std::string_view::npos || av_packet_make_writable(&packet) < 0) return;
    packet.data[control + 3] = restore_background_with_transparency;
    packet.data[control + 6] = 0;
}

class GifSink final : public FrameSink {
public:
    GifSink(const std::filesystem::path& name, const Staging* staging, const VideoFormat& format,
            const SourceInfo& source)
        : format_(format),
          source_time_base_(source.time_base),
          encoder_(open_video_encoder(format, failure_to_write(name))),
          file_(name, staging, *format.container, *parameters_of(*encoder_), format.time_base, source) {
        // GIF counts the repeats, and has no count at all for none.
        file_.muxer().set_option("loop", std::to_string(format.plays == 1 ? -1 : std::max(format.plays - 1, 0)));
    }

    [[nodiscard]] std::optional<Extent> fixed_size() const override { return format_.extent; }

    [[nodiscard]] video::FrameRequest request(bool /*has_alpha*/) const override {
        return {.output = video::interleaved_format("rgba")};
    }

    void write(const Picture& result, const Moment& moment) override {
        if (!last_time_) file_.begin(moment);
        end_ = moment.timestamp + moment.duration;
        const std::int64_t time = in_hundredths(moment.timestamp - file_.start());
        if (last_time_ && time < *last_time_ + shortest_delay) {
            ++dropped_;
            return;
        }
        last_time_ = time;
        const auto [width, height] = result.extent;
        if (pictures_.size() * width * height * sizeof(Rgba) >= stretch_bytes) encode_stretch(false);
        RgbaPixels& pixels = pictures_.emplace_back(std::size_t{width} * height);
        for (std::ptrdiff_t y = 0; y < height; ++y) {
            std::memcpy(&pixels[y * width], result.planes[0].data + y * result.planes[0].stride, width * sizeof(Rgba));
        }
        times_.push_back(time);
    }

    void finish(bool input_ended) override {
        const std::int64_t end = in_hundredths(end_ - file_.start());
        if (times_.size() > 1 && end - times_.back() < shortest_delay) {
            pictures_.pop_back();
            times_.pop_back();
            ++dropped_;
        }
        const std::int64_t last_delay = std::clamp<std::int64_t>(end - times_.back(), shortest_delay, 0xFFFF);
        file_.muxer().set_option("final_delay", std::to_string(last_delay));
        encode_stretch(true);
        encode_frame(nullptr);
        file_.finish(end_, input_ended);
        if (dropped_ > 0) print_note(fmt::format("dropped {} frames, since GIF shows at most 50 a second", dropped_));
    }

private:
    [[nodiscard]] std::int64_t in_hundredths(std::int64_t time) const {
        return av_rescale_q(time, source_time_base_, format_.time_base);
    }

    // FFmpeg takes the transparent entry from the first palette, so it is settled before that.
    void plan_transparency(bool is_whole_clip) {
        const auto has_holes = [](const RgbaPixels& picture) { return std::ranges::any_of(picture, is_clear); };
        has_holes_ = is_whole_clip ? std::ranges::any_of(pictures_, has_holes) : format_.has_alpha;
        // Without holes it still marks what has not changed, unless it is needed for a colour.
        const bool is_spare = !is_whole_clip || !frames_fit(palette_entries) || frames_fit(palette_entries - 1);
        first_color_ = has_holes_ || is_spare ? 1 : 0;
    }

    [[nodiscard]] bool frames_fit(std::size_t colors) const {
        return std::ranges::all_of(pictures_, [&](const RgbaPixels& picture) {
            return own_colors({&picture, 1}, colors).has_value();
        });
    }

    void encode_stretch(bool is_last) {
        const bool is_first = !std::exchange(has_begun_, true);
        if (is_first) plan_transparency(is_last);
        const std::size_t room = palette_entries - first_color_;
        std::optional<RgbaPixels> shared = own_colors(pictures_, room);
        if (!shared && !frames_fit(room)) shared = best_colors(pictures_, room);
        // FFmpeg finds what has changed by comparing indices, whatever palette they belong to.
        if (has_holes_ || !shared || !is_first) av_opt_set(encoder_.get(), "gifflags", "0", AV_OPT_SEARCH_CHILDREN);
        NearestColor palette(shared.value_or(RgbaPixels{}));
        for (std::size_t index = 0; index < pictures_.size(); ++index) {
            if (!shared) palette = NearestColor(own_colors({&pictures_[index], 1}, room).value_or(RgbaPixels{}));
            const AvFrame frame = indexed_frame(pictures_[index], palette);
            frame->pts = times_[index] + in_hundredths(file_.start());
            encode_frame(frame.get());
        }
        pictures_.clear();
        times_.clear();
    }

    [[nodiscard]] AvFrame indexed_frame(const RgbaPixels& pixels, NearestColor& palette) const {
        AvFrame frame = describe_frame(format_.extent, AV_PIX_FMT_PAL8);
        check(av_frame_get_buffer(frame.get(), 0), "cannot make a GIF frame");
        std::array<std::uint32_t, palette_entries> entries{};
        std::fill(entries.begin() + first_color_, entries.end(), 0xFF00'0000);
        std::ranges::transform(palette.colors(), entries.begin() + first_color_, [](const Rgba& color) {
            return 0xFF00'0000 | color[0] << 16 | color[1] << 8 | color[2];
        });
        std::memcpy(frame->data[1], entries.data(), sizeof entries);
        const std::size_t width = format_.extent.width;
        const bool dithers = format_.options.dither == Dither::on;
        ErrorDiffusion diffusion(width);
        for (std::size_t y = 0; y < format_.extent.height; ++y, diffusion.end_row()) {
            std::uint8_t* row = frame->data[0] + y * frame->linesize[0];
            for (std::size_t x = 0; x < width; ++x) {
                const Rgba& pixel = pixels[y * width + x];
                row[x] = is_clear(pixel) ? 0
                                         : first_color_ + (dithers ? diffusion.index_of(pixel, x, palette)
                                                                   : palette.index_of(pixel));
            }
        }
        return frame;
    }

    void encode_frame(const AVFrame* frame) {
        encode(*encoder_, frame, file_.muxer().failure(), [&](AVPacket& packet) {
            if (has_holes_) clear_after_showing(packet);
            file_.write(packet);
        });
    }

    VideoFormat format_;
    AVRational source_time_base_;
    AvCodec encoder_;
    VideoFile file_;
    std::vector<RgbaPixels> pictures_;
    std::vector<std::int64_t> times_;  // Theirs, in hundredths of a second from the first frame.
    std::optional<std::int64_t> last_time_;
    std::int64_t end_ = 0;  // In the source's time base.
    std::uint64_t dropped_ = 0;
    bool has_begun_ = false;
    bool has_holes_ = false;
    std::uint8_t first_color_ = 0;  // 1 where entry 0 is transparent.
};

}  // namespace

std::unique_ptr<FrameSink> gif_sink(const std::filesystem::path& name, const Staging* staging,
                                    const VideoFormat& format, const SourceInfo& source) {
    return std::make_unique<GifSink>(name, staging, format, source);
}

}  // namespace frameloom::app
