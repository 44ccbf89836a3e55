#include "run/pass_times.hpp"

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

std::string PassTimes::table(std::string_view device) const {
    std::size_t width = std::string_view("total").size();
    for (const PassStatus& pass : means_) width = std::max(width, pass.name.size());
    std::string text = fmt::format("{:{}}  {:8}  {:>9}\n", "pass", width, "stage", "GPU ms");
    double total = 0;
    for (const PassStatus& pass : means_) {
        const char* stage = pass.stage == Stage::compute ? "compute" : "fragment";
        text += fmt::format("{:{}}  {:8}  {:9.3f}{}{}\n", pass.name, width, stage, pass.gpu_ms,
                            pass.note.empty() ? "" : "  ", pass.note);
        total += pass.gpu_ms;
    }
    const std::string frames = frames_ == 1 ? "one frame" : fmt::format("the mean of {} frames", frames_);
    return text + fmt::format("{:{}}  {:8}  {:9.3f}  {} on {}\n", "total", width, "", total, frames, device);
}

}  // namespace frameloom::app
