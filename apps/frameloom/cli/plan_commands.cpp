#include <algorithm>

#include <fmt/format.h>

#include "frameloom/inspect/report.hpp"
#include "frameloom/post/check.hpp"

#include "cli/commands.hpp"
#include "cli/messages.hpp"
#include "cli/parameter_list.hpp"
#include "run/chain_setup.hpp"
#include "run/textures.hpp"

namespace frameloom::app {
namespace {

ChainInputs planning_inputs(const PlanOptions& options, const Recipe& recipe) {
    const Format format = options.format.value_or(video::chain_format(video::SampleType::uint8, recipe.input_color));
    ChainInputs inputs{.input = {options.size.value_or(Extent{1920, 1080}), format}};
    if (options.chain.output_size) inputs.output_size = options.chain.output_size->resolve(inputs.input.extent);
    for (const auto& [name, pixels] : TextureFiles(options.chain.textures).at(0))
        inputs.externals[name] = Shape{pixels->extent, pixels->format};
    return inputs;
}

std::string report(const Plan& plan, const Recipe& recipe, ReportForm form) {
    const ReportOptions options{.title = recipe.name};
    if (form == ReportForm::html) return to_html(plan, options);
    if (form == ReportForm::dot) return to_dot(plan, options);
    if (form == ReportForm::json) return with_parameters(to_json(plan), recipe.parameters);
    return to_text(plan) + (recipe.parameters.empty() ? "" : "\nparameters\n" + list_parameters(recipe.parameters));
}

}  // namespace

void plan_command(const PlanOptions& options) {
    const LoadedChain chain = load_chain(options.chain);
    const ChainInputs inputs = planning_inputs(options, chain.recipe);
    const Plan plan = chain.plan(inputs);
    check_textures_are_read(options.chain.textures, plan);
    const std::string text = report(plan, chain.recipe, options.form);
    print_result(text.ends_with('\n') ? text : text + "\n");
    print_plan_notes(plan, options.chain);
    const Extent result = plan.output().shape.extent;
    if (const Extent wanted = inputs.output_size.value_or(result); wanted != result) {
        print_note(fmt::format("a run then scales the result from {} to {}", to_string(result), to_string(wanted)));
    }
}

void check_command(const PlanOptions& options) {
    const LoadedChain chain = load_chain(options.chain);
    ChainInputs inputs = planning_inputs(options, chain.recipe);
    Plan plan = chain.plan(inputs);
    std::vector<std::string> warnings = check_chain(chain.recipe, plan);
    if (!plan.skipped.empty() && !inputs.output_size) {
        // An upscaler's passes are there only for a larger output.
        const auto doubled = [](std::uint32_t side) { return std::min(2 * side, max_image_side); };
        inputs.output_size = {doubled(inputs.input.extent.width), doubled(inputs.input.extent.height)};
        if (Plan larger = chain.plan(inputs); larger.skipped.size() < plan.skipped.size()) {
            plan = std::move(larger);
            warnings = check_chain(chain.recipe, plan);
        }
    }
    std::ranges::for_each(warnings, print_warning);
    print_plan_notes(plan, options.chain);
    const std::size_t count = plan.passes.size();
    print_result(fmt::format("ok: {} {}\n", count, count == 1 ? "pass" : "passes"));
}

}  // namespace frameloom::app
