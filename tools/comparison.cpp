#include "comparison.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <sstream>
#include <utility>

#include "frameloom/core/error.hpp"
#include "frameloom/effects/convert.hpp"
#include "frameloom/loaders/mpv.hpp"
#include "frameloom/post/runner.hpp"

namespace frameloom::tools {
namespace {

std::vector<std::filesystem::path> files_of(const Trial& trial, bool with_shader) {
    std::vector<std::filesystem::path> files = trial.before;
    if (with_shader) files.push_back(trial.shader);
    files.insert(files.end(), trial.after.begin(), trial.after.end());
    return files;
}

// Over red, green and blue, clamped to 0..1 as a file would be. A NaN makes it NaN.
double clamped_psnr(const Pixels& picture, const Pixels& reference) {
    const std::vector<Texel> ours = decode_texels(picture);
    const std::vector<Texel> theirs = decode_texels(reference);
    double sum = 0;
    for (std::size_t index = 0; index < theirs.size(); ++index) {
        for (std::size_t channel = 0; channel < 3; ++channel) {
            sum += std::pow(std::clamp(ours.at(index)[channel], 0.0F, 1.0F) - theirs[index][channel], 2);
        }
    }
    return -10 * std::log10(sum / static_cast<double>(3 * theirs.size()));
}

double worst_psnr(const std::vector<Pixels>& frames, const std::vector<Pixels>& reference) {
    double worst = std::numeric_limits<double>::infinity();
    for (std::size_t index = 0; index < reference.size(); ++index) {
        const double psnr = clamped_psnr(frames.at(index), reference[index]);
        if (std::isnan(psnr) || psnr < worst) worst = psnr;
    }
    return worst;
}

double time_of(std::size_t frame) {
    return static_cast<double>(frame) / 24;
}

Values settings_of(const Trial& trial, const Recipe& recipe) {
    Values settings;
    for (const auto& [name, value] : trial.settings)
        settings[name] = parse_setting(recipe, name, to_string(Value(value)));
    return settings;
}

HostInputs host_inputs(const SourcePicture& source, FrameInfo frame) {
    if (!source.is_video) return {.input = source.rgb, .frame = frame};
    frame.planes = source.encoding;
    return {.input = {source.rgb.extent, Format::rgba16f, {}},
            .externals = {{"@luma", source.luma}, {"@chroma", source.chroma}},
            .frame = frame};
}

// libplacebo leaves storage without data as it finds the memory, so the file gets zeros as data. It refuses data of
// the wrong length, which checks Frameloom's layout too.
std::string with_zeroed_storage(const std::filesystem::path& file, const Plan& plan) {
    std::map<std::uint32_t, std::uint64_t> bytes_by_line;
    for (const PlannedResource& resource : plan.resources) {
        const ResourceSpec& spec = resource.spec;
        if (!spec.data && spec.location.file == file.string()) {
            bytes_by_line[spec.location.line] = resource.bytes;
        }
    }
    std::istringstream lines(read_text(file) + "\n\n");
    std::string text;
    std::uint64_t due = 0;
    std::uint32_t number = 0;
    for (std::string line; std::getline(lines, line);) {
        if (bytes_by_line.contains(++number)) due = bytes_by_line[number];
        // It takes the data of "16f" as 32-bit floats.
        if (line.starts_with("//!FORMAT") && line.find("16f") != std::string::npos) due *= 2;
        if (due > 0 && line.find("//!") == std::string::npos) text.append(2 * std::exchange(due, 0), '0') += '\n';
        text += line + '\n';
    }
    return text;
}

// The likeliest first. The even ones suit a chain that halves the output size and then doubles it.
std::vector<Extent> candidate_sizes(Extent input) {
    std::vector<Extent> sizes;
    for (const double multiple : {1.0, 2.0}) {
        for (const double factor : {2.0, 1.0, 3.0, 4.0, 1.5, 0.5}) {
            const auto side = [&](std::uint32_t length) {
                return static_cast<std::uint32_t>(std::ceil(length * factor / multiple) * multiple);
            };
            sizes.push_back({side(input.width), side(input.height)});
        }
    }
    return sizes;
}

// From best to worst for a comparison. Asked for a shift alone, libplacebo filters one axis only bilinearly.
enum class Scaling : std::uint8_t { none, resize, shift };

Scaling scaling_of(const Plan& plan, Extent output_size) {
    for (const PlannedPass& pass : plan.passes) {
        if (!pass.spec.name.starts_with("kernel.")) continue;
        const std::optional<std::size_t> source = pass.inputs.front().pass;
        return source && plan.passes[*source].shape.extent == output_size ? Scaling::shift : Scaling::resize;
    }
    return plan.output().shape.extent == output_size ? Scaling::none : Scaling::resize;
}

}  // namespace

Comparer::Comparer(const vulkan::DeviceOptions& device, std::vector<SourcePicture> frames)
    : frames_(std::move(frames)), device_(vkGetInstanceProcAddr, device), placebo_({.device = device_name()}) {}

Comparison Comparer::compare(const Trial& trial) {
    encoding_ = trial.encoding;
    placebo_.set_encoding(encoding_);
    Comparison result;
    std::vector<Pixels> fragment;
    std::vector<Pixels> compute;
    std::vector<Pixels> last_alone;
    try {
        const Recipe recipe = load_mpv_shaders(files_of(trial, true));
        result = choose_size(recipe, trial);
        const auto run = [&](Stage stage, std::size_t first_frame) {
            return run_ours(recipe, {.stage = stage, .settings = settings_of(trial, recipe)}, result.output_size,
                            first_frame);
        };
        fragment = run(Stage::fragment, 0);
        compute = run(Stage::compute, 0);
        if (frames_.size() > 1) last_alone = run(Stage::fragment, frames_.size() - 1);
        result.ours = fragment.back();
    } catch (const Error& error) {
        result.refusal = error.what();
        return result;
    }
    try {
        const std::vector<Pixels> reference = run_reference(trial, true, result.output_size);
        result.fragment_psnr = worst_psnr(fragment, reference);
        result.compute_psnr = worst_psnr(compute, reference);
        result.psnr_without_shader = worst_psnr(run_reference(trial, false, result.output_size), reference);
        if (!last_alone.empty()) result.psnr_without_history = clamped_psnr(last_alone.back(), reference.back());
        result.reference = reference.back();
    } catch (const Error& error) {
        result.reference_failure = error.what();
    }
    return result;
}

ChainInputs Comparer::inputs_for(Extent output_size) const {
    const SourcePicture& source = frames_.front();
    ChainInputs inputs{.input = {source.rgb.extent, Format::rgba16}, .output_size = output_size, .encoding = encoding_};
    if (source.is_video) {
        inputs.planes = source.encoding;
        inputs.externals["@luma"] = Shape{source.luma.extent, source.luma.format};
        inputs.externals["@chroma"] = Shape{source.chroma.extent, source.chroma.format};
    }
    return inputs;
}

Comparison Comparer::choose_size(const Recipe& recipe, const Trial& trial) const {
    const std::optional<Extent>& asked = trial.output_size;
    std::vector<std::pair<Scaling, Comparison>> options;
    for (const Extent size : asked ? std::vector{*asked} : candidate_sizes(frames_.front().rgb.extent)) {
        const Plan plan = plan_chain(recipe, inputs_for(size), settings_of(trial, recipe));
        const Scaling scaling = scaling_of(plan, size);
        options.emplace_back(scaling, Comparison{size, scaling != Scaling::none, plan.skipped.size()});
    }
    return std::ranges::min(options, {}, [](const auto& it) { return std::pair(it.second.skipped_passes, it.first); })
        .second;
}

std::vector<Pixels> Comparer::run_ours(const Recipe& recipe, const PostOptions& options, Extent output_size,
                                       std::size_t first_frame) {
    std::vector<Pixels> outputs;
    {
        vulkan::Backend backend(device_.handles());
        PostStack stack(backend, effects::from_planes(sequence({recipe, effects::scale({.color = ColorMode::stored})})),
                        options);
        Runner runner(backend, stack);
        for (std::size_t index = first_frame; index < frames_.size(); ++index) {
            outputs.push_back(runner.run(host_inputs(
                frames_[index],
                {.index = index, .time = time_of(index), .output_size = output_size, .encoding = encoding_})));
        }
    }
    if (const auto findings = device_.take_findings(); !findings.empty())
        throw Error(ErrorCode::vulkan, findings.front());
    return outputs;
}

std::vector<Pixels> Comparer::run_reference(const Trial& trial, bool with_shader, Extent output_size) {
    const Recipe recipe = load_mpv_shaders(files_of(trial, true));
    const Plan plan = plan_chain(recipe, inputs_for(output_size), settings_of(trial, recipe));
    std::vector<std::string> texts;
    for (const std::filesystem::path& file : files_of(trial, with_shader))
        texts.push_back(with_zeroed_storage(file, plan));
    placebo_.load_texts(texts);
    if (with_shader) uploads_planes_ = frames_.front().is_video || placebo_.wants_planes();
    for (const auto& [name, value] : trial.settings) placebo_.set_parameter(name, value);
    std::vector<Pixels> outputs;
    for (const SourcePicture& frame : frames_) {
        if (uploads_planes_) {
            placebo_.upload(frame.luma, frame.chroma, frame.encoding);
        } else {
            placebo_.upload(frame.rgb);
        }
        placebo_.set_parameter("PTS", time_of(outputs.size()));
        placebo_.render(output_size);
        outputs.push_back(placebo_.download());
    }
    return outputs;
}

}  // namespace frameloom::tools
