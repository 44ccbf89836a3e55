#include <cstdlib>
#include <stdexcept>

#include "graph/fixture.hpp"
#include "graph/workloads.hpp"

namespace {
thread_local std::size_t allocation_count = 0;
}

void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
    ++allocation_count;
    return std::malloc(size);
}
[[gnu::noinline]] void* operator new(std::size_t size) {
    if (void* memory = operator new(size, std::nothrow)) return memory;
    throw std::bad_alloc();
}
// Inlined, these look to GCC like a `free` of what came from `new`.
[[gnu::noinline]] void operator delete(void* memory) noexcept {
    std::free(memory);
}
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept {
    std::free(memory);
}

namespace frameloom::test {
namespace {

struct LogBackend : QueueBackend {
    explicit LogBackend(Lines& lines) : log(lines) {}

    void before_pass(const PassInfo& pass) override { log.push_back(concat("before ", pass.name)); }
    void invoke(const PassInfo& /*pass*/, PassBody body) override {
        log.emplace_back("{");
        for (int call = 0; call < calls; ++call) body();
        log.emplace_back("}");
    }
    void after_pass(const PassInfo& pass) override { log.push_back(concat("after ", pass.name)); }
    std::uint64_t completed(QueueId queue) override { return reached[index_of(queue)]; }
    std::uint64_t timeline_base(QueueId queue) override { return bases[index_of(queue)]; }
    void retired(const ResourceInfo& resource, RetiredId item) override { items[std::string(resource.name)] = item; }

    Lines& log;
    int calls = 1;
    TimelineValues reached{};
    TimelineValues bases{};
    std::map<std::string, RetiredId> items;
};

Lines starting_with(const Lines& log, std::string_view word) {
    Lines lines;
    for (const std::string& line : log) {
        if (line.starts_with(word)) lines.push_back(line.substr(word.size()));
    }
    std::sort(lines.begin(), lines.end());
    return lines;
}

TEST(Execution, OnOneQueueDestroysEachTransientAfterItsLastPass) {
    Scene scene;
    scene.add("a", {.writes = {"a"}});
    scene.add("b", {.queue = compute, .reads = {"a"}, .writes = {"b"}});
    scene.add("c", {.reads = {"b"}, .side_effect = true});
    scene.compile();
    scene.graph.execute(scene.context);
    EXPECT_EQ(scene.context.log, (Lines{"create a", "write a out", "run a", "create b", "read a in", "write b out",
                                        "run b", "destroy a", "read b in", "run c", "destroy b"}));
}

TEST(Execution, HooksAndFlushPointsRunInTheStatedOrder) {
    Scene scene;
    scene.graph.add_pre_execution([](LogContext& context) { context.log.emplace_back("pre"); });
    scene.graph.add_post_execution([](LogContext& context) { context.log.emplace_back("post"); });
    scene.add("a", {.writes = {"a"}});
    scene.add("b", {.queue = compute, .writes = {"a"}, .side_effect = true});
    scene.compile(two_families);
    LogBackend backend(scene.context.log);
    RecycleQueue recycle;
    scene.graph.execute(scene.context, backend, recycle);
    EXPECT_EQ(
        scene.context.log,
        (Lines{"create a", "before a", "{", "write a out", "pre", "run a", "release a out to 1", "post", "}", "after a",
               "before b", "{", "acquire a out from 0", "write a out", "pre", "run b", "post", "}", "after b"}));
}

TEST(Execution, AUseWithNoAccessCallsNoHook) {
    Scene scene;
    scene.import("a", {.owner = compute});
    const auto setup = [&](LogBuilder& pass) { return pass.write(pass.read(scene.handles["a"])); };
    scene.graph.add_pass("quiet", setup, [](LogContext&) {});
    EXPECT_EQ(scene.compile(two_families).passes[1].acquires.size(), 1U);
    Lines backend_log;
    LogBackend backend(backend_log);
    RecycleQueue recycle;
    scene.graph.execute(scene.context, backend, recycle);
    EXPECT_EQ(scene.context.log, Lines{});
}

TEST(Execution, ABackendMustInvokeEachPassOnce) {
    for (const int calls : {0, 2}) {
        Scene scene;
        scene.add("only", {.side_effect = true});
        scene.compile();
        LogBackend backend(scene.context.log);
        backend.calls = calls;
        RecycleQueue recycle;
        EXPECT_TRUE(is_refused([&] { scene.graph.execute(scene.context, backend, recycle); }, ErrorCode::wrong_state,
                               {"'only'"}));
    }
}

TEST(Execution, TransientsAreRetiredBehindTheirLastSignalOnEveryQueue) {
    Scene scene;
    add_deferred_frame(scene);
    scene.compile(two_families);
    LogBackend backend(scene.context.log);
    backend.bases = {100, 200};
    backend.reached = {104, 200};
    RecycleQueue recycle;
    scene.graph.execute(scene.context, backend, recycle);
    scene.graph.reset();
    EXPECT_EQ(starting_with(scene.context.log, "destroy "), Lines{"s"});
    recycle.acquire(backend.items.at("p"));
    recycle.collect({105, 201});
    EXPECT_EQ(starting_with(scene.context.log, "destroy "), (Lines{"ao", "d", "s"}));
    recycle.release(backend.items.at("p"));
    EXPECT_EQ(recycle.collect({106, 201}), 2U);
}

TEST(Execution, AThrowingCallbackLeavesEachCreatedResourceEndedOnce) {
    for (const bool queued : {false, true}) {
        for (int fuse = 0; fuse < 7; ++fuse) {
            Scene scene;
            add_deferred_frame(scene);
            scene.graph.add_pre_execution([left = fuse](LogContext&) mutable {
                if (left-- == 0) throw std::domain_error("planted");
            });
            scene.compile(two_families);
            LogBackend backend(scene.context.log);
            RecycleQueue recycle;
            EXPECT_THROW(
                queued ? scene.graph.execute(scene.context, backend, recycle) : scene.graph.execute(scene.context),
                std::domain_error);
            // Only the passes before the throw ever signal. The second of them is on the compute queue.
            const std::uint64_t on_compute = fuse >= 2 ? 1 : 0;
            recycle.collect({fuse - on_compute, on_compute});
            scene.graph.reset();
            EXPECT_EQ(starting_with(scene.context.log, "destroy "), starting_with(scene.context.log, "create "));
        }
    }
}

TEST(Recycling, AnItemGoesOnceItsTimelinesHavePassedAndItIsNotInUse) {
    int destroyed = 0;
    RecycleQueue recycle;
    const RetiredId item = recycle.retire({3, 5}, [&] { ++destroyed; });
    EXPECT_EQ(recycle.collect({3, 4}) + recycle.collect({2, 9}), 0U);
    recycle.acquire(item);
    recycle.acquire(item);
    recycle.release(item);
    EXPECT_EQ(recycle.collect({3, 5}), 0U);
    recycle.release(item);
    EXPECT_TRUE(is_refused([&] { recycle.release(item); }, ErrorCode::wrong_state));
    EXPECT_EQ(recycle.collect({3, 5}), 1U);
    EXPECT_EQ(destroyed, 1);
    recycle.retire({}, [] {});
    EXPECT_TRUE(is_refused([&] { recycle.acquire(item); }, ErrorCode::wrong_state));
}

TEST(Recycling, TheQueuesEndDestroysWhatIsLeftAndWhatThatRetires) {
    Lines log;
    {
        RecycleQueue recycle;
        recycle.acquire(recycle.retire({9}, [&] {
            log.emplace_back("view");
            recycle.retire({10}, [&] { log.emplace_back("image"); });
        }));
    }
    EXPECT_EQ(log, (Lines{"view", "image"}));
}

TEST(Cost, AWarmFrameAllocatesNothing) {
    for (const workloads::Workload& workload : workloads::all) {
        const std::size_t at_start = allocation_count;
        workloads::FrameLoop loop;
        for (int frame = 0; frame < 3; ++frame) loop.run(workload, 700);
        const std::size_t when_warm = allocation_count;
        for (int frame = 0; frame < 3; ++frame) loop.run(workload, 700);
        EXPECT_GT(when_warm, at_start);
        EXPECT_EQ(allocation_count, when_warm) << workload.name;
        EXPECT_EQ(loop.passes_run(), 6U * 700);
    }
}

TEST(Cost, TheReferenceHeapIsWithinSevenPercentOfThePeakAtAnyLength) {
    for (const std::size_t passes : {100, 1000, 100'000}) {
        workloads::FrameLoop loop;
        const CompiledGraph& graph = loop.run(workloads::reference, passes);
        EXPECT_EQ(graph.peak_live_bytes, 41'212'800U);
        EXPECT_LE(graph.heaps[0].size * 100, graph.peak_live_bytes * 107);
    }
}

}  // namespace
}  // namespace frameloom::test
