#include <algorithm>

#include "core/text.hpp"
#include "inspect/diagram.hpp"
#include "inspect/snapshot_words.hpp"
#include "inspect/wording.hpp"

namespace frameloom {
namespace {

class SnapshotDiagram {
public:
    SnapshotDiagram(const Snapshot& snapshot, const ReportOptions& options)
        : all_(snapshot), words_{snapshot, options}, queues_(passes_by_signal(snapshot)) {
        diagram_ = {.title = options.title.empty() ? "Frame graph" : options.title,
                    .subtitle = words_.summary(),
                    .unshared = snapshot.unshared_bytes,
                    .peak_live = snapshot.peak_live_bytes};
        for (const HeapInfo& heap : snapshot.heaps) diagram_.heaps.push_back(heap.size);
        for (std::size_t queue = 0; queue < queues_.size(); ++queue) {
            lanes_.push_back(diagram_.lanes.size());
            if (!queues_[queue].empty()) diagram_.lanes.push_back(words_.queue(static_cast<QueueId>(queue)));
        }
        for (const Snapshot::Resource& resource : snapshot.resources) add_resource(resource);
        for (const Snapshot::Pass& pass : snapshot.passes) add_pass(pass);
        for (std::size_t use = 0; use < snapshot.uses.size(); ++use) add_use(use);
        for (std::size_t pass = 0; pass < snapshot.passes.size(); ++pass) {
            for (const Snapshot::Wait& wait : snapshot.passes[pass].waits) add_wait(static_cast<PassId>(pass), wait);
        }
        for (const Snapshot::Event& event : snapshot.events) add_event(event);
        for (const Snapshot::Transfer& transfer : snapshot.transfers) add_transfer(transfer);
    }

    [[nodiscard]] const Diagram& diagram() const { return diagram_; }

private:
    [[nodiscard]] std::string quoted(PassId id) const { return concat("'", words_.pass(id).name, "'"); }

    [[nodiscard]] std::string why_it_exists(const Snapshot::Resource& resource) const {
        if (resource.first_pass == PassId::none) return "No surviving pass uses it, so it costs nothing.";
        if (resource.kind == ResourceKind::imported)
            return "It is imported: it outlives the frame, and a pass that writes it is never culled.";
        if (resource.kind == ResourceKind::scratch)
            return "It is a scratch import: it outlives the frame, but its content is not needed then.";
        if (resource.first_pass == resource.last_pass)
            return concat("Only ", quoted(resource.first_pass), " uses it, so it lives for that one pass.");
        return concat("It lives from ", quoted(resource.first_pass), ", which first writes it, to ",
                      quoted(resource.last_pass), ", its last user.");
    }

    void add_resource(const Snapshot::Resource& resource) {
        Diagram::Item item{
            .name = resource.name,
            .detail = joined({resource.description, resource.is_shared ? "shared between families" : ""}),
            .why = why_it_exists(resource)};
        if (resource.placement.size > 0) item.facts.push_back({"Memory", words_.placement(resource)});
        if (const std::string after = words_.retirement(resource); !after.empty())
            item.facts.push_back({"Retired after", after});
        diagram_.resources.push_back({std::move(item), resource.placement.heap, resource.placement.offset,
                                      resource.placement.size, index_of(resource.first_pass),
                                      index_of(resource.last_pass)});
    }

    [[nodiscard]] std::string why_it_runs(const Snapshot::Pass& pass) const {
        if (pass.is_culled()) return concat("It is culled: ", pass.cull_reason, ".");
        if (pass.kind == PassKind::owner)
            return "It stands for earlier work on an import, so that its owner has a place to release it.";
        if (pass.kind == PassKind::finalize) return "It brings a resource to its final state.";
        if (pass.has_side_effect) return "It has a side effect, so it is never culled.";
        for (const std::size_t use : pass.uses) {
            if (!all_.uses[use].is_write()) continue;
            const VersionId version = all_.uses[use].produces;
            for (const PassId consumer : all_.versions[index_of(version)].consumers) {
                if (words_.pass(consumer).is_culled()) continue;
                return concat("It runs because ", quoted(consumer), " needs '", words_.version(version), "'.");
            }
        }
        return "";
    }

    void add_pass(const Snapshot::Pass& pass) {
        Diagram::Item item{.name = pass.name, .why = why_it_runs(pass)};
        if (!pass.scope.empty()) item.facts.push_back({"Scope", pass.scope});
        std::vector<std::string> written;
        for (const bool writes : {false, true}) {
            for (const std::size_t index : pass.uses) {
                const Snapshot::Use& use = all_.uses[index];
                if (use.is_write() != writes) continue;
                const std::string& name = words_.resource(use.resource).name;
                item.facts.push_back(
                    {writes ? "Writes" : "Reads", name, use.access, Diagram::resource_key(index_of(use.resource))});
                if (writes && (written.empty() || written.back() != name)) written.push_back(name);
            }
        }
        item.detail = pass.is_culled()  ? "culled: " + pass.cull_reason
                      : written.empty() ? "side effect"
                                        : "writes " + joined(written);
        if (!pass.is_culled()) item.facts.push_back({"Signals", words_.timeline(pass.queue, pass.signal)});
        diagram_.passes.push_back({std::move(item), pass.is_culled() ? 0 : lanes_[index_of(pass.queue)], pass.signal});
    }

    void add_use(std::size_t index) {
        const Snapshot::Use& use = all_.uses[index];
        const Snapshot::Pass& pass = words_.pass(use.pass);
        diagram_.resources[index_of(use.resource)].item.facts.push_back(
            {use.is_write() ? "Written by" : "Read by", pass.name,
             joined({use.access, pass.is_culled() ? "culled" : ""}), Diagram::pass_key(index_of(use.pass))});
        if (use.consumes == VersionId::none) return;
        const PassId producer = all_.versions[index_of(use.consumes)].producer;
        diagram_.edges.push_back({producer == PassId::none ? Diagram::nothing : static_cast<std::int64_t>(producer),
                                  index_of(use.pass), index_of(use.resource)});
    }

    [[nodiscard]] Diagram::Fact use_fact(const char* heading, std::size_t index, std::string note = "") const {
        return {heading, words_.uses({index}), std::move(note),
                Diagram::resource_key(index_of(all_.uses[index].resource))};
    }

    [[nodiscard]] std::string why_it_is_held_back(const Snapshot::Use& use, QueueId awaited) const {
        if (use.consumes == VersionId::none) {
            std::vector<std::string> olds;
            for (const ResourceId old : words_.resource(use.resource).takes_over)
                olds.push_back("'" + words_.resource(old).name + "'");
            return "it takes over memory of " + joined(olds);
        }
        const PassId producer = all_.versions[index_of(use.consumes)].producer;
        if (producer != PassId::none && words_.pass(producer).queue == awaited)
            return "it needs what " + quoted(producer) + " wrote";
        return use.is_write() ? "it overwrites what is read there" : "a read there acquires it or needs another state";
    }

    void add_sync(const char* kind, PassId from, PassId to, Diagram::Item item) {
        const std::string key = Diagram::sync_key(diagram_.syncs.size());
        item.detail = concat(words_.pass(from).name, " \u2192 ", words_.pass(to).name);
        for (const PassId end : {from, to}) {
            diagram_.passes[index_of(end)].item.facts.push_back({"Synchronization", item.name, item.detail, key});
            item.facts.push_back({"Between", words_.pass(end).name, words_.queue(words_.pass(end).queue),
                                  Diagram::pass_key(index_of(end))});
        }
        diagram_.syncs.push_back({std::move(item), kind, index_of(from), index_of(to)});
    }

    void add_wait(PassId waiter, const Snapshot::Wait& wait) {
        const PassId signaller = queues_.at(index_of(wait.queue)).at(wait.value - 1);
        Diagram::Item item{.name = "Wait for " + words_.timeline(wait.queue, wait.value),
                           .why = concat("Queues run side by side, so ", quoted(waiter), " must wait until ",
                                         quoted(signaller), " is done. Later passes on ",
                                         words_.queue(words_.pass(waiter).queue), " rely on the same wait.")};
        for (const std::size_t use : wait.covers) {
            item.facts.push_back(use_fact("Holds back", use, why_it_is_held_back(all_.uses[use], wait.queue)));
        }
        add_sync("wait", signaller, waiter, std::move(item));
    }

    void add_event(const Snapshot::Event& event) {
        Diagram::Item item{
            .name = "Event",
            .why = concat(quoted(event.to), " depends on ", quoted(event.from),
                          " on the same queue. A split barrier lets the passes in between overlap with both.")};
        for (const std::size_t use : event.from_uses) item.facts.push_back(use_fact("Set after", use));
        for (const std::size_t use : event.to_uses) item.facts.push_back(use_fact("Holds back", use));
        add_sync("event", event.from, event.to, std::move(item));
    }

    void add_transfer(const Snapshot::Transfer& transfer) {
        const std::string what = words_.version(transfer.version);
        const std::size_t resource = index_of(all_.versions[index_of(transfer.version)].resource);
        add_sync("transfer", transfer.from, transfer.to,
                 {.name = "Transfer of " + what,
                  .why = concat("'", what, "' has one owner at a time. ", quoted(transfer.from), " releases it and ",
                                quoted(transfer.to), " acquires it."),
                  .facts = {{"Moves", what, "", Diagram::resource_key(resource)}}});
        const Diagram::Item& item = diagram_.syncs.back().item;
        diagram_.resources[resource].item.facts.push_back(
            {"Changes owner", item.detail, "", Diagram::sync_key(diagram_.syncs.size() - 1)});
    }

    const Snapshot& all_;
    SnapshotWords words_;
    std::vector<std::vector<PassId>> queues_;
    std::vector<std::size_t> lanes_;  // by queue
    Diagram diagram_;
};

}  // namespace

std::string to_html(const Snapshot& snapshot, const ReportOptions& options) {
    return render_page(SnapshotDiagram(in_running_order(snapshot), options).diagram());
}

}  // namespace frameloom
