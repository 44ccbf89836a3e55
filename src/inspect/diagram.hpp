#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace frameloom {

// What the report's page draws, whether of a graph or of a chain. The explanations are made here, so that the
// page's script only lays out and selects.
struct Diagram {
    static constexpr std::int64_t nothing = -1;

    // A line of an explanation. `link` is the key of an item, as "pass-3", or empty.
    struct Fact {
        std::string heading;
        std::string text;
        std::string note;
        std::string link;
    };
    struct Item {
        std::string name;
        std::string detail;
        std::string why;
        std::vector<Fact> facts;
    };
    struct Pass {
        Item item;
        std::size_t lane = 0;
        std::uint32_t signal = 0;  // 0 if it does not run
    };
    struct Resource {
        Item item;
        std::size_t heap = 0;
        std::uint64_t offset = 0;
        std::uint64_t size = 0;  // 0 if it is not in a heap
        std::size_t first = 0;
        std::size_t last = 0;
    };
    struct Edge {
        std::int64_t from = nothing;  // if it comes from outside
        std::size_t to = 0;
        std::size_t resource = 0;
        bool previous_frame = false;
    };
    struct Sync {
        Item item;
        std::string kind;  // "wait", "event" or "transfer"
        std::size_t from = 0;
        std::size_t to = 0;
    };

    static std::string pass_key(std::size_t index) { return "pass-" + std::to_string(index); }
    static std::string resource_key(std::size_t index) { return "resource-" + std::to_string(index); }
    static std::string sync_key(std::size_t index) { return "sync-" + std::to_string(index); }

    std::string title;
    std::string subtitle;
    std::vector<std::string> lanes;
    std::vector<Pass> passes;
    std::vector<Resource> resources;
    std::vector<Edge> edges;
    std::vector<Sync> syncs;
    std::vector<std::uint64_t> heaps;
    std::uint64_t unshared = 0;
    std::uint64_t peak_live = 0;
};

// The page with `"DIAGRAM"` where the data goes.
extern const std::string_view report_page;

std::string render_page(const Diagram& diagram);

}  // namespace frameloom
