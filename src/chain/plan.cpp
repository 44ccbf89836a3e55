#include "frameloom/chain/plan.hpp"

#include <algorithm>

#include "chain/references.hpp"
#include "chain/refusals.hpp"
#include "chain/settings.hpp"
#include "chain/shapes.hpp"
#include "chain/targets.hpp"

namespace frameloom {
namespace {

Chain make_chain(const Recipe& recipe, const ChainInputs& inputs, const Values& settings) {
    if (!recipe.make) throw Error(ErrorCode::invalid_argument, "the recipe has no function that makes its passes");
    Chain chain = recipe.make(inputs, structural_values(recipe, settings));
    if (chain.passes.empty()) throw Error(ErrorCode::invalid_chain, "a chain needs at least one pass");
    check_pass_count(chain.passes.size());
    return chain;
}

Plan link_passes(Chain chain, const ChainInputs& inputs) {
    std::vector<std::vector<PlannedInput>> reads = resolve_references(chain, inputs);
    Plan plan{.input = inputs.input, .textures = std::move(chain.textures), .skipped = std::move(chain.skipped)};
    plan.passes.reserve(reads.size());
    for (std::size_t index = 0; index < reads.size(); ++index) {
        plan.passes.push_back({.spec = std::move(chain.passes[index]), .inputs = std::move(reads[index])});
    }
    return plan;
}

void resolve_shapes(Plan& plan, ShapeTable& shapes) {
    for (const auto& [name, pixels] : plan.textures) shapes.add_texture(name, pixels.get());
    for (const PlannedPass& pass : plan.passes) shapes.add_pass(pass.spec, pass.inputs.front().from);
    for (PlannedPass& pass : plan.passes) pass.shape = shapes.shape_of(pass.spec.name);
}

std::vector<const PlannedPass*> passes_with(const Plan& plan, bool PassSpec::*flag) {
    std::vector<const PlannedPass*> found;
    for (const PlannedPass& pass : plan.passes) {
        if (pass.spec.*flag) found.push_back(&pass);
    }
    return found;
}

}  // namespace

Plan plan_chain(const Recipe& recipe, const ChainInputs& inputs, const Values& settings) {
    ShapeTable shapes(inputs);  // First, so that no recipe sees an input that is empty or too large.
    Plan plan = link_passes(make_chain(recipe, inputs, settings), inputs);
    resolve_shapes(plan, shapes);
    update_values(plan, recipe, settings);
    find_last_consumers(plan);
    pack_slots(plan);
    place_targets(plan);
    return plan;
}

const PlannedPass* Plan::find(std::string_view name) const {
    const auto found = std::ranges::find_if(passes, [name](const PlannedPass& pass) { return pass.spec.name == name; });
    return found == passes.end() ? nullptr : &*found;
}

std::vector<const PlannedPass*> Plan::passes_on(std::size_t slot) const {
    if (slot >= slots.size()) {
        throw Error(ErrorCode::invalid_argument, concat("there is no slot ", slot, "; the plan has ", slots.size()));
    }
    std::vector<const PlannedPass*> found;
    for (const std::size_t index : slots[slot].passes) found.push_back(&passes[index]);
    return found;
}

std::vector<const PlannedPass*> Plan::persistent_passes() const {
    return passes_with(*this, &PassSpec::persistent);
}

std::vector<const PlannedPass*> Plan::history_passes() const {
    return passes_with(*this, &PassSpec::frame_history);
}

}  // namespace frameloom
