#include "frameloom/chain/plan.hpp"

#include <algorithm>

#include "chain/copies.hpp"
#include "chain/encodings.hpp"
#include "chain/references.hpp"
#include "chain/refusals.hpp"
#include "chain/resources.hpp"
#include "chain/settings.hpp"
#include "chain/shapes.hpp"
#include "chain/targets.hpp"

namespace frameloom {
namespace {

Chain make_chain(const Recipe& recipe, const ChainInputs& inputs, const Values& settings) {
    if (!recipe.make) throw Error(ErrorCode::invalid_argument, "the recipe has no function that makes its passes");
    Chain chain = make_with_encodings(recipe, inputs, structural_values(recipe, settings));
    if (chain.passes.empty()) throw Error(ErrorCode::invalid_chain, "a chain needs at least one pass");
    drop_replaced_textures(chain, inputs);
    copy_supplied_images(chain, inputs, encoding_taken(recipe, inputs.encoding));
    check_pass_count(chain.passes.size());
    return chain;
}

Plan link_passes(Chain chain, const ChainInputs& inputs, ShapeTable& shapes) {
    for (const auto& [name, pixels] : chain.textures) shapes.add_texture(name, pixels.get());
    for (const ResourceSpec& resource : chain.resources) shapes.add_resource(resource);
    std::vector<PassReferences> references = resolve_references(chain, inputs);
    Plan plan{.input = inputs.input, .skipped = std::move(chain.skipped), .resources = list_resources(chain)};
    plan.textures = std::move(chain.textures);
    plan.notes = std::move(chain.notes);
    plan.passes.reserve(references.size());
    for (std::size_t index = 0; index < references.size(); ++index) {
        const Encoding encoding = *chain.passes[index].encoding;
        const PlannedPass& pass =
            plan.passes.emplace_back(PlannedPass{.spec = std::move(chain.passes[index]),
                                                 .inputs = std::move(references[index].inputs),
                                                 .encoding = encoding,
                                                 .storage = std::move(references[index].storage)});
        shapes.add_pass(pass.spec, pass.inputs.front().from);
    }
    return plan;
}

void resolve_shapes(Plan& plan, ShapeTable& shapes) {
    for (PlannedPass& pass : plan.passes) {
        pass.shape = shapes.shape_of(pass.spec.name);
        for (const BoundValue& value : pass.spec.bind) {
            const bool is_sized = value.meaning == Meaning::size;
            pass.bound.push_back({value, is_sized ? shapes.extent_of(value.size, pass.spec.name) : pass.shape.extent});
        }
    }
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
    Plan plan = link_passes(make_chain(recipe, inputs, settings), inputs, shapes);
    plan.input_encoding = inputs.encoding.value_or(encoding_taken(recipe, std::nullopt));
    resolve_shapes(plan, shapes);
    resolve_resources(plan, shapes);
    provide_mips(plan, inputs);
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
