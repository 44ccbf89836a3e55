#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "frameloom/video/processor.hpp"

#include "boundary.hpp"

namespace frameloom::c {

// What a chain that submits runs on. Results share it, since they lie in its memory.
struct OwnDevice {
    explicit OwnDevice(const std::string& name) : device(vkGetInstanceProcAddr, {.device = name}) {}

    vulkan::Device device;
    vulkan::Backend backend{device.handles(), {.frames_in_flight = FRAMELOOM_MAX_PENDING}};
};

// What a result must say of itself that its pixels do not.
struct PendingFrame {
    std::string layout;
    frameloom_picture output{};
    std::vector<std::string> taps;
};

// What a chain that records runs on.
struct HostDevice {
    explicit HostDevice(const frameloom_device& given);

    std::vector<std::string> feature_texts;
    std::vector<const char*> features;
    std::optional<vulkan::Backend> backend;
    std::optional<PostStack> stack;
    std::pair<ColorMode, ColorMode> colors;  // Of the source and the target that the stack is for.
    std::deque<std::uint64_t> recorded;      // The backend's frames that may not have finished.
    vulkan::Graph graph;
};

// A parameter, and what its pointers lead to.
struct ListedParameter : frameloom_parameter {
    std::string full_name;
    std::vector<double> numbers;
    std::vector<const char*> choice_names;
};

void list_parameters(frameloom_chain& chain);

// The time and the rate of a frame.
FrameInfo frame_at(const double* time, double frame_rate);

}  // namespace frameloom::c

struct frameloom_chain {
    // Null until a frame has run.
    [[nodiscard]] frameloom::PostStack* running_stack() {
        if (!has_run) return nullptr;
        return host ? &*host->stack : &processor->stack();
    }

    frameloom::Recipe recipe;
    frameloom::PostOptions options;  // With the settings so far.
    std::string device_name;
    std::vector<frameloom::c::ListedParameter> parameters;
    std::string text;  // The latest that was lent out.
    bool has_run = false;

    std::shared_ptr<frameloom::c::OwnDevice> own;
    std::optional<frameloom::video::Processor> processor;
    std::deque<frameloom::c::PendingFrame> pending;
    std::optional<frameloom::c::HostDevice> host;
};
