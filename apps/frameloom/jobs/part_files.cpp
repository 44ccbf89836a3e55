#include "jobs/part_files.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "media/seeking/packet_scan.hpp"

namespace frameloom::app {
namespace {

[[noreturn]] void refuse_parts(const std::string& why) {
    throw Error(ErrorCode::invalid_argument, "cannot join: " + why);
}

PartFile read_heading(const std::string& name) {
    InputFile file = open_part(name);
    PartFile part{name, read_label(file, name), AvParameters(allocated(avcodec_parameters_alloc()))};
    AVStream& stream = *file.format().streams[0];
    check(avcodec_parameters_copy(part.picture.get(), stream.codecpar), file.failure());
    part.picture->sample_aspect_ratio = av_guess_sample_aspect_ratio(&file.format(), &stream, nullptr);
    return part;
}

const char* difference_between(const PartLabel& a, const PartLabel& b) {
    if (a.job.input != b.job.input) return "inputs";
    if (a.job.chain != b.job.chain) return "chains";
    if (a.part.count != b.part.count) return "numbers of parts";
    if (a.job_start != b.job_start || a.job_end != b.job_end) return "ranges";
    return a.job.options != b.job.options || a.conceals_damage != b.conceals_damage ? "options" : nullptr;
}

bool is_encoded_alike(const AVCodecParameters& a, const AVCodecParameters& b) {
    return a.codec_id == b.codec_id && a.width == b.width && a.height == b.height && a.format == b.format &&
           std::ranges::equal(std::span(a.extradata, a.extradata_size), std::span(b.extradata, b.extradata_size));
}

void check_one_job(const std::vector<PartFile>& parts) {
    const PartFile& first = parts.front();
    for (const PartFile& part : parts) {
        if (const char* what = difference_between(first.label, part.label)) {
            refuse_parts(
                fmt::format("'{}' and '{}' are of different jobs: their {} differ", first.name, part.name, what));
        }
        if (is_encoded_alike(*first.picture, *part.picture)) continue;
        refuse_parts(fmt::format(
            "'{}' and '{}' are encoded differently; make all parts with one container and one version of FFmpeg",
            first.name, part.name));
    }
}

void check_each_once(const std::vector<PartFile>& parts) {
    const std::uint64_t count = parts.front().label.part.count;
    std::vector<std::string> missing;
    const auto add_missing = [&](std::uint64_t after, std::uint64_t before) {
        if (before == after + 2) missing.push_back(fmt::format("{}/{}", after + 1, count));
        if (before > after + 2) missing.push_back(fmt::format("{}/{} to {}/{}", after + 1, count, before - 1, count));
    };
    const PartFile* last = nullptr;
    for (const PartFile& part : parts) {
        const std::uint64_t number = part.label.part.number;
        if (last != nullptr && last->label.part.number == number) {
            refuse_parts(fmt::format("part {}/{} is repeated, as '{}' and '{}'", number, count, last->name, part.name));
        }
        add_missing(last != nullptr ? last->label.part.number : 0, number);
        last = &part;
    }
    add_missing(parts.back().label.part.number, count + 1);
    if (!missing.empty()) refuse_parts(fmt::format("part {} is missing", fmt::join(missing, ", ")));
}

void read_order(PartFile& part) {
    const std::uint64_t frames = part.label.end() - part.label.start();
    if (frames == 0) return;
    InputFile file = open_part(part.name);
    std::vector<std::int64_t> times;
    for (const AvPacket packet = make_packet(); read_packet_of(0, file, *packet);) {
        times.push_back(packet->pts != AV_NOPTS_VALUE ? packet->pts : packet->dts);
    }
    if (times.size() != frames) {
        refuse_parts(fmt::format("'{}' has {} frames of its {}; finish part {}/{}, or make it again", part.name,
                                 times.size(), frames, part.label.part.number, part.label.part.count));
    }
    std::vector<std::size_t> packets(frames);
    std::iota(packets.begin(), packets.end(), 0);
    std::ranges::stable_sort(packets, {}, [&](std::size_t packet) { return times[packet]; });
    part.order.resize(frames);
    for (std::size_t frame = 0; frame < frames; ++frame) part.order[packets[frame]] = frame;
}

}  // namespace

std::vector<PartFile> read_parts(const std::vector<std::string>& names) {
    std::vector<PartFile> parts(names.size());
    std::ranges::transform(names, parts.begin(), read_heading);
    check_one_job(parts);
    std::ranges::stable_sort(parts, {}, [](const PartFile& part) { return part.label.part.number; });
    check_each_once(parts);
    std::ranges::for_each(parts, read_order);
    return parts;
}

InputFile open_part(const std::string& name) {
    std::error_code unknown;
    if (name == "-" || std::filesystem::is_other(name, unknown)) refuse_parts("'" + name + "' is a pipe; name a file");
    InputFile file(name);
    file.probe_streams();
    if (file.format().nb_streams == 0) file.fail_damaged("it holds no picture");
    return file;
}

}  // namespace frameloom::app
