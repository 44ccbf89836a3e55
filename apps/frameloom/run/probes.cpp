#include "run/probes.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "frameloom/core/text.hpp"

#include "media/image/image_file.hpp"
#include "run/contact_sheet.hpp"

namespace frameloom::app {
namespace {

const std::string contact_sheet_name = "contact-sheet.png";

// A pass's target, or one of the chain's resources.
struct Probed {
    std::string name;
    Format format;
    Encoding encoding;
    bool is_pass = true;
    bool is_working_image = true;  // Neither a texture, which never changes, nor a buffer, which may hold anything.
};

std::vector<Probed> probed_in(const Plan& plan) {
    std::vector<Probed> all;
    all.reserve(plan.passes.size() + plan.resources.size());
    for (const PlannedPass& pass : plan.passes) all.push_back({pass.spec.name, pass.shape.format, pass.encoding});
    for (const PlannedResource& resource : plan.resources) {
        const ResourceSpec& spec = resource.spec;
        const bool is_working_image = !resource.is_texture && spec.form != ResourceForm::buffer;
        all.push_back({spec.name, resource.as_picture().format, spec.encoding, false, is_working_image});
    }
    return all;
}

const Probed& find_probed(const std::vector<Probed>& all, const std::string& name) {
    if (const auto found = std::ranges::find(all, name, &Probed::name); found != all.end()) return *found;
    std::vector<std::string_view> names(all.size());
    std::ranges::transform(all, names.begin(), &Probed::name);
    const std::string hint = did_you_mean(name, names);
    throw Error(ErrorCode::invalid_argument,
                fmt::format("--dump: there is no {} '{}'{}", name.starts_with('@') ? "resource" : "pass", name,
                            hint.empty() ? "; 'frameloom plan' lists them" : hint));
}

bool can_hold_nan(const Probed& probed) {
    return probed.is_working_image && format_info(probed.format).is_float;
}

bool is_raw_name(const std::filesystem::path& file) {
    return extension_of(file) == ".bin";
}

void fail_on_nan(PixelView pixels, const Probed& probed, std::uint64_t frame) {
    const std::vector<Texel> texels = decode_texels(pixels);
    for (std::size_t index = 0; index < texels.size(); ++index) {
        for (std::size_t channel = 0; channel < 4; ++channel) {
            const float value = texels[index][channel];
            if (std::isfinite(value)) continue;
            throw Error(ErrorCode::invalid_shader,
                        fmt::format("frame {}: {} '{}' holds {} at texel ({}, {}), in channel {}", frame,
                                    probed.is_pass ? "pass" : "resource", probed.name,
                                    std::isnan(value) ? "a NaN" : "an infinity", index % pixels.extent.width,
                                    index / pixels.extent.width, "rgba"[channel]));
        }
    }
}

std::string encode_dump(PixelView pixels, const Encoding& encoding, const std::filesystem::path& file, bool deep) {
    if (is_raw_name(file)) return {reinterpret_cast<const char*>(pixels.bytes.data()), pixels.bytes.size()};
    video::PictureFormat format = image_format(file, {.is_deep = deep}, format_info(pixels.format).channels == 4);
    if (format.alpha == AlphaMode::premultiplied) format.alpha = encoding.alpha;  // EXR shows the very values.
    return encode_image(video::to_picture(pixels, encoding, format), file, {.is_deep = deep});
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
    for (int number = 2; !taken.insert(file).second; ++number) file = fmt::format("{}-{}.png", name, number);
    return file;
}

}  // namespace

Probes::Probes(const ProbeOptions& options, bool deep)
    : find_nan_(options.find_nan), deep_(deep), folder_(options.dump_folder) {
    for (const auto& [pass, file] : options.dumps) {
        FilePattern names(file);
        if (!is_image_name(names.path()) && !is_raw_name(names.path())) {
            throw Error(ErrorCode::invalid_argument,
                        fmt::format("--dump cannot write '{}': end the name in .png, .jpg, .tif, .exr or .bin", file));
        }
        auto staging = std::make_unique<Staging>(names.path());
        dumps_.push_back({pass, std::move(names), std::move(staging)});
    }
    if (folder_.empty()) return;
    std::error_code error;
    std::filesystem::create_directories(folder_, error);
    if (error)
        throw Error(ErrorCode::io, fmt::format("cannot make the folder '{}': {}", folder_.string(), error.message()));
    folder_staging_ = std::make_unique<Staging>(folder_ / contact_sheet_name);
}

std::vector<std::string> Probes::taps(const FrameTicket& frame) const {
    if (is_idle()) return {};
    const std::vector<Probed> all = probed_in(*frame.plan);
    std::set<std::string> names;
    for (const Dump& dump : dumps_) {
        const Probed& probed = find_probed(all, dump.name);
        if (dump.wants(frame)) names.insert(probed.name);
    }
    for (const Probed& probed : all) {
        const bool is_dumped = folder_staging_ && frame.is_last && probed.is_working_image;
        if (is_dumped || (find_nan_ && can_hold_nan(probed))) names.insert(probed.name);
    }
    return {names.begin(), names.end()};
}

void Probes::inspect(const FrameTicket& frame, const video::FrameResults& results) const {
    if (is_idle()) return;
    const std::vector<Probed> all = probed_in(*frame.plan);
    for (const Probed& probed : all) {
        if (find_nan_ && can_hold_nan(probed)) fail_on_nan(results.taps.at(probed.name), probed, frame.moment.index);
    }
    for (const Dump& dump : dumps_) {
        if (!dump.wants(frame)) continue;
        const std::filesystem::path file = dump.names.path(frame.moment.index);
        dump.staging->write(file,
                            encode_dump(results.taps.at(dump.name), find_probed(all, dump.name).encoding, file, deep_));
    }
    if (folder_staging_ && frame.is_last) dump_all(frame, results);
}

void Probes::dump_all(const FrameTicket& frame, const video::FrameResults& results) const {
    const std::vector<std::filesystem::path> files = dump_all_files(*frame.plan);
    ContactSheet sheet(files.size() - 1);
    auto next_file = files.begin();
    for (const Probed& probed : probed_in(*frame.plan)) {
        if (!probed.is_working_image) continue;
        const PixelView pixels = results.taps.at(probed.name);
        const std::filesystem::path& file = *next_file++;
        folder_staging_->write(file, encode_dump(pixels, probed.encoding, file, deep_));
        sheet.add(probed.name, pixels, probed.encoding);
    }
    const std::filesystem::path& file = files.back();
    const Picture picture = video::to_picture(sheet.draw(), {.kind = OutputKind::data}, image_format(file, {}, false));
    folder_staging_->write(file, encode_image(picture, file, {}));
}

std::vector<std::filesystem::path> Probes::dump_all_files(const Plan& plan) const {
    if (!folder_staging_) return {};
    std::vector<std::filesystem::path> files;
    std::set<std::string> taken{contact_sheet_name};
    for (const Probed& probed : probed_in(plan)) {
        if (probed.is_working_image) files.push_back(folder_ / unused_file_name(probed.name, taken));
    }
    files.push_back(folder_ / contact_sheet_name);
    return files;
}

std::vector<const Staging*> Probes::stagings() const {
    std::vector<const Staging*> all{folder_staging_.get()};
    for (const Dump& dump : dumps_) all.push_back(dump.staging.get());
    return all;
}

}  // namespace frameloom::app
