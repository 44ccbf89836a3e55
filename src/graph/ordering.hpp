#pragma once

#include <span>
#include <vector>

#include "graph/declarations.hpp"

namespace frameloom::detail {

// Puts the surviving passes in another order that their uses allow. Each call starts from the declared order.
class Ordering {
public:
    void arrange_in_waves(const Declarations& frame, Timelines& timelines);
    void shuffle(const Declarations& frame, std::vector<PassId>& order, std::uint64_t seed);
    // `needs` are by resource, and are looked at for used transients only.
    void lower_peak(const Declarations& frame, std::vector<PassId>& order, std::span<const MemoryRequirements> needs);

private:
    static constexpr std::uint32_t end_of_list = UINT32_MAX;

    struct Link {
        PassId pass;
        std::uint32_t next;
    };
    struct Node {
        std::uint32_t successors = end_of_list;  // into `links_`
        std::uint32_t blockers = 0;              // edges from passes that have not had their turn
        std::uint32_t wave = 0;
        bool is_done = false;
        std::int64_t growth = 0;  // of live bytes, if it ran now
    };
    struct Holder {
        PassId writer = PassId::none;
        std::uint32_t readers = end_of_list;  // since the write
    };
    struct Users {
        std::uint64_t bytes = 0;
        std::uint32_t count = 0;  // of passes that have not had their turn
        std::uint32_t ids = 0;    // all of theirs, xored, which leaves the last one's
        PassId latest = PassId::none;
        bool is_live = false;
    };
    struct Candidate {
        std::int64_t growth;
        PassId pass;
        auto operator<=>(const Candidate&) const = default;
    };

    void find_edges(const Declarations& frame, std::vector<PassId>& order);
    void push(std::uint32_t& list, PassId pass);
    template <class Ready>
    void take_turn(PassId pass, const Ready& becomes_ready);
    void count_users(const Declarations& frame, std::span<const PassId> order,
                     std::span<const MemoryRequirements> needs);
    template <class Visit>
    void for_each_resource(const PassInfo& pass, const Visit& visit);
    std::uint64_t peak_of(const Declarations& frame, std::span<const PassId> order,
                          std::span<const MemoryRequirements> needs);

    std::vector<Link> links_;
    std::vector<Node> nodes_;      // by pass
    std::vector<Holder> holders_;  // by resource, then by alias group
    std::vector<Users> users_;     // by resource
    std::vector<PassId> passes_;
    std::vector<Candidate> candidates_;
};

}  // namespace frameloom::detail
