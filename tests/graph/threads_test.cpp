// Random graphs on one real thread for each queue. The threads share plain memory and synchronize only where the
// schedule says, so a missing wait or a wrong overlap is a wrong value, and a race for ThreadSanitizer.

#include <atomic>
#include <thread>

#include <gtest/gtest.h>

#include "graph/generated.hpp"

namespace frameloom::test {
namespace {

class ThreadDevice : public QueueBackend {
public:
    explicit ThreadDevice(const CompiledGraph& graph) : graph_(graph), layouts_(graph.resources.size()) {
        for (const HeapInfo& heap : graph.heaps) heaps_.emplace_back(heap.size);
        imports_.resize(graph.resources.size());
        recorded_.resize(graph.resources.size());
    }

    // Records in order, as a real backend does, and so knows what each use should find.
    void after_pass(const PassInfo& pass) override {
        Command command{.pass = &pass};
        for (const Use& use : pass.uses) {
            State& state = recorded_[index_of(use.resource)];
            const State before = state;
            if (use.is_write()) state.value = index_of(use.produces) + 1;
            if (const Cells::Access* access = use.access<Cells>()) state.layout = access->layout;
            command.steps.push_back({&use, before, state});
        }
        commands_[index_of(pass.queue)].push_back(std::move(command));
    }
    std::uint64_t completed(QueueId queue) override { return timelines_[index_of(queue)]; }

    // Returns how many uses found what they should not.
    std::size_t run() {
        std::vector<std::thread> threads;
        for (const QueueId queue : graph_.executing_queues)
            threads.emplace_back([this, queue] { run_queue(index_of(queue)); });
        for (std::thread& thread : threads) thread.join();
        return faults_;
    }

private:
    struct State {
        std::size_t value = 0;
        int layout = 0;
    };
    struct Operation {
        const Use* use;
        State before;
        State after;
    };
    struct Command {
        const PassInfo* pass;
        std::vector<Operation> steps;
    };

    void run_queue(std::size_t queue) {
        for (const Command& command : commands_[queue]) {
            for (const Wait& wait : command.pass->waits) {
                while (timelines_[index_of(wait.queue)].load(std::memory_order_acquire) < wait.value)
                    std::this_thread::yield();
            }
            for (const Operation& step : command.steps) {
                if (!run_step(step)) faults_.fetch_add(1, std::memory_order_relaxed);
            }
            timelines_[queue].store(command.pass->signal, std::memory_order_release);
        }
    }

    bool run_step(const Operation& step) {
        const std::size_t resource = index_of(step.use->resource);
        const Placement& placement = graph_.resources[resource].placement;
        const std::span<std::size_t> cells =
            placement.size == 0 ? std::span(&imports_[resource], 1)
                                : std::span(heaps_[placement.heap]).subspan(placement.offset, placement.size);
        bool is_right = true;
        for (std::size_t& cell : cells) {
            if (step.use->consumes != VersionId::none) is_right = is_right && cell == step.before.value;
            if (step.use->is_write()) cell = step.after.value;
        }
        if (step.use->erased_access == nullptr) return is_right;
        is_right = is_right && layouts_[resource] == step.before.layout;
        if (step.after.layout != step.before.layout) layouts_[resource] = step.after.layout;
        return is_right;
    }

    const CompiledGraph& graph_;
    std::vector<State> recorded_;
    std::array<std::vector<Command>, max_queues> commands_;
    std::array<std::atomic<std::uint32_t>, max_queues> timelines_{};
    std::atomic<std::size_t> faults_{0};
    std::vector<std::vector<std::size_t>> heaps_;
    std::vector<std::size_t> imports_;
    std::vector<int> layouts_;
};

TEST(Threads, RandomGraphsComputeWhatTheyWouldInOrder) {
    SpecGraph graph;
    PassResources context;
    std::size_t takeovers = 0;
    for (std::uint32_t seed = 0; seed < 300; ++seed) {
        const GraphSpec spec = random_graph(seed, 60);
        declare(graph, spec);
        ThreadDevice device(compile(graph, spec));
        RecycleQueue recycle;
        graph.execute(context, device, recycle);
        ASSERT_EQ(device.run(), 0U) << "seed " << seed;
        const std::size_t retired = recycle.size();
        TimelineValues reached{};
        for (const QueueId queue : graph.compiled().executing_queues)
            reached[index_of(queue)] = device.completed(queue);
        EXPECT_EQ(recycle.collect(reached), retired);
        for (const ResourceInfo& resource : graph.compiled().resources) takeovers += resource.takes_over.size();
    }
    EXPECT_GT(takeovers, 1000U);
}

}  // namespace
}  // namespace frameloom::test
