#include <algorithm>
#include <map>

#include "frameloom/inspect/report.hpp"

#include "chain/refusals.hpp"
#include "core/text.hpp"
#include "inspect/diagram.hpp"
#include "inspect/plan_words.hpp"
#include "inspect/wording.hpp"

namespace frameloom {
namespace {

std::string why_target_lives(const Plan& plan, const PlannedPass& pass) {
    if (pass.spec.persistent) {
        return concat("It is persistent: ", plan.slots[pass.slot].images(),
                      " images take turns from frame to frame, and share memory with nothing.");
    }
    if (&pass == &plan.output()) return "It is the chain's output, so it lives to the end.";
    if (pass.last_consumer < 0) return "Nothing reads it. The plan counts its memory all the same.";
    return concat("It lives from the pass that writes it to '", plan.passes[pass.last_consumer].spec.name,
                  "', its last reader.");
}

std::string why_pass_runs(const Plan& plan, const PlannedPass& pass, const PlannedPass& keeper) {
    if (pass.spec.persistent) return "It is persistent, so it runs every frame.";
    if (&pass == &plan.output()) return "It makes the chain's output.";
    if (&pass == &keeper) return "It has persistent storage, so it runs every frame if its shader writes that.";
    return concat("It runs because '", keeper.spec.name,
                  pass.storage.empty() ? "' reads it." : "' reads it or its storage.");
}

// Pass i writes resource i.
void add_planned_pass(Diagram& diagram, const Plan& plan, std::optional<std::size_t> keeper, std::uint32_t signal) {
    const std::size_t index = diagram.passes.size();
    const PlannedPass& pass = plan.passes[index];
    const bool persistent = pass.spec.persistent;
    const Slot& slot = plan.slots[pass.slot];
    const std::string shape =
        joined({to_string(pass.shape), own_encoding_text(pass, plan), persistent ? "persistent" : "",
                slot.frames_kept > 1 ? frames_kept_text(slot.frames_kept) : ""});
    Diagram::Item item{.name = pass.spec.name, .detail = shape};
    if (!keeper) {
        item.detail = pass.last_consumer < 0 ? "culled: nothing reads it" : "culled: only culled passes read it";
        item.why = concat("It is ", item.detail, ".");
    } else {
        item.why = why_pass_runs(plan, pass, plan.passes[*keeper]);
    }
    item.facts.push_back({"Writes", pass.spec.name, shape, Diagram::resource_key(index)});
    item.facts.push_back({"Encoding", to_string(pass.encoding)});
    if (has_vertex_stage(pass)) item.facts.push_back({"Stages", "vertex and fragment"});
    for (const PlannedValue& value : pass.bound)
        item.facts.push_back({"Bound values", value.member, meaning_text(value)});
    if (!pass.spec.origin.empty()) item.facts.push_back({"Declared at", pass.spec.origin});
    diagram.passes.push_back({.item = std::move(item), .signal = keeper ? signal : 0});

    const std::size_t end = plan.passes.size() - 1;
    const std::uint64_t bytes = slot.bytes();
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

std::string why_resource_lives(const PlannedResource& resource) {
    if (resource.first_user < 0) return "No pass uses it.";
    if (resource.is_texture) return "It is a texture: it never changes, and lies outside the heap.";
    if (!resource.spec.persistent) return "It starts each frame afresh, and lives from its first user to its last.";
    return concat("It is persistent: ", resource.frames_kept + 1, " copies take turns from frame to frame.");
}

// They follow the passes' targets.
void add_planned_resources(Diagram& diagram, const Plan& plan) {
    for (const PlannedResource& resource : plan.resources) {
        const std::uint64_t bytes = held_bytes(resource);
        Diagram::Resource& shown = diagram.resources.emplace_back();
        shown.item = {.name = resource.spec.name,
                      .detail = joined({form_text(resource), resource.frames_kept > 0 ? lifetime_text(resource) : ""}),
                      .why = why_resource_lives(resource),
                      .facts = {{"Memory", concat(bytes_text(bytes),
                                                  resource.is_texture ? "" : " at " + bytes_text(resource.offset))},
                                {"Starts as", resource.spec.data ? "its data" : "zeros"}}};
        if (resource.is_texture) continue;
        shown.offset = resource.offset;
        shown.size = bytes;
        shown.first = resource.spec.persistent ? 0 : resource.first_user;
        shown.last = resource.spec.persistent ? plan.passes.size() - 1 : resource.last_user;
    }
}

// Joins each pass to what it samples and to its storage.
class UseWriter {
public:
    UseWriter(Diagram& diagram, const Plan& plan)
        : diagram_(diagram), plan_(plan), writers_(plan.resources.size(), Diagram::nothing), final_writers_(writers_) {
        for (std::size_t index = 0; index < plan.passes.size(); ++index) {
            for (const std::size_t resource : plan.passes[index].storage)
                final_writers_[resource] = static_cast<std::int64_t>(index);
        }
    }

    void add_read(std::size_t pass, const PlannedInput& input) {
        const std::size_t shown = input.pass       ? *input.pass
                                  : input.resource ? plan_.passes.size() + *input.resource
                                                   : external(input.from);
        add_facts(pass, shown, {"Reads", "Read by"}, joined({"as " + input.sampler, read_manner(input)}));
        if (input.resource) return add_resource_edge(pass, *input.resource, input.age > 0);
        diagram_.edges.push_back(
            {input.pass ? static_cast<std::int64_t>(*input.pass) : Diagram::nothing, pass, shown, input.age > 0});
    }

    void add_storage(std::size_t pass, std::size_t resource, const std::string& variable) {
        add_facts(pass, plan_.passes.size() + resource, {"May read and write", "Storage of"}, "as " + variable);
        if (writers_[resource] != Diagram::nothing || plan_.resources[resource].spec.persistent)
            add_resource_edge(pass, resource, false);
        writers_[resource] = static_cast<std::int64_t>(pass);
    }

private:
    std::size_t external(const std::string& name) {
        const auto [found, is_new] = externals_.try_emplace(name, diagram_.resources.size());
        if (is_new) {
            diagram_.resources.push_back(
                {.item = {.name = name,
                          .detail = name == chain_input ? to_string(plan_.input) : "",
                          .why = "It comes from outside the chain, and takes none of its memory."}});
        }
        return found->second;
    }

    void add_facts(std::size_t pass, std::size_t shown, std::pair<const char*, const char*> headings,
                   const std::string& note) {
        Diagram::Item& user = diagram_.passes[pass].item;
        Diagram::Item& used = diagram_.resources[shown].item;
        user.facts.push_back({headings.first, used.name, note, Diagram::resource_key(shown)});
        used.facts.push_back({headings.second, user.name, note, Diagram::pass_key(pass)});
    }

    // Until a pass of this frame has had it, persistent storage is as the last frame left it.
    void add_resource_edge(std::size_t pass, std::size_t resource, bool is_earlier) {
        is_earlier |= writers_[resource] == Diagram::nothing && plan_.resources[resource].frames_kept > 0;
        diagram_.edges.push_back(
            {(is_earlier ? final_writers_ : writers_)[resource], pass, plan_.passes.size() + resource, is_earlier});
    }

    Diagram& diagram_;
    const Plan& plan_;
    std::vector<std::int64_t> writers_;  // By resource, the last pass so far that has it as storage.
    std::vector<std::int64_t> final_writers_;
    std::map<std::string, std::size_t> externals_;
};

void add_planned_uses(Diagram& diagram, const Plan& plan) {
    UseWriter uses(diagram, plan);
    for (std::size_t index = 0; index < plan.passes.size(); ++index) {
        const PlannedPass& pass = plan.passes[index];
        for (const PlannedInput& input : pass.inputs) uses.add_read(index, input);
        for (std::size_t entry = 0; entry < pass.storage.size(); ++entry) {
            uses.add_storage(index, pass.storage[entry], pass.spec.storage[entry].variable);
        }
    }
}

Diagram::Item skipped_item(const SkippedPass& pass) {
    Diagram::Item item{.name = pass.name,
                       .detail = "skipped: " + pass.reason,
                       .why = "It is skipped: " + pass.reason,
                       .facts = {{"Code", std::string(skip_code_name(pass.code))}}};
    if (!pass.location.file.empty()) item.facts.push_back({"Declared at", place_text(pass.location)});
    return item;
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
    add_planned_resources(diagram, plan);
    add_planned_uses(diagram, plan);
    for (const SkippedPass& pass : plan.skipped) diagram.passes.push_back({.item = skipped_item(pass)});
    return render_page(diagram);
}

}  // namespace frameloom
