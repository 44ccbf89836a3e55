// The core and graph modules, with a resource type and a backend of the program's own.

#include <array>
#include <string>
#include <vector>

#include <frameloom/core/error.hpp>
#include <frameloom/core/pixels.hpp>
#include <frameloom/graph/execution.hpp>
#include <frameloom/graph/graph.hpp>
#include <frameloom/graph/placement.hpp>
#include <frameloom/graph/verify.hpp>

#include "require.hpp"

namespace {

using namespace frameloom;

struct Context : PassResources {
    std::string log;
};

struct Cell {
    using Descriptor = std::uint64_t;
    using Access = int;

    static Cell create(const Descriptor&, const ResourceInfo&, Context&) { return {}; }
    void destroy() { value = 0; }
    void pre_read(const Descriptor&, const Access&, Context& context) { context.log += 'r'; }
    void pre_write(const Descriptor&, const Access&, Context& context) { context.log += 'w'; }
    void pre_release(const Descriptor&, const Access&, QueueId, Context& context) { context.log += '>'; }
    void pre_acquire(const Descriptor&, const Access&, QueueId, Context& context) { context.log += '<'; }
    [[nodiscard]] bool is_shared() const { return false; }
    static std::string describe(const Descriptor& bytes) { return std::to_string(bytes) + " bytes"; }
    static std::string describe_access(const Access& access) { return std::to_string(access); }
    static bool reads_conflict(const Access& a, const Access& b) { return a != b; }

    int value = 0;
};
static_assert(GraphResource<Cell, Context>);

using Graph = BasicGraph<Context>;
constexpr QueueId other_queue{1};

struct Queues : QueueBackend {
    void before_pass(const PassInfo& pass) override { waits += pass.waits.size(); }
    void invoke(const PassInfo&, PassBody body) override { body(); }
    void after_pass(const PassInfo& pass) override { done.at(index_of(pass.queue)) = pass.signal; }
    std::uint64_t completed(QueueId queue) override { return done.at(index_of(queue)); }
    std::uint64_t timeline_base(QueueId) override { return 0; }
    void retired(const ResourceInfo&, RetiredId) override { ++retirements; }

    TimelineValues done{};
    std::size_t waits = 0;
    int retirements = 0;
};

// "make" and, on another queue, "use" with a pass between them that is culled.
void declare(Graph& graph, int& result) {
    const Handle<Cell> made = graph.add_pass(
        "make",
        [](Graph::Builder& pass) {
            pass.add_backend_flags(4);
            return pass.write(pass.create<Cell>("cell", 100), 1);
        },
        [](Handle<Cell> cell, Context& context) {
            REQUIRE(context.pass().backend_flags == 4 && context.descriptor(cell) == 100 &&
                    context.info(cell).is_used());
            context.get(cell).value = 7;
        });
    const Handle<Cell> scratch = graph.import_resource("scratch", 8, Cell{}, {.scratch = true});
    graph.mark_shared(scratch);
    graph.add_pass(
        "unused",
        [&](BasicPassBuilder<Context>& pass) {
            pass.mark_shared(scratch);
            REQUIRE(pass.descriptor(pass.read(made)) == 100 && pass.write(scratch) != scratch);
        },
        [](Context&) { REQUIRE(false); });
    REQUIRE(!graph.is_valid(scratch) && graph.info(scratch).kind == ResourceKind::scratch);
    graph.add_pass(
        "use",
        [&](Graph::Builder& pass) {
            pass.set_queue(other_queue);
            pass.set_side_effect();
            pass.read(made, 2);
        },
        [made, &result](Context& context) { result = context.get(made).value; });
    graph.join_alias_group(graph.add_alias_group(), made);
    REQUIRE(graph.descriptor(made) == 100 && made && !AnyHandle() && made.version() != VersionId::none);
}

void read_schedule(const CompiledGraph& compiled) {
    REQUIRE(compiled.order.size() == 2 && compiled.passes[1].is_culled() && compiled.event_count == 0);
    REQUIRE(compiled.executing_queues.size() == 2 && compiled.final_signals[1] == 1);
    REQUIRE(compiled.heaps[0].size >= 100 && compiled.heaps[0].memory_class == 3 && compiled.heaps[0].alignment == 4);
    REQUIRE(compiled.unshared_bytes == 100 && compiled.peak_live_bytes == 100 && compiled.resources.size() == 2);

    const PassInfo& use = compiled.pass(compiled.order[1]);
    REQUIRE(use.name == "use" && use.kind == PassKind::ordinary && use.has_side_effect &&
            use.logical_queue == other_queue);
    REQUIRE(use.wait_events.empty() && use.signal_events.empty() && use.releases.empty());
    const Wait& wait = use.waits.front();
    REQUIRE(wait.queue == default_queue && wait.value == 1 && wait.from == PassId{0} && !wait.covers.empty());
    const Transfer& transfer = use.acquires.back();
    REQUIRE(transfer.from == wait.from && transfer.to == use.id && transfer.from_queue != transfer.to_queue);
    REQUIRE(transfer.use->is<Cell>() && *transfer.use->access<Cell>() == 2 && !transfer.use->is_write());

    const ResourceInfo& cell = compiled.resource(use.uses[0].resource);
    REQUIRE(cell.name == "cell" && cell.is<Cell>() && cell.object<Cell>() == nullptr && !cell.is_shared);
    REQUIRE(cell.placement.heap == 0 && cell.placement.offset == 0 && cell.placement.size == 100);
    REQUIRE(cell.takes_over.empty() && cell.last_signals[1] == 1 && cell.alias_group != AliasGroupId::none);
    for (const Use& each : cell.uses) REQUIRE(each.pass != PassId::none && each.consumes != each.produces);
}

void read_snapshot(Snapshot snapshot) {
    REQUIRE(verify(snapshot).empty() && snapshot.events.empty() && snapshot.transfers.size() == 1);
    REQUIRE(!snapshot.passes[1].cull_reason.empty() && snapshot.resources[0].description == "100 bytes");
    REQUIRE(snapshot.uses[0].access == "1" && snapshot.versions[0].producer == PassId{0});
    REQUIRE(snapshot.families.size() == 2 && snapshot.heaps.size() == 1 && snapshot.peak_live_bytes == 100);
    snapshot.passes[2].waits.clear();
    const std::vector<Violation> violations = verify(snapshot);
    REQUIRE(!violations.empty() && violations[0].kind != ViolationKind::malformed && !violations[0].message.empty());
}

void run_on_two_queues() {
    Graph graph;
    int result = 0;
    declare(graph, result);
    graph.add_pre_execution([](Context& context) { context.log += '('; });
    graph.add_post_execution([](Context& context) { context.log += ')'; });
    const std::array families{FamilyId{0}, FamilyId{1}};
    const std::array fold{default_queue, other_queue};
    graph.compile({
        .families = families,
        .fold = fold,
        .logical_families = families,
        .split_barriers = true,
        .memory_requirements =
            [](const ResourceInfo& info) {
                return MemoryRequirements{*info.descriptor<Cell>(), 4, 3};
            },
        .memory = MemoryMode::heap,
        .placement_attempts = 2,
    });
    graph.validate_alias_groups();
    read_schedule(graph.compiled());
    read_snapshot(take_snapshot(graph));

    Context context;
    Queues queues;
    RecycleQueue recycle;
    graph.execute(context, queues, recycle);
    REQUIRE(result == 7 && context.log == "w(>)<r()" && queues.waits == 1 && queues.retirements == 1);
}

void run_on_one_queue() {
    Graph graph;
    const Handle<Cell> kept = graph.import_resource("kept", 8, Cell{}, {.owner = default_queue});
    graph.finalize(kept, 3);
    graph.compile();
    Context context;
    graph.execute(context);
    REQUIRE(context.log == "w");
    graph.reset();
    try {
        graph.finalize(kept, 3);
        REQUIRE(false);
    } catch (const Error& error) {
        REQUIRE(error.code() == ErrorCode::foreign_handle);
    }
}

void recycle_and_place() {
    RecycleQueue recycle;
    bool destroyed = false;
    const RetiredId item = recycle.retire({5}, [&] { destroyed = true; });
    recycle.acquire(item);
    REQUIRE(recycle.collect({5}) == 0 && recycle.size() == 1 && max_queues >= 16);
    recycle.release(item);
    REQUIRE(recycle.collect({5}) == 1 && destroyed);

    const std::array blocks{MemoryBlock{.size = 8, .alignment = 4, .first = 0, .last = 1}, MemoryBlock{8, 4, 2, 2}};
    const HeapLayout layout = place_blocks(blocks, {.attempts = 1});
    REQUIRE(layout.size == 8 && layout.peak_live_bytes == 8 && layout.offsets[1] == 0);
}

void use_core() {
    REQUIRE(mip_extent({8, 2}, 2) == Extent{2, 1} && full_mip_count({8, 2}) == 4 && to_string(Extent{8, 2}) == "8x2");
    const FormatInfo& info = format_info(*find_format("rg16f"));
    REQUIRE(info.format == Format::rg16f && info.bytes == 4 && info.channels == 2 && info.is_float && !info.is_srgb);
    REQUIRE(to_string(info.format) == info.name && all_formats().size() >= 17);
    const std::vector texels{Texel{0.5F, 2, 0, 1}};
    const Pixels pixels = encode_texels(texels, {1, 1}, info.format);
    REQUIRE(decode_texels(PixelView{pixels.extent, pixels.format, pixels.bytes}) == texels);
}

}  // namespace

int main() {
    use_core();
    run_on_two_queues();
    run_on_one_queue();
    recycle_and_place();
}
