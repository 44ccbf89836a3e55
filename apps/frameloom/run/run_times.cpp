#include "run/run_times.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace frameloom::app {

void PassTimes::add_frame(std::vector<PassStatus> passes) {
    if (!std::ranges::equal(passes, means_, {}, &PassStatus::name, &PassStatus::name)) frames_ = 0;
    ++frames_;
    for (std::size_t index = 0; frames_ > 1 && index < passes.size(); ++index) {
        const double before = means_[index].gpu_ms;
        passes[index].gpu_ms = before + (passes[index].gpu_ms - before) / static_cast<double>(frames_);
    }
    means_ = std::move(passes);
}

void StageTimes::add(RunStage stage, std::chrono::duration<double, std::milli> time) {
    if (time.count() <= 0) return;
    busy_nanoseconds_.at(static_cast<std::size_t>(stage)) +=
        std::chrono::duration_cast<std::chrono::nanoseconds>(time).count();
}

void StageTimes::add_frame(const video::DeviceTimes& times) {
    using Milliseconds = std::chrono::duration<double, std::milli>;
    add(RunStage::upload, Milliseconds(times.upload_ms));
    add(RunStage::render, Milliseconds(times.render_ms));
    add(RunStage::readback, Milliseconds(times.readback_ms));
    ++frames_;
}

std::string StageTimes::table() const {
    const double wall_ms = std::chrono::duration<double, std::milli>(end_ - start_.load()).count();
    const auto frames = static_cast<double>(frames_);
    std::string text = fmt::format("{:8}  {:>4}  {:>10}\n", "stage", "busy", "ms a frame");
    std::size_t slowest = 0;
    for (std::size_t stage = 0; stage < names.size(); ++stage) {
        const double busy_ms = 1e-6 * static_cast<double>(busy_nanoseconds_[stage]);
        // The device may have begun the first frame before the clock did.
        const double share = std::min(busy_ms / wall_ms, 1.0);
        text += fmt::format("{:8}  {:3.0f}%  {:10.3f}\n", names[stage], 100 * share, busy_ms / frames);
        if (busy_nanoseconds_[stage] > busy_nanoseconds_[slowest]) slowest = stage;
    }
    return text + fmt::format("{:.1f} frames a second after start-up; the slowest stage is {}\n",
                              1e3 * frames / wall_ms, names[slowest]);
}

std::string RunTimes::tables(std::string_view device) const {
    std::vector<PassStatus> rows = passes.means();
    rows.insert(rows.end(), conversions.means().begin(), conversions.means().end());
    std::size_t width = std::string_view("total").size();
    for (const PassStatus& pass : rows) width = std::max(width, pass.name.size());
    std::string text = fmt::format("{:{}}  {:8}  {:>9}\n", "pass", width, "stage", "GPU ms");
    double total = 0;
    for (const PassStatus& pass : rows) {
        const char* stage = pass.stage == Stage::compute ? "compute" : "fragment";
        text += fmt::format("{:{}}  {:8}  {:9.3f}{}{}\n", pass.name, width, stage, pass.gpu_ms,
                            pass.note.empty() ? "" : "  ", pass.note);
        total += pass.gpu_ms;
    }
    const std::string frames =
        passes.frames() == 1 ? "one frame" : fmt::format("the mean of {} frames", passes.frames());
    text += fmt::format("{:{}}  {:8}  {:9.3f}  {} on {}\n", "total", width, "", total, frames, device);
    return text + "\n" + stages.table();
}

}  // namespace frameloom::app
