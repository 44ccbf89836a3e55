#include "run/chain_setup.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "frameloom/effects/convert.hpp"
#include "frameloom/loaders/load.hpp"

#include "cli/messages.hpp"
#include "media/color.hpp"
#include "media/image/image_file.hpp"

namespace frameloom::app {

LoadedChain load_chain(const ChainOptions& options) {
    const LoadOptions loading{.read_image = [](const std::filesystem::path& file) { return read_image(file).pixels; }};
    LoadedChain chain{effects::from_planes(load_chains(options.chains, loading))};
    for (const auto& [name, text] : options.settings) chain.settings[name] = parse_setting(chain.recipe, name, text);
    return chain;
}

void note_skipped_passes(const Plan& plan, const ChainOptions& options) {
    if (plan.skipped.empty()) return;
    const SkippedPass& first = plan.skipped.front();
    const std::string passes = plan.skipped.size() == 1
                                   ? fmt::format("the pass '{}'", first.name)
                                   : fmt::format("{} passes, the first being '{}'", plan.skipped.size(), first.name);
    const auto mentions_option = [](const SkippedPass& pass) {
        return pass.reason.find("--output-size") != std::string::npos;
    };
    const bool by_size = std::ranges::any_of(plan.skipped, mentions_option);
    print_note(fmt::format("skipped {}: {}. {}'frameloom plan' lists each with its reason.", passes, first.reason,
                           by_size && !options.output_size ? "Most upscalers need a larger --output-size. " : ""));
}

std::vector<ColorMode> pass_colors(const Recipe& recipe, const Plan& plan) {
    // The mode changes at the conversions between chains. Data is not converted, so the last chain's passes are told
    // by their owner.
    const std::string& last_chain = plan.output().spec.owner;
    std::vector<ColorMode> colors;
    ColorMode color = recipe.input_color;
    for (const PlannedPass& pass : plan.passes) {
        const auto* program = std::get_if<FragmentProgram>(&pass.spec.program);
        if (program != nullptr && program->code.file == "effects/convert/copy.frag") {
            color = pass.spec.name.starts_with("to_linear") ? ColorMode::linear : ColorMode::stored;
        }
        colors.push_back(pass.spec.owner == last_chain ? result_color(recipe) : color);
    }
    return colors;
}

}  // namespace frameloom::app
