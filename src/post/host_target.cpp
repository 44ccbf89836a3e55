#include "post/host_target.hpp"

#include <algorithm>

namespace frameloom::post {

bool can_write_target(const Plan& plan, const InputLayout& layout, const steps::DeviceLimits& limits,
                      MemoryMode memory) {
    // Slots are shared among transients alone.
    if (!layout.target || memory == MemoryMode::slots) return false;
    const auto& [target, can_draw, can_store] = *layout.target;
    const PlannedPass& last = plan.output();
    const std::optional<Format> format = target.format.core();
    if (!format || target.extent != last.shape.extent || target.mips != 1 || target.layers != 1 || target.depth != 1 ||
        target.samples != 1) {
        return false;
    }
    if (last.spec.persistent || last.shape.mips > 1 || std::ranges::count(layout.taps, last.spec.name) > 0)
        return false;

    // Its own format may drop channels or clamp, and that must not be lost.
    const FormatInfo& own = format_info(last.shape.format);
    if (*format != last.shape.format && (own.channels < 4 || (!own.is_float && format_info(*format).is_float)))
        return false;
    if (std::holds_alternative<ComputeProgram>(last.spec.program)) return can_store && *format == last.shape.format;
    return can_draw && limits.support(*format).render;
}

}  // namespace frameloom::post
