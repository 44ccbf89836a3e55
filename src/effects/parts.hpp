#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "frameloom/chain/recipe.hpp"

#include "effects/embedded.hpp"

// What the effects are put together from.
namespace frameloom::effects {

// A number that is pushed to the shaders that declare it.
Parameter live(std::string name, Value value, double min, double max, std::string description);

// A number that shapes the chain.
Parameter structural(std::string name, Value value, double min, double max, std::string description);

// A switch that shapes the chain.
Parameter toggle(std::string name, bool value, std::string description);

// One of several names, pushed as its index. The first is the default.
Parameter choice(std::string name, std::vector<std::string> choices, std::string description);

// The value of a structural parameter.
template <class Number>
Number setting(const Values& values, const std::string& name) {
    return static_cast<Number>(values.at(name).numbers.at(0));
}

// Half floats, unless they would lose some of the input's precision or range.
Format result_format(const ChainInputs& inputs);

// A pass of the size of its source, which is the pass before.
PassSpec effect_pass(std::string name, std::string_view shader, Format format, Defines defines = {});

// A pass that halves its source, with a shader that includes "halve.glsl".
PassSpec halving_pass(std::string name, Format format, std::string_view shader = "halve.frag", Defines defines = {});

// A pass that returns to the input's size, and reads the input as "pictureTex".
PassSpec full_size_pass(std::string name, std::string_view shader, Format format, Defines defines = {});

// Whether the input has alpha that a blur is to spread.
bool is_transparent(const ChainInputs& inputs);

// Whether its colour must also be multiplied by alpha before it is filtered.
bool needs_weighting(const ChainInputs& inputs);

// "TRANSPARENT", for such an input.
Defines alpha_defines(const ChainInputs& inputs);

Encoding premultiplied(Encoding encoding);

// The passes of a blur that treats all four channels alike, made fit for the input's kind of alpha.
Chain weighted_blur(const ChainInputs& inputs, std::vector<PassSpec> passes);

// A sampler that is not filtered, as depths, vectors and coordinates must not be.
PassInput unfiltered(std::string sampler, std::string from);

// A pass with a shader that includes "scene_motion.glsl", bound as the switches `use_motion` and `use_depth` say.
PassSpec scene_motion_pass(std::string name, std::string_view shader, Format format, const Values& switches);

}  // namespace frameloom::effects
