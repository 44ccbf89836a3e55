#pragma once

#include <string>
#include <vector>

#include "frameloom/chain/recipe.hpp"

#include "core/color/conversion.hpp"

namespace frameloom::effects {

// The GLSL of "convert/curves.glsl", and expressions in its terms for the light of `values` and the values of `light`.
// They take the curves of a profile for a power of the encoding's gamma.
std::string curve_functions();
std::string decoded(const Encoding& encoding, const std::string& values);
std::string encoded(const Encoding& encoding, const std::string& light);

// A table of floats for a shader to fetch from. Curves are an image, and a cube a volume.
ResourceSpec curves_resource(std::span<const Texel> entries);
ResourceSpec cube_resource(std::span<const Texel> entries, std::uint32_t side);

// Writes one pass of "convert/color.frag", statement by statement.
class ColorPass {
public:
    explicit ColorPass(std::string name) : name_(std::move(name)) {}

    void add(const color::Operation& step);
    void assign(const std::string& expression);  // To `rgb`.

    // Returns the name of its sampler.
    std::string add_table(ResourceSpec table);

    // The pass with its tables, for a source in `source`.
    [[nodiscard]] Chain finish(Format source, Format target) &&;

private:
    std::string name_;
    std::string steps_;
    std::string declarations_;
    std::vector<PassInput> inputs_;
    std::vector<ResourceSpec> tables_;
};

// No pass if the two mean the same.
Chain conversion_pass(std::string name, const Encoding& from, const Encoding& to, Format source, Format target);

}  // namespace frameloom::effects
