#include "statistics.hpp"

#include <cstdio>

namespace deferred {
namespace {

// The first frames compile shaders and allocate memory, and are left out of the frame time.
constexpr std::uint64_t warmup_frames = 8;

double mebibytes(std::uint64_t bytes) {
    return static_cast<double>(bytes) / (1 << 20);
}

}  // namespace

void Statistics::count_frame(const frameloom::CompiledGraph& compiled) {
    if (++frames_ == warmup_frames) warm_ = Clock::now();
    if (frames_ > 1) return;
    for (const frameloom::PassInfo& pass : compiled.passes) {
        if (pass.is_culled()) culled_.append(culled_.empty() ? "" : ", ").append(pass.name);
    }
}

float Statistics::seconds() const {
    return std::chrono::duration<float>(Clock::now() - start_).count();
}

void Statistics::print(frameloom::vulkan::Backend& backend) const {
    backend.wait_idle();
    const std::chrono::duration<double, std::milli> warm_time = Clock::now() - warm_;
    const frameloom::vulkan::MemoryReport& memory = backend.memory();
    std::printf("device: %s\n", backend.properties().deviceName);
    std::printf("culled: %s\n", culled_.c_str());
    std::printf("transient memory: %.2f MiB unshared, %.2f MiB heap, %.2f MiB peak live\n",
                mebibytes(memory.unshared_bytes), mebibytes(memory.placed_bytes), mebibytes(memory.peak_live_bytes));
    if (frames_ > warmup_frames) {
        std::printf("frame time: %.3f ms\n", warm_time.count() / static_cast<double>(frames_ - warmup_frames));
    }
    for (const auto& time : backend.timings().passes) std::printf("%9.3f ms  %s\n", time.gpu_ms, time.name.c_str());
}

}  // namespace deferred
