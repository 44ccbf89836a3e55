// The cost of loading and planning at 1,000 and 10,000 passes. It is linear if `per_pass` stays the same.

#include <benchmark/benchmark.h>

#include "frameloom/chain/plan.hpp"
#include "frameloom/loaders/load.hpp"

#include "core/text.hpp"

namespace frameloom {
namespace {

template <class MakeRecipe>
void time_planning(benchmark::State& state, const MakeRecipe& make_recipe) {
    std::size_t passes = 0;
    for ([[maybe_unused]] auto round : state) {
        passes = plan_chain(make_recipe(), {.input = {{1920, 1080}}}).passes.size();
    }
    using benchmark::Counter;
    state.counters["passes"] = static_cast<double>(passes);
    state.counters["per_pass"] =
        Counter(static_cast<double>(passes), Counter::kIsIterationInvariantRate | Counter::kInvert);
}

// Four sizes in turn, each pass reading the first, third and eighth before it.
void short_lives(benchmark::State& state) {
    std::vector<PassSpec> passes;
    for (int i = 0; i < state.range(); ++i) {
        passes.push_back({.name = concat(i), .size = Size::of_input(1, 1U << (i % 4))});
        if (i >= 8) passes.back().inputs = {{"third", concat(i - 3)}, {"eighth", concat(i - 8)}};
    }
    const Recipe recipe = fixed_recipe(passes);
    time_planning(state, [&]() -> const Recipe& { return recipe; });
}

// The worst case for slots and the heap: no two shapes alike, and the first half alive until the second reads it.
void long_lives(benchmark::State& state) {
    const auto count = static_cast<std::uint32_t>(state.range());
    std::vector<PassSpec> passes;
    for (std::uint32_t i = 0; i < count; ++i) {
        passes.push_back({.name = concat(i), .size = Size::absolute({1 + i * 7919 % count, 16})});
        if (i >= count / 2) passes.back().inputs = {{"early", concat(i - count / 2)}};
    }
    const Recipe recipe = fixed_recipe(passes);
    time_planning(state, [&]() -> const Recipe& { return recipe; });
}

void one_pass_chains_in_sequence(benchmark::State& state) {
    Recipe part = fixed_recipe({{.name = "a"}});
    part.name = "part";
    part.parameters = {{.name = "gain", .value = 1.0}};
    time_planning(state, [&] { return sequence(std::vector(state.range(), part)); });
}

void file_of_passes(benchmark::State& state) {
    std::string text = "[params]\ngain = 1.0\n";
    for (int i = 0; i < state.range(); ++i) {
        text += concat("[[pass]]\nname = 'p", i, "'\nsize = 'input'\npush = { index = ", i,
                       " }\nglsl = 'void main() {}'\n");
    }
    time_planning(state, [&] { return load_chain_text(text, "long.toml", {}); });
}

void file_of_effects(benchmark::State& state) {
    std::string text;
    for (int i = 0; i < state.range() / 10; ++i) {
        text += concat("[[pass]]\nname = 'p", i, "'\neffect = 'bloom'\nparams = { levels = 5 }\n");
    }
    time_planning(state, [&] { return load_chain_text(text, "long.toml", {}); });
}

// Google Benchmark has moved the type of `cases` to another namespace.
constexpr auto at_both_lengths = [](auto* cases) { cases->Arg(1'000)->Arg(10'000)->Unit(benchmark::kMillisecond); };

BENCHMARK(short_lives)->Apply(at_both_lengths);
BENCHMARK(long_lives)->Apply(at_both_lengths);
BENCHMARK(one_pass_chains_in_sequence)->Apply(at_both_lengths);
BENCHMARK(file_of_passes)->Apply(at_both_lengths);
BENCHMARK(file_of_effects)->Apply(at_both_lengths);

}  // namespace
}  // namespace frameloom
