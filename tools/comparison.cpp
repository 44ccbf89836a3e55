#include "comparison.hpp"

#include <algorithm>
#include <cmath>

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

Comparer::Comparer(const vulkan::DeviceOptions& device, SourcePicture source)
    : source_(std::move(source)), device_(vkGetInstanceProcAddr, device), placebo_({.device = device_name()}) {}

Comparison Comparer::compare(const Trial& trial) {
    Comparison result;
    Pixels compute;
    try {
        const Recipe recipe = load_mpv_shaders(files_of(trial, true));
        result = choose_size(recipe, trial.output_size);
        result.ours = run_ours(recipe, result.output_size, Stage::fragment);
        compute = run_ours(recipe, result.output_size, Stage::compute);
    } catch (const Error& error) {
        result.refusal = error.what();
        return result;
    }
    try {
        const auto [reference, without_shader] = run_reference(trial, result.output_size);
        result.fragment_psnr = clamped_psnr(result.ours, reference);
        result.compute_psnr = clamped_psnr(compute, reference);
        result.psnr_without_shader = clamped_psnr(without_shader, reference);
        result.reference = reference;
    } catch (const Error& error) {
        result.reference_failure = error.what();
    }
    return result;
}

ChainInputs Comparer::inputs_for(Extent output_size) const {
    ChainInputs inputs{.input = {source_.rgb.extent, Format::rgba16}, .output_size = output_size};
    if (source_.is_video) {
        inputs.planes = source_.encoding;
        inputs.externals["@luma"] = Shape{source_.luma.extent, source_.luma.format};
        inputs.externals["@chroma"] = Shape{source_.chroma.extent, source_.chroma.format};
    }
    return inputs;
}

Comparison Comparer::choose_size(const Recipe& recipe, std::optional<Extent> asked) const {
    std::vector<std::pair<Scaling, Comparison>> options;
    for (const Extent size : asked ? std::vector{*asked} : candidate_sizes(source_.rgb.extent)) {
        const Plan plan = plan_chain(recipe, inputs_for(size));
        const Scaling scaling = scaling_of(plan, size);
        options.emplace_back(scaling, Comparison{size, scaling != Scaling::none, plan.skipped.size()});
    }
    return std::ranges::min(options, {}, [](const auto& it) { return std::pair(it.second.skipped_passes, it.first); })
        .second;
}

Pixels Comparer::run_ours(const Recipe& recipe, Extent output_size, Stage stage) {
    HostInputs inputs{.input = source_.rgb, .frame = {.output_size = output_size}};
    if (source_.is_video) {
        inputs.input = {source_.rgb.extent, Format::rgba16f, {}};
        inputs.externals = {{"@luma", source_.luma}, {"@chroma", source_.chroma}};
        inputs.frame.planes = source_.encoding;
    }
    Pixels output;
    {
        vulkan::Backend backend(device_.handles());
        PostStack stack(backend, effects::from_planes(sequence({recipe, effects::scale({.color = ColorMode::stored})})),
                        {.stage = stage});
        output = Runner(backend, stack).run(inputs);
    }
    if (const auto findings = device_.take_findings(); !findings.empty())
        throw Error(ErrorCode::vulkan, findings.front());
    return output;
}

// With the shader, and without it.
std::pair<Pixels, Pixels> Comparer::run_reference(const Trial& trial, Extent output_size) {
    placebo_.load(files_of(trial, true));
    if (source_.is_video || placebo_.wants_planes()) {
        placebo_.upload(source_.luma, source_.chroma, source_.encoding);
    } else {
        placebo_.upload(source_.rgb);
    }
    placebo_.render(output_size);
    Pixels reference = placebo_.download();
    placebo_.load(files_of(trial, false));
    placebo_.render(output_size);
    return {std::move(reference), placebo_.download()};
}

}  // namespace frameloom::tools
