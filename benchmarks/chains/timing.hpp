#pragma once

#include <algorithm>
#include <chrono>
#include <vector>

namespace frameloom::benchmarks {

template <class Work>
double time_ms(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

inline double median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

struct FrameTimes {
    double wall_ms = 0;  // A frame, with frames submitted back to back.
    double cpu_ms = 0;   // The call that makes a frame, on an idle device so that it waits for nothing.
};

// Both sides of every comparison go through this. Each figure is a median; a round lasts about `round_ms`.
template <class Render, class Finish>
FrameTimes time_frames(const Render& render, const Finish& finish, double round_ms) {
    constexpr int rounds = 5;
    const auto run = [&](int frames) {
        return time_ms([&] {
                   for (int frame = 0; frame < frames; ++frame) render();
                   finish();
               }) /
               frames;
    };
    // The first frame may compile for many seconds, which is no time under load.
    run(1);
    // An idle GPU lowers its clocks, and takes a while under load to raise them again.
    int frames = 2;
    for (double warmed_ms = 0; warmed_ms < 2 * rounds * round_ms;) {
        const double frame_ms = run(frames);
        warmed_ms += frame_ms * frames;
        frames = std::max(static_cast<int>(round_ms / frame_ms), 2);
    }
    std::vector<double> wall, cpu;
    for (int round = 0; round < rounds; ++round) wall.push_back(run(frames));
    for (int frame = 0; frame < std::clamp(frames, rounds, 100); ++frame) {
        cpu.push_back(time_ms(render));
        finish();
    }
    return {median(wall), median(cpu)};
}

}  // namespace frameloom::benchmarks
