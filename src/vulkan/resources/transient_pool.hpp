#pragma once

#include <deque>
#include <unordered_map>
#include <vector>

#include "vulkan/resources/heap_set.hpp"

namespace frameloom::vulkan {

// Finds memory and objects for a graph's transients, and keeps them so that a frame like the last creates nothing.
// A round is one compilation.
class TransientPool {
public:
    TransientPool(const DeviceContext& context, Graveyard& graveyard) : heaps(context, graveyard), context_(context) {}

    // The order of calls in a round: `begin_round`, `requirements` while compiling, `provide`, then `object`.
    void begin_round();
    MemoryRequirements requirements(const ResourceInfo& info);
    void provide(const CompiledGraph& graph);
    [[nodiscard]] Resource& object(ResourceId id) const { return *transients_[index_of(id)].object; }

    // Those that this round has asked about.
    [[nodiscard]] std::span<const ResourceId> used() const { return used_; }
    [[nodiscard]] std::uint64_t round() const { return round_; }
    // The last round in which a transient's blueprint differed from that of the one with its id before.
    [[nodiscard]] std::uint64_t changed_in() const { return changed_in_; }

    HeapSet heaps;

private:
    struct KnownRequirements {
        MemoryRequirements requirements;
        std::uint64_t round;
    };
    // A stable transient, and where it was last put.
    struct Identity {
        std::uint64_t number = 0;
        std::uint64_t round = 0;
        const Heap* heap = nullptr;
        Placement place;
    };
    // Those with one name and blueprint are told apart by the order of their first uses.
    struct Namesakes {
        std::deque<Identity> all;
        std::size_t taken = 0;
        std::uint64_t round = 0;
    };
    struct Name {
        std::string text;
        Blueprint blueprint;
        bool operator==(const Name&) const = default;
    };
    struct NameHash {
        std::size_t operator()(const Name& name) const {
            return std::hash<std::string>()(name.text) + BlueprintHash()(name.blueprint);
        }
    };
    struct Transient {
        Blueprint blueprint;
        MemoryRequirements requirements;
        Identity* identity = nullptr;
        Resource* object = nullptr;
    };

    const MemoryRequirements& known_requirements(const Blueprint& blueprint, std::string_view name);
    Placement identify(Transient& transient, std::string_view name);
    void forget_what_is_idle();

    const DeviceContext& context_;
    std::uint64_t round_ = 0;
    std::uint64_t changed_in_ = 0;
    std::uint64_t provided_in_ = 0;
    std::uint64_t stamp_ = 0;  // Of the graph that `transients_` have objects for; 0 if they must be taken again.
    std::vector<Transient> transients_;  // By resource.
    std::vector<ResourceId> used_;
    std::unordered_map<Blueprint, KnownRequirements, BlueprintHash> known_;
    std::unordered_map<Name, Namesakes, NameHash> identities_;
    Name sought_;  // Kept for its storage.
    std::uint64_t last_identity_ = 0;
};

}  // namespace frameloom::vulkan
