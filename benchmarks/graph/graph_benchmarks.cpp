#include <benchmark/benchmark.h>

#include "workloads.hpp"

namespace {

using namespace frameloom::workloads;

void frames(benchmark::State& state, const Workload& workload) {
    const auto passes = static_cast<std::size_t>(state.range(0));
    FrameLoop loop;
    const frameloom::CompiledGraph& warm = loop.run(workload, passes);
    state.counters["heap/peak"] = static_cast<double>(warm.heaps[0].size) / static_cast<double>(warm.peak_live_bytes);
    while (state.KeepRunning()) benchmark::DoNotOptimize(&loop.run(workload, passes));
    state.counters["per pass"] = {static_cast<double>(passes),
                                  benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
}

BENCHMARK_CAPTURE(frames, reference, reference)->RangeMultiplier(10)->Range(100, 10'000);
BENCHMARK_CAPTURE(frames, changing, changing)->RangeMultiplier(10)->Range(100, 10'000);
BENCHMARK_CAPTURE(frames, wide, wide)->RangeMultiplier(10)->Range(100, 10'000);
BENCHMARK_CAPTURE(frames, three_queues, three_queues)->RangeMultiplier(10)->Range(100, 10'000);

}  // namespace

BENCHMARK_MAIN();
