#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <string>

#include "media/ffmpeg.hpp"

namespace frameloom::app {

enum class OnDamage : std::uint8_t { stop, conceal };

// A place where a video file is not what it should be.
struct Damage {
    int stream = 0;
    AVMediaType type = AVMEDIA_TYPE_VIDEO;
    std::int64_t time = 0;  // In microseconds of the file's clock.
    std::optional<std::uint64_t> frame;
    std::string detail;
};

// The damage met in one input, by the thread that reads its picture and by the one that carries its other tracks.
class DamageLog {
public:
    // `failure` begins its messages, whose times count from `start_time`.
    DamageLog(OnDamage policy, std::string failure, std::int64_t start_time);

    void add(Damage damage);

    [[nodiscard]] bool conceals() const { return policy_ == OnDamage::conceal; }

    // Whether the input is to be treated as if it had ended.
    [[nodiscard]] bool has_stopped() const;

    // Once it has stopped: where, and the way out.
    [[nodiscard]] std::string reason_for_stop() const;

    // Throws that as `DamagedInput`.
    void throw_if_stopped() const;

    // Counts what was concealed, if anything was.
    void warn_of_concealed() const;

private:
    [[nodiscard]] std::string first_place() const;

    OnDamage policy_;
    std::string failure_;
    std::int64_t start_time_;
    mutable std::mutex mutex_;
    std::optional<Damage> first_;
    std::uint64_t frames_ = 0;
    std::uint64_t other_packets_ = 0;
};

}  // namespace frameloom::app
