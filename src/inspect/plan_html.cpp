#include <algorithm>
#include <map>

#include "frameloom/inspect/report.hpp"

#include "core/text.hpp"
#include "inspect/diagram.hpp"
#include "inspect/wording.hpp"

namespace frameloom {
namespace {

// By pass, a reader that keeps it running, or the pass itself if it needs none, or nothing if it is culled.
std::vector<std::optional<std::size_t>> find_keepers(const Plan& plan) {
    std::vector<std::optional<std::size_t>> keepers(plan.passes.size());
    for (std::size_t index = keepers.size(); index-- > 0;) {
        const PlannedPass& pass = plan.passes[index];
        if (pass.spec.persistent || &pass == &plan.output()) keepers[index] = index;
        for (const PlannedInput& input : pass.inputs) {
            if (keepers[index] && input.pass && !input.previous_frame) keepers[*input.pass] = index;
        }
    }
    return keepers;
}

std::string why_target_lives(const Plan& plan, const PlannedPass& pass) {
    if (pass.spec.persistent)
        return "It is persistent: two images take turns from frame to frame, and share memory with nothing.";
    if (&pass == &plan.output()) return "It is the chain's output, so it lives to the end.";
    if (pass.last_consumer < 0) return "Nothing reads it. The plan counts its memory all the same.";
    return concat("It lives from the pass that writes it to '", plan.passes[pass.last_consumer].spec.name,
                  "', its last reader.");
}

// Pass i writes resource i.
void add_planned_pass(Diagram& diagram, const Plan& plan, std::optional<std::size_t> keeper, std::uint32_t signal) {
    const std::size_t index = diagram.passes.size();
    const PlannedPass& pass = plan.passes[index];
    const bool persistent = pass.spec.persistent;
    const std::string shape = joined({to_string(pass.shape), persistent ? "persistent" : ""});
    Diagram::Item item{.name = pass.spec.name, .detail = shape};
    if (!keeper) {
        item.detail = pass.last_consumer < 0 ? "culled: nothing reads it" : "culled: only culled passes read it";
        item.why = concat("It is ", item.detail, ".");
    } else if (*keeper != index) {
        item.why = concat("It runs because '", plan.passes[*keeper].spec.name, "' reads it.");
    } else {
        item.why = persistent ? "It is persistent, so it runs every frame." : "It makes the chain's output.";
    }
    item.facts.push_back({"Writes", pass.spec.name, shape, Diagram::resource_key(index)});
    if (!pass.spec.origin.empty()) item.facts.push_back({"Declared at", pass.spec.origin});
    diagram.passes.push_back({.item = std::move(item), .signal = keeper ? signal : 0});

    const std::size_t end = plan.passes.size() - 1;
    const std::uint64_t bytes = pass.shape.bytes() * (persistent ? 2 : 1);
    diagram.resources.push_back(
        {.item = {.name = pass.spec.name,
                  .detail = shape,
                  .why = why_target_lives(plan, pass),
                  .facts = {{"Memory", concat(bytes_text(bytes), " at ", bytes_text(pass.offset)),
                             concat("slot ", pass.slot)},
                            {"Written by", pass.spec.name, "", Diagram::pass_key(index)}}},
         .offset = pass.offset,
         .size = bytes,
         .first = persistent ? 0 : index,
         .last = pass.last_consumer < 0 ? index : std::min(static_cast<std::size_t>(pass.last_consumer), end)});
}

void add_planned_inputs(Diagram& diagram, const Plan& plan) {
    std::map<std::string, std::size_t> externals;
    for (std::size_t index = 0; index < plan.passes.size(); ++index) {
        const PlannedPass& pass = plan.passes[index];
        for (const PlannedInput& input : pass.inputs) {
            if (!input.pass && externals.try_emplace(input.from, diagram.resources.size()).second) {
                diagram.resources.push_back(
                    {.item = {.name = input.from,
                              .detail = input.from == chain_input ? to_string(plan.input) : "",
                              .why = "It comes from outside the chain, and takes none of its memory."}});
            }
            const std::size_t resource = input.pass ? *input.pass : externals[input.from];
            const std::string note =
                joined({"as " + input.sampler, input.previous_frame ? "from the previous frame" : ""});
            diagram.passes[index].item.facts.push_back({"Reads", input.from, note, Diagram::resource_key(resource)});
            diagram.resources[resource].item.facts.push_back(
                {"Read by", pass.spec.name, note, Diagram::pass_key(index)});
            diagram.edges.push_back({input.pass ? static_cast<std::int64_t>(*input.pass) : Diagram::nothing, index,
                                     resource, input.previous_frame});
        }
    }
}

}  // namespace

std::string to_html(const Plan& plan, const ReportOptions& options) {
    Diagram diagram{.title = options.title.empty() ? "Chain" : options.title,
                    .subtitle = joined({count_of(plan.passes.size(), "pass", "passes"),
                                        plan.skipped.empty() ? "" : concat(plan.skipped.size(), " skipped"),
                                        "input " + to_string(plan.input)}),
                    .lanes = {options.queue_names.empty() ? "in order" : options.queue_names.front()},
                    .heaps = {plan.bytes.heap},
                    .unshared = plan.bytes.unshared,
                    .peak_live = plan.bytes.peak_live};
    std::uint32_t signal = 0;
    for (const auto keeper : find_keepers(plan)) add_planned_pass(diagram, plan, keeper, keeper ? ++signal : 0);
    add_planned_inputs(diagram, plan);
    for (const SkippedPass& pass : plan.skipped) {
        diagram.passes.push_back(
            {.item = {.name = pass.name, .detail = "skipped: " + pass.reason, .why = "It is skipped: " + pass.reason}});
    }
    return render_page(diagram);
}

}  // namespace frameloom
