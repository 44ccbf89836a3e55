#pragma once

#include <span>
#include <vector>

#include "frameloom/graph/compile_options.hpp"

#include "graph/declarations.hpp"
#include "graph/lifetimes.hpp"
#include "graph/packer.hpp"
#include "graph/precedence.hpp"

namespace frameloom::detail {

// Gives each transient its place in a heap, and finds whose memory it takes over.
class MemoryPlanner {
public:
    struct Inputs {
        Declarations& frame;
        const Timelines& timelines;
        const Lifetimes& lifetimes;
        const Precedence& precedence;
    };

    // Returns whether all are as in the last frame, which must have had this one's shape for that.
    bool ask_for_needs(const Declarations& frame, const Lifetimes& lifetimes, const CompileOptions& options,
                       bool has_same_shape);
    void place(const Inputs& inputs, const CompileOptions& options);
    // Throws `alias_overlap`.
    void check_alias_groups(const Declarations& frame, const Lifetimes& lifetimes, const Precedence& precedence);

    [[nodiscard]] std::span<const MemoryRequirements> needs() const { return needs_; }
    [[nodiscard]] std::span<const HeapInfo> heaps() const { return heaps_; }
    [[nodiscard]] std::uint64_t unshared_bytes() const { return unshared_bytes_; }
    [[nodiscard]] std::uint64_t peak_live_bytes() const { return peak_live_bytes_; }

private:
    struct Request {
        ResourceInfo* resource;
        std::uint64_t alignment;
        std::uint32_t memory_class;
        std::uint32_t rank;  // in the order of first use
    };
    struct Slot {
        std::uint32_t heap = UINT32_MAX;  // that the rest is about
        bool is_placed = false;
        std::uint64_t size = 0;
        std::uint64_t alignment = 1;
        std::uint64_t offset = 0;
    };

    void gather_requests(const Lifetimes& lifetimes);
    void measure(const Declarations& frame);
    // These two return the requests that are left.
    std::span<Request> fill_kept_heap(const Inputs& inputs, std::span<Request> requests);
    std::span<Request> add_heap(const Inputs& inputs, std::span<Request> requests, const CompileOptions& options);
    template <class Fits>
    std::size_t close_heap(Declarations& frame, std::uint32_t memory_class, std::span<Request> requests,
                           const Fits& fits);
    void describe_problem(const Inputs& inputs, std::span<const Request> requests);
    void pack(std::span<const Request> requests, std::uint32_t attempts);
    void lay_end_to_end(std::span<const Request> requests, bool share_slots);
    void find_takeovers(Declarations& frame, std::span<const Request> requests);

    std::vector<MemoryRequirements> needs_;  // by resource; of used transients only
    std::vector<HeapInfo> kept_heaps_;
    Table<Request> requests_;
    std::vector<HeapInfo> heaps_;
    std::uint64_t unshared_bytes_ = 0;
    std::uint64_t peak_live_bytes_ = 0;
    std::vector<std::uint64_t> live_changes_;          // by pass
    std::vector<Slot> slots_;                          // by alias group
    std::vector<const ResourceInfo*> latest_members_;  // by alias group
    std::vector<const ResourceInfo*> latest_heirs_;    // by resource
    PackingProblem problem_;
    Packer packer_;
};

}  // namespace frameloom::detail
