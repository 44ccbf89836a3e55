#include "core/text.hpp"
#include "inspect/snapshot_words.hpp"
#include "inspect/wording.hpp"

namespace frameloom {
namespace {

// By pass, what it does, a line for each.
std::vector<TextRow> pass_lines(const SnapshotWords& words) {
    const Snapshot& snapshot = words.snapshot;
    std::vector<TextRow> lines(snapshot.passes.size());
    for (std::size_t index = 0; index < lines.size(); ++index) {
        const Snapshot::Pass& pass = snapshot.passes[index];
        if (pass.is_culled()) lines[index].push_back(pass.cull_reason);
        for (const Snapshot::Wait& wait : pass.waits) {
            lines[index].push_back(concat("waits for ", words.timeline(wait.queue, wait.value), ", holding back ",
                                          words.uses(wait.covers)));
        }
        for (const std::size_t use : pass.uses) {
            lines[index].push_back((snapshot.uses[use].is_write() ? "writes " : "reads ") + words.use(use));
        }
    }
    for (const Snapshot::Event& event : snapshot.events) {
        lines[index_of(event.from)].push_back("sets an event for " + words.pass(event.to).name);
        lines[index_of(event.to)].push_back("awaits the event of " + words.pass(event.from).name);
    }
    for (const Snapshot::Transfer& transfer : snapshot.transfers) {
        const std::string what = words.version(transfer.version);
        lines[index_of(transfer.from)].push_back(concat("releases ", what, " to ", words.pass(transfer.to).name));
        lines[index_of(transfer.to)].push_back(concat("acquires ", what, " from ", words.pass(transfer.from).name));
    }
    return lines;
}

std::string schedule_section(const SnapshotWords& words) {
    std::vector<TextRow> rows{{"pass", "signals", "does"}};
    const std::vector<TextRow> lines = pass_lines(words);
    for (std::size_t index = 0; index < lines.size(); ++index) {
        const Snapshot::Pass& pass = words.snapshot.passes[index];
        rows.push_back({joined({pass.scope, pass.name}, "/"),
                        pass.is_culled() ? "culled" : words.timeline(pass.queue, pass.signal),
                        lines[index].empty() ? "nothing" : lines[index].front()});
        for (std::size_t line = 1; line < lines[index].size(); ++line) rows.push_back({"", "", lines[index][line]});
    }
    return aligned_rows(rows);
}

std::string resources_section(const SnapshotWords& words) {
    std::vector<TextRow> rows{{"resource", "is", "lives", "retired after", "memory"}};
    for (const Snapshot::Resource& resource : words.snapshot.resources) {
        TextRow olds;
        for (const ResourceId old : resource.takes_over) olds.push_back(words.resource(old).name);
        const bool is_used = resource.first_pass != PassId::none;
        rows.push_back({resource.name,
                        joined({kind_name(resource.kind), resource.is_shared ? "shared" : "", resource.description}),
                        is_used
                            ? concat(words.pass(resource.first_pass).name, " to ", words.pass(resource.last_pass).name)
                            : "unused",
                        words.retirement(resource),
                        joined({words.placement(resource), olds.empty() ? "" : "after " + joined(olds)})});
    }
    return aligned_rows(rows);
}

}  // namespace

std::string to_text(const Snapshot& snapshot, const ReportOptions& options) {
    const Snapshot running = in_running_order(snapshot);
    const SnapshotWords words{running, options};
    return concat(without_controls(joined({options.title, words.summary()}, ": ")), "\n\n", schedule_section(words),
                  "\n", resources_section(words), "\n",
                  aligned_rows({{"unshared", bytes_text(snapshot.unshared_bytes)},
                                {"heap", bytes_text(heap_bytes(snapshot))},
                                {"peak live", bytes_text(snapshot.peak_live_bytes)}}));
}

}  // namespace frameloom
