#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "frameloom/graph/graph.hpp"

// The graphs that are measured. Every frame is declared, compiled and executed; callbacks only count.

namespace frameloom::workloads {

struct Counters : PassResources {
    std::uint64_t passes = 0;
    std::uint64_t alive = 0;
};

struct CountedTexture {
    struct Descriptor {
        std::uint32_t width = 0;
        std::uint32_t height = 0;
        std::uint32_t texel_bytes = 0;
    };
    enum class Access : std::uint8_t { sampled, attachment };

    static CountedTexture create(const Descriptor&, const ResourceInfo&, Counters& counters) {
        ++counters.alive;
        return {&counters};
    }
    void destroy() const { --counters->alive; }

    Counters* counters = nullptr;
};

struct Workload {
    std::string_view name;
    bool is_wide;  // the last pass reads every texture, and the others read none
    std::size_t queue_count;
    bool differs = false;  // from the frame before, in its last pass, where that is found out latest
};

// Pass i makes texture i and reads textures i-1, i-3 and i-8. The last pass also writes an import.
inline constexpr Workload reference{"reference", false, 1};
inline constexpr Workload wide{"wide", true, 1};
// The reference graph with pass i on queue i % 3, each queue with its own transfers, through a recycle queue.
inline constexpr Workload three_queues{"three_queues", false, 3};
inline constexpr Workload changing{"changing", false, 1, true};
inline constexpr std::array all{reference, changing, wide, three_queues};

class FrameLoop : QueueBackend {
public:
    const CompiledGraph& run(const Workload& workload, std::size_t pass_count) {
        graph_.reset();
        declare(workload, pass_count);
        ++frame_;
        const CompiledGraph& compiled = graph_.compile({.memory_requirements = texel_bytes});
        if (workload.queue_count == 1) {
            graph_.execute(counters_);
        } else {
            graph_.execute(counters_, *this, recycle_);
        }
        return compiled;
    }

    [[nodiscard]] const GraphCore& graph() const { return graph_; }
    [[nodiscard]] std::uint64_t passes_run() const { return counters_.passes; }

private:
    using Access = CountedTexture::Access;
    using Builder = BasicPassBuilder<Counters>;

    static MemoryRequirements texel_bytes(const ResourceInfo& resource) {
        const CountedTexture::Descriptor& texture = *resource.descriptor<CountedTexture>();
        return {.size = std::uint64_t{texture.width} * texture.height * texture.texel_bytes};
    }

    void declare(const Workload& workload, std::size_t pass_count) {
        const auto back_buffer = graph_.import_resource("back buffer", {1920, 1080, 4}, CountedTexture{});
        textures_.clear();
        for (std::size_t i = 0; i < pass_count; ++i) {
            const bool is_last = i + 1 == pass_count;
            const auto setup = [&](Builder& pass) {
                if (workload.queue_count > 1) pass.set_queue(static_cast<QueueId>(i % workload.queue_count));
                if (!workload.is_wide) {
                    for (const std::size_t back : {1, 3, 8}) {
                        if (back <= i) pass.read(textures_[i - back], Access::sampled);
                    }
                } else if (is_last) {
                    for (const Handle<CountedTexture> texture : textures_) pass.read(texture, Access::sampled);
                }
                if (is_last) {
                    if (workload.differs && i >= 10) pass.read(textures_[i - 9 - frame_ % 2], Access::sampled);
                    (void)pass.write(back_buffer, Access::attachment);
                }
                const CountedTexture::Descriptor shape{1920U >> i % 4, 1080U >> i % 4, i % 3 == 0 ? 8U : 4U};
                return pass.write(pass.create<CountedTexture>("texture", shape), Access::attachment);
            };
            textures_.push_back(
                graph_.add_pass("pass", setup, [](Handle<CountedTexture>, Counters& counters) { ++counters.passes; }));
        }
    }

    // A device that is done as soon as it is asked.
    void after_pass(const PassInfo& pass) override { ++timelines_[index_of(pass.queue)]; }
    std::uint64_t completed(QueueId queue) override { return timelines_[index_of(queue)]; }
    std::uint64_t timeline_base(QueueId queue) override { return timelines_[index_of(queue)]; }

    std::size_t frame_ = 0;
    Counters counters_;
    BasicGraph<Counters> graph_;
    RecycleQueue recycle_;
    TimelineValues timelines_{};
    std::vector<Handle<CountedTexture>> textures_;
};

}  // namespace frameloom::workloads
