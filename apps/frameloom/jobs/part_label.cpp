#include "jobs/part_label.hpp"

#include <fstream>
#include <sstream>

#include <fmt/format.h>

namespace frameloom::app {
namespace {

constexpr std::string_view label_mark = "frameloom-part";
constexpr int label_version = 1;

std::string label_text(const AVFormatContext& file, const std::filesystem::path& path) {
    const AVDictionaryEntry* tag = av_dict_get(file.metadata, "comment", nullptr, 0);
    if (tag == nullptr && file.nb_programs > 0)
        tag = av_dict_get(file.programs[0]->metadata, "service_name", nullptr, 0);
    std::string text = tag != nullptr ? tag->value : "";
    if (tag == nullptr) std::getline(std::ifstream(label_file_of(path)), text);
    return text;
}

bool is_consistent(const PartLabel& label) {
    constexpr std::uint64_t most = 2'000'000'000;
    return label.part.number >= 1 && label.part.number <= label.part.count && label.part.count <= most &&
           label.job_start < label.job_end && label.job_end <= most && label.frame_rate.num > 0 &&
           label.frame_rate.den > 0;
}

}  // namespace

std::string to_string(const PartLabel& label) {
    return fmt::format("{} {} {}/{} {}:{} {:d} {:d} {:d} {}/{} {} {} {}", label_mark, label_version, label.part.number,
                       label.part.count, label.job_start, label.job_end, label.reaches_input_end, label.needs_input,
                       label.conceals_damage, label.frame_rate.num, label.frame_rate.den, label.job.input,
                       label.job.chain, label.job.options);
}

std::filesystem::path label_file_of(const std::filesystem::path& part) {
    return part.string() + ".label";
}

PartLabel read_label(const InputFile& file, const std::filesystem::path& path) {
    std::istringstream text(label_text(file.format(), path));
    std::string mark;
    int version = 0;
    text >> mark >> version;
    if (mark == label_mark && version > label_version) {
        throw Error(ErrorCode::unsupported,
                    fmt::format("'{}' was made by a later release of Frameloom; join it with that", path.string()));
    }
    PartLabel label;
    char between = 0;
    text >> label.part.number >> between >> label.part.count >> label.job_start >> between >> label.job_end >>
        label.reaches_input_end >> label.needs_input >> label.conceals_damage >> label.frame_rate.num >> between >>
        label.frame_rate.den >> label.job.input >> label.job.chain >> label.job.options;
    if (mark == label_mark && text && is_consistent(label)) return label;
    const char* hint = file.is_image() ? "the parts of a sequence need no joining"
                                       : "make it with 'frameloom run --part K/N', and keep a y4m's .label beside it";
    throw Error(ErrorCode::invalid_argument, fmt::format("'{}' is not a part of a video; {}", path.string(), hint));
}

}  // namespace frameloom::app
