#include <map>
#include <utility>

#include "core/text.hpp"
#include "inspect/plan_words.hpp"
#include "inspect/snapshot_words.hpp"
#include "inspect/wording.hpp"

namespace frameloom {
namespace {

constexpr const char* pass_look = R"(style="rounded,filled", fillcolor="#dbe7fb", color="#3b6fd4")";
constexpr const char* kept_look = R"(style="rounded,filled", fillcolor="#fdf0d5", color="#c27c0e")";
constexpr const char* data_look = R"(style=filled, fillcolor="#f4f5f7", color="#9aa1ad")";
constexpr const char* import_look = R"(style=filled, fillcolor="#fdf0d5", color="#c27c0e")";
constexpr const char* culled_look = R"(style="rounded,dashed", color="#9aa1ad", fontcolor="#7b8290")";

// In a label Graphviz gives meaning to backslashes and to HTML entities, and it refuses very long strings.
std::string dot_label(const std::vector<std::string>& lines) {
    constexpr std::size_t longest_line = 400;
    std::vector<std::string> escaped;
    for (const std::string& line : lines) {
        std::string& text = escaped.emplace_back();
        for (const char letter : as_utf8(without_controls(line.substr(0, longest_line)))) {
            if (letter == '"' || letter == '\\') text += '\\';
            text += letter;
            if (letter == '&') text += "amp;";
        }
        if (line.size() > longest_line) text += "...";
    }
    return concat("label=\"", joined(escaped, "\\n"), "\"");
}

class DotWriter {
public:
    explicit DotWriter(const std::vector<std::string>& title)
        : text_(concat("digraph frameloom {\n  graph [fontname=Helvetica, labelloc=t, ", dot_label(title),
                       "];\n  node [shape=box, fontname=Helvetica, fontsize=11];\n"
                       "  edge [fontname=Helvetica, fontsize=9, color=\"#5c6370\"];\n")) {}

    void node(const std::string& id, const std::vector<std::string>& lines, std::string_view look) {
        text_ += concat("  ", id, " [", dot_label(lines), ", ", look, "];\n");
    }
    void edge(const std::string& from, const std::string& to, const std::string& label, const std::string& look = "") {
        text_ += concat("  ", from, " -> ", to, " [", joined({dot_label({label}), look}), "];\n");
    }
    [[nodiscard]] std::string finish() const { return text_ + "}\n"; }

private:
    std::string text_;
};

std::string dot_id(PassId id) {
    return concat("pass", index_of(id));
}
std::string dot_id(VersionId id) {
    return concat("version", index_of(id));
}

void write_passes_and_versions(DotWriter& dot, const SnapshotWords& words) {
    const Snapshot& snapshot = words.snapshot;
    for (std::size_t index = 0; index < snapshot.passes.size(); ++index) {
        const Snapshot::Pass& pass = snapshot.passes[index];
        const std::string state =
            pass.is_culled() ? "culled: " + pass.cull_reason : words.timeline(pass.queue, pass.signal);
        dot.node(dot_id(static_cast<PassId>(index)),
                 {joined({pass.scope, pass.name}, "/"), state, pass.has_side_effect ? "side effect" : ""},
                 pass.is_culled() ? culled_look : pass_look);
    }
    for (std::size_t index = 0; index < snapshot.versions.size(); ++index) {
        const auto id = static_cast<VersionId>(index);
        const Snapshot::Resource& resource = words.resource(snapshot.versions[index].resource);
        std::vector<std::string> lines{words.version(id)};
        if (snapshot.versions[index].number == 0) {
            const std::string retirement = words.retirement(resource);
            lines.insert(lines.end(), {resource.description, words.placement(resource),
                                       retirement.empty() ? "" : "retired after " + retirement});
        }
        const char* look = resource.kind == ResourceKind::transient ? data_look : import_look;
        dot.node(dot_id(id), lines, resource.first_pass == PassId::none ? culled_look : look);
    }
    for (const Snapshot::Use& use : snapshot.uses) {
        const std::string look = words.pass(use.pass).is_culled() ? R"(style=dashed, color="#b9bec7")" : "";
        if (use.consumes != VersionId::none)
            dot.edge(dot_id(use.consumes), dot_id(use.pass), use.is_write() ? "" : use.access, look);
        if (use.is_write()) dot.edge(dot_id(use.pass), dot_id(use.produces), use.access, look);
    }
}

void write_synchronization(DotWriter& dot, const SnapshotWords& words) {
    const Snapshot& snapshot = words.snapshot;
    const auto coloured = [](const char* colour) {
        return concat("color=\"", colour, "\", fontcolor=\"", colour, "\"");
    };
    const auto queues = passes_by_signal(snapshot);
    for (std::size_t index = 0; index < snapshot.passes.size(); ++index) {
        for (const Snapshot::Wait& wait : snapshot.passes[index].waits) {
            dot.edge(dot_id(queues.at(index_of(wait.queue)).at(wait.value - 1)), dot_id(static_cast<PassId>(index)),
                     "wait for " + words.timeline(wait.queue, wait.value), coloured("#d6455d"));
        }
    }
    for (const Snapshot::Event& event : snapshot.events) {
        dot.edge(dot_id(event.from), dot_id(event.to), "event", coloured("#178a73") + ", style=dashed");
    }
    for (const Snapshot::Transfer& transfer : snapshot.transfers) {
        dot.edge(dot_id(transfer.from), dot_id(transfer.to), "transfer " + words.version(transfer.version),
                 coloured("#c27c0e") + ", style=dotted");
    }
}

void write_planned_nodes(DotWriter& dot, const Plan& plan) {
    const auto keepers = find_keepers(plan);
    for (std::size_t index = 0; index < plan.passes.size(); ++index) {
        const PlannedPass& pass = plan.passes[index];
        const std::uint32_t kept = plan.slots[pass.slot].frames_kept;
        std::vector<std::string> lines{
            pass.spec.name, joined({to_string(pass.shape), own_encoding_text(pass, plan)}),
            joined({concat("slot ", pass.slot), pass.spec.persistent ? "persistent" : "",
                    kept > 1 ? frames_kept_text(kept) : "", pass.last_consumer < 0 ? "unread" : "",
                    &pass == &plan.output() ? "output" : "", has_vertex_stage(pass) ? "vertex stage" : ""})};
        for (const PlannedValue& value : pass.bound) lines.push_back(concat(value.member, " = ", meaning_text(value)));
        dot.node(concat("pass", index), lines,
                 !keepers[index]        ? culled_look
                 : pass.spec.persistent ? kept_look
                                        : pass_look);
    }
    for (std::size_t index = 0; index < plan.resources.size(); ++index) {
        const PlannedResource& resource = plan.resources[index];
        dot.node(concat("resource", index), {resource.spec.name, form_text(resource), lifetime_text(resource)},
                 resource.frames_kept > 0 ? import_look : data_look);
    }
}

void write_planned_edges(DotWriter& dot, const Plan& plan) {
    std::map<std::string, std::string> externals;  // name to node
    const auto node_of = [&](const PlannedInput& input) {
        if (input.pass) return concat("pass", *input.pass);
        if (input.resource) return concat("resource", *input.resource);
        const auto [found, is_new] = externals.try_emplace(input.from, concat("external", externals.size()));
        if (is_new)
            dot.node(found->second, {input.from, input.from == chain_input ? to_string(plan.input) : ""}, data_look);
        return found->second;
    };
    for (std::size_t index = 0; index < plan.passes.size(); ++index) {
        const PlannedPass& pass = plan.passes[index];
        const std::string id = concat("pass", index);
        for (const PlannedInput& input : pass.inputs) {
            dot.edge(node_of(input), id,
                     joined({input.sampler == source_sampler ? "" : input.sampler, read_manner(input)}),
                     input.age > 0 ? "style=dashed, constraint=false" : "");
        }
        // Storage is drawn below its first user, and above the others.
        for (std::size_t entry = 0; entry < pass.storage.size(); ++entry) {
            const std::string resource = concat("resource", pass.storage[entry]);
            const bool is_first = std::cmp_equal(plan.resources[pass.storage[entry]].first_user, index);
            dot.edge(is_first ? id : resource, is_first ? resource : id, pass.spec.storage[entry].variable,
                     R"(dir=both, color="#178a73")");
        }
    }
}

}  // namespace

std::string to_dot(const Snapshot& snapshot, const ReportOptions& options) {
    const SnapshotWords words{snapshot, options};
    DotWriter dot({options.title, words.summary()});
    write_passes_and_versions(dot, words);
    write_synchronization(dot, words);
    return dot.finish();
}

std::string to_dot(const Plan& plan, const ReportOptions& options) {
    DotWriter dot({options.title});
    write_planned_nodes(dot, plan);
    write_planned_edges(dot, plan);
    for (std::size_t index = 0; index < plan.skipped.size(); ++index) {
        dot.node(concat("skipped", index), {plan.skipped[index].name, "skipped: " + plan.skipped[index].reason},
                 culled_look);
    }
    return dot.finish();
}

}  // namespace frameloom
