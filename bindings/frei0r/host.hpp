#pragma once

#include <optional>

namespace frameloom::frei0r {

// The program that has loaded the plugin. FFmpeg departs from frei0r's rules in two ways.
class Host {
public:
    // `caller` is an address in its code.
    explicit Host(const void* caller);

    // For each frame in turn.
    double seconds(double time);

    // Whether it may give rows of this width with padding, which the interface cannot tell of.
    [[nodiscard]] bool may_pad_rows(unsigned width) const;

private:
    unsigned filter_version_ = 0;  // Of libavfilter, if that is the caller.
    double units_a_second_ = 1;
    std::optional<double> last_time_;
};

}  // namespace frameloom::frei0r
