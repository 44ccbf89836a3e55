#include "frameloom/effects/catalog.hpp"

#include <algorithm>
#include <array>

#include "frameloom/effects/effects.hpp"

namespace frameloom::effects {
namespace {

constexpr std::array catalog{
    Effect{"pyramid", "Halve the picture several times", pyramid},
    Effect{"blur", "Separable Gaussian blur", blur},
    Effect{"bloom", "Make bright areas glow", bloom},
    Effect{"aperture", "Depth of field with round highlights", aperture},
    Effect{"tonemap", "Fit high dynamic range to a display, by ACES or AgX", tonemap},
    Effect{"fxaa", "Smooth jagged edges in a single picture", fxaa},
    Effect{"sharpen", "Unsharp mask with a limit on halos", sharpen},
    Effect{"motion_blur", "Smear along motion vectors or the camera's motion", motion_blur},
    Effect{"taa", "Temporal anti-aliasing of jittered frames", taa},
    Effect{"fluid", "A fluid that stirs ink, or the picture", fluid},
    Effect{"distance_field", "Distance to the outline of bright shapes, as data", distance_field},
    Effect{"copy", "Change nothing, for a plain resize or conversion", copy},
};

}  // namespace

std::span<const Effect> all_effects() {
    return catalog;
}

const Effect* find_effect(std::string_view name) {
    const auto effect = std::ranges::find(catalog, name, &Effect::name);
    return effect == catalog.end() ? nullptr : &*effect;
}

}  // namespace frameloom::effects
