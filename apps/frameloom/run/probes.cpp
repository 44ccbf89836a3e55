#include "run/probes.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "core/text.hpp"
#include "media/image/image_file.hpp"
#include "run/contact_sheet.hpp"

namespace frameloom::app {
namespace {

const std::string contact_sheet_name = "contact-sheet.png";

std::size_t index_of_pass(const Plan& plan, const std::string& name) {
    if (const PlannedPass* pass = plan.find(name)) return pass - plan.passes.data();
    std::vector<std::string_view> names;
    names.reserve(plan.passes.size());
    for (const PlannedPass& pass : plan.passes) names.push_back(pass.spec.name);
    const std::string hint = did_you_mean(name, names);
    throw Error(ErrorCode::invalid_argument, concat("--dump: there is no pass '", name, "'",
                                                    hint.empty() ? "; 'frameloom plan' lists the passes" : hint));
}

bool can_hold_nan(const PlannedPass& pass) {
    return format_info(pass.shape.format).is_float;
}

void fail_on_nan(PixelView pixels, const std::string& pass, std::uint64_t frame) {
    const std::vector<Texel> texels = decode_texels(pixels);
    for (std::size_t index = 0; index < texels.size(); ++index) {
        for (std::size_t channel = 0; channel < 4; ++channel) {
            const float value = texels[index][channel];
            if (std::isfinite(value)) continue;
            throw Error(ErrorCode::invalid_shader,
                        fmt::format("frame {}: pass '{}' holds {} at texel ({}, {}), in channel {}", frame, pass,
                                    std::isnan(value) ? "a NaN" : "an infinity", index % pixels.extent.width,
                                    index / pixels.extent.width, "rgba"[channel]));
        }
    }
}

// A pass may be called anything, and its file must stay in the folder and apart from the others.
std::string unused_file_name(std::string name, std::set<std::string>& taken) {
    constexpr std::size_t longest = 200;
    constexpr std::string_view reserved = R"(/\:*?"<>|)";
    name.resize(std::min(name.size(), longest));
    for (char& letter : name) {
        if (static_cast<unsigned char>(letter) < ' ' || reserved.find(letter) != std::string_view::npos) letter = '_';
    }
    if (name.starts_with('.')) name.front() = '_';
    std::string file = name + ".png";
    for (int number = 2; !taken.insert(file).second; ++number) file = concat(name, "-", number, ".png");
    return file;
}

}  // namespace

Probes::Probes(const ProbeOptions& options, bool deep)
    : find_nan_(options.find_nan), deep_(deep), folder_(options.dump_folder) {
    for (const auto& [pass, file] : options.dumps) {
        FilePattern names(file);
        if (!is_image_name(names.path())) {
            throw Error(ErrorCode::invalid_argument,
                        concat("--dump cannot write '", file, "': end the name in .png, .jpg, .tif or .exr"));
        }
        auto staging = std::make_unique<Staging>(names.path());
        dumps_.push_back({pass, std::move(names), std::move(staging)});
    }
    if (folder_.empty()) return;
    std::error_code error;
    std::filesystem::create_directories(folder_, error);
    if (error) throw Error(ErrorCode::io, concat("cannot make the folder '", folder_.string(), "': ", error.message()));
    folder_staging_ = std::make_unique<Staging>(folder_ / contact_sheet_name);
}

std::vector<std::string> Probes::taps(const FrameTicket& frame) const {
    const Plan& plan = frame.chain->plan;
    std::set<std::string> names;
    for (const Dump& dump : dumps_) {
        const PlannedPass& pass = plan.passes[index_of_pass(plan, dump.pass)];
        if (dump.wants(frame)) names.insert(pass.spec.name);
    }
    for (const PlannedPass& pass : plan.passes) {
        if ((folder_staging_ && frame.is_last) || (find_nan_ && can_hold_nan(pass))) names.insert(pass.spec.name);
    }
    return {names.begin(), names.end()};
}

void Probes::inspect(const FrameTicket& frame, const HostResults& results) const {
    const auto& [plan, colors] = *frame.chain;
    for (const PlannedPass& pass : plan.passes) {
        const std::string& name = pass.spec.name;
        if (find_nan_ && can_hold_nan(pass)) fail_on_nan(results.taps.at(name), name, frame.moment.index);
    }
    for (const Dump& dump : dumps_) {
        if (!dump.wants(frame)) continue;
        const std::filesystem::path file = dump.names.path(frame.moment.index);
        const ImageOptions options{.color = colors[index_of_pass(plan, dump.pass)], .deep = deep_};
        dump.staging->write(file, encode_image(results.taps.at(dump.pass), file, options));
    }
    if (folder_staging_ && frame.is_last) dump_all(frame, results);
}

void Probes::dump_all(const FrameTicket& frame, const HostResults& results) const {
    const auto& [plan, colors] = *frame.chain;
    const auto write = [&](const std::string& name, PixelView pixels, const ImageOptions& options) {
        folder_staging_->write(folder_ / name, encode_image(pixels, folder_ / name, options));
    };
    ContactSheet sheet;
    std::set<std::string> taken{contact_sheet_name};
    for (std::size_t index = 0; index < plan.passes.size(); ++index) {
        const std::string& name = plan.passes[index].spec.name;
        write(unused_file_name(name, taken), results.taps.at(name), {.color = colors[index], .deep = deep_});
        sheet.add(name, results.taps.at(name), colors[index]);
    }
    write(contact_sheet_name, sheet.draw(), {.color = ColorMode::stored, .keep_alpha = false});
}

void Probes::commit() const {
    for (const Dump& dump : dumps_) dump.staging->commit();
    if (folder_staging_) folder_staging_->commit();
}

}  // namespace frameloom::app
