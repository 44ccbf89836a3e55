#include "media/video/damage_log.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "cli/messages.hpp"
#include "media/damaged_input.hpp"

namespace frameloom::app {

DamageLog::DamageLog(OnDamage policy, std::string failure, std::int64_t start_time)
    : policy_(policy), failure_(std::move(failure)), start_time_(start_time) {}

void DamageLog::add(Damage damage) {
    const std::scoped_lock lock(mutex_);
    ++(damage.type == AVMEDIA_TYPE_VIDEO ? frames_ : other_packets_);
    if (!first_ || damage.time < first_->time) first_ = std::move(damage);
}

bool DamageLog::has_stopped() const {
    const std::scoped_lock lock(mutex_);
    return first_ && !conceals();
}

std::string DamageLog::first_place() const {
    const Damage& damage = first_.value();
    const std::int64_t milliseconds = (std::max(damage.time, start_time_) - start_time_ + 500) / 1000;
    const std::int64_t seconds = milliseconds / 1000;
    return fmt::format("at {}:{:02}:{:02}.{:03}{} in stream {} ({}){}", seconds / 3600, seconds / 60 % 60, seconds % 60,
                       milliseconds % 1000, damage.frame ? fmt::format(", frame {},", *damage.frame) : "",
                       damage.stream, av_get_media_type_string(damage.type),
                       damage.detail.empty() ? "" : ": " + damage.detail);
}

std::string DamageLog::reason_for_stop() const {
    const std::scoped_lock lock(mutex_);
    return fmt::format("{}: the file is truncated or damaged {}; --on-damage continue conceals that and goes on",
                       failure_, first_place());
}

void DamageLog::throw_if_stopped() const {
    if (has_stopped()) throw DamagedInput(reason_for_stop());
}

void DamageLog::warn_of_concealed() const {
    const std::scoped_lock lock(mutex_);
    if (!first_) return;
    print_warning(fmt::format(
        "went on past {} damaged frame{}{}; the first damage is {}", frames_, frames_ == 1 ? "" : "s",
        other_packets_ == 0 ? "" : fmt::format(" and {} of the other tracks' packets", other_packets_), first_place()));
}

}  // namespace frameloom::app
