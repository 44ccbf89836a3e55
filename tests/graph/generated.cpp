#include "graph/generated.hpp"

#include <array>
#include <random>

#include "frameloom/graph/verify.hpp"

#include "core/text.hpp"

namespace frameloom::test {
namespace {

Handle<Cells> apply(SpecGraph::Builder& pass, Handle<Cells> handle, Operation operation) {
    switch (operation) {
        case Operation::read:
            return pass.read(handle, {.layout = 1});
        case Operation::read_otherwise:
            return pass.read(handle, {.layout = 2});
        case Operation::read_at_other_stage:
            return pass.read(handle, {.layout = 1, .stage = 1});
        case Operation::read_without_access:
            return pass.read(handle);
        case Operation::write:
            break;
    }
    return pass.write(handle, {});
}

class RandomGraph {
public:
    RandomGraph(std::uint32_t seed, std::size_t most_passes) : random_(seed), queue_count_(1 + below(4)) {
        for (std::size_t queue = 0; queue < queue_count_; ++queue) {
            spec_.families.push_back(below(5) == 0 ? FamilyId::none : static_cast<FamilyId>(below(3)));
        }
        spec_.placement_attempts = below(4) == 0 ? 4 : 1;
        for (std::size_t imports = below(3); imports > 0; --imports) {
            add_resource(below(2) == 0 ? ResourceKind::imported : ResourceKind::scratch);
        }
        for (std::size_t passes = 4 + below(most_passes - 3); passes > 0; --passes) add_pass();
    }

    GraphSpec take() && { return std::move(spec_); }

private:
    std::size_t below(std::size_t bound) { return random_() % bound; }
    QueueId any_queue() { return static_cast<QueueId>(below(queue_count_)); }

    void add_resource(ResourceKind kind) {
        ResourceSpec resource{.kind = kind, .shared = below(4) == 0};
        resource.memory.size = 1 + below(8);
        resource.memory.alignment = std::uint64_t{1} << below(3);
        resource.memory.memory_class = below(8) == 0 ? 1 : 0;
        resource.finalized = resource.shared && below(4) == 0;
        if (kind != ResourceKind::transient && below(2) == 0) resource.owner = any_queue();
        spec_.resources.push_back(resource);
        consuming_families_.push_back(FamilyId::none);
    }

    void add_pass() {
        PassShape pass{.queue = any_queue(), .side_effect = below(4) == 0};
        const FamilyId family = spec_.families[index_of(pass.queue)];
        for (std::size_t uses = spec_.resources.empty() ? 0 : below(5); uses > 0; --uses) {
            // Mostly recent ones, so that lifetimes end and memory is reused.
            const std::size_t count = spec_.resources.size();
            const std::size_t resource = count - 1 - below(below(6) == 0 ? count : std::min<std::size_t>(count, 4));
            FamilyId& consuming = consuming_families_[resource];
            if (family != FamilyId::none && !spec_.resources[resource].shared) {
                if (consuming != FamilyId::none && consuming != family) continue;
                consuming = family;
            }
            pass.uses.push_back({resource, static_cast<Operation>(below(5))});
        }
        for (const UseSpec& use : pass.uses) {
            if (use.operation == Operation::write) consuming_families_[use.resource] = FamilyId::none;
        }
        for (std::size_t made = below(3); made > 0; --made) {
            pass.uses.push_back({spec_.resources.size(), Operation::write});
            add_resource(ResourceKind::transient);
        }
        spec_.passes.push_back(std::move(pass));
    }

    std::mt19937 random_;
    std::size_t queue_count_;
    GraphSpec spec_;
    std::vector<FamilyId> consuming_families_;  // of each resource's current version
};

void vary_pass(GraphSpec& spec, std::size_t at, std::array<bool, 2> has_content,
               const std::function<void(const GraphSpec&)>& visit) {
    if (at == spec.passes.size()) return visit(spec);
    constexpr std::size_t untouched = 3;  // after the first three operations
    for (std::size_t choice = 0; choice < 16; ++choice) {
        PassShape& pass = spec.passes[at];
        pass.uses.clear();
        std::array<bool, 2> after = has_content;
        bool is_legal = true;
        for (std::size_t resource = 0; resource < 2; ++resource) {
            const std::size_t operation = choice >> (2 * resource) & 3U;
            if (operation == untouched) continue;
            pass.uses.push_back({resource, static_cast<Operation>(operation)});
            after[resource] = after[resource] || pass.uses.back().operation == Operation::write;
            is_legal = is_legal && after[resource];
        }
        for (std::size_t setting = 0; is_legal && setting < 6; ++setting) {
            pass.queue = static_cast<QueueId>(setting / 2);
            pass.side_effect = setting % 2 == 1;
            vary_pass(spec, at + 1, after, visit);
        }
    }
}

}  // namespace

void declare(SpecGraph& graph, const GraphSpec& spec) {
    graph.reset();
    std::vector<Handle<Cells>> handles(spec.resources.size());
    for (std::size_t index = 0; index < handles.size(); ++index) {
        const ResourceSpec& resource = spec.resources[index];
        if (resource.kind == ResourceKind::transient) continue;
        handles[index] =
            graph.import_resource(concat("r", index), resource.memory, Cells{},
                                  {.scratch = resource.kind == ResourceKind::scratch, .owner = resource.owner});
    }
    for (const PassShape& line : spec.passes) {
        const auto setup = [&](SpecGraph::Builder& pass) {
            pass.set_queue(line.queue);
            if (line.side_effect) pass.set_side_effect();
            for (const UseSpec& use : line.uses) {
                Handle<Cells>& handle = handles[use.resource];
                if (!handle)
                    handle = pass.create<Cells>(concat("r", use.resource), spec.resources[use.resource].memory);
                handle = apply(pass, handle, use.operation);
            }
        };
        graph.add_pass(concat("p", &line - spec.passes.data()), setup, [](PassResources&) {});
    }
    for (std::size_t index = 0; index < handles.size(); ++index) {
        if (handles[index] && spec.resources[index].shared) graph.mark_shared(handles[index]);
        if (handles[index] && spec.resources[index].finalized) graph.finalize(handles[index], {});
    }
}

const CompiledGraph& compile(SpecGraph& graph, const GraphSpec& spec) {
    return graph.compile(
        {.families = spec.families,
         .memory_requirements = [](const ResourceInfo& resource) { return *resource.descriptor<Cells>(); },
         .placement_attempts = spec.placement_attempts,
         .order = spec.order,
         .shuffle_seed = spec.shuffle_seed,
         .reuse = spec.reuse});
}

Snapshot snapshot_of(SpecGraph& graph, const GraphSpec& spec) {
    declare(graph, spec);
    compile(graph, spec);
    return take_snapshot(graph);
}

testing::AssertionResult is_sound(const Snapshot& snapshot) {
    const std::vector<Violation> violations = verify(snapshot);
    return violations.empty() ? testing::AssertionSuccess() : testing::AssertionFailure() << violations[0].message;
}

GraphSpec random_graph(std::uint32_t seed, std::size_t most_passes) {
    return RandomGraph(seed, most_passes).take();
}

void for_every_graph(std::size_t pass_count, const ResourceSpec& second, const std::vector<FamilyId>& families,
                     const std::function<void(const GraphSpec&)>& visit) {
    GraphSpec spec{.resources = {{}, second}, .passes = std::vector<PassShape>(pass_count), .families = families};
    vary_pass(spec, 0, {false, second.kind != ResourceKind::transient}, visit);
}

}  // namespace frameloom::test
