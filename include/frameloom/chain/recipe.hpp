#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "frameloom/chain/resource.hpp"
#include "frameloom/chain/spec.hpp"
#include "frameloom/core/pixels.hpp"

namespace frameloom {

/// A value that a recipe's user may change.
struct Parameter {
    std::string name;
    Value value;  ///< The default, which also fixes the type and the number of components.
    std::optional<double> min;
    std::optional<double> max;
    std::string description;
    bool structural = false;           ///< A change replans. Otherwise it is pushed by name to the owner's passes.
    std::vector<std::string> choices;  ///< Names for the integers 0, 1, 2 and so on.
    std::string owner;                 ///< Tells parameters of one name apart, as "OWNER.NAME".
    std::string declared_by;           ///< The name of the nested recipe that it came from, which also serves as OWNER.
    bool is_color = false;  ///< Its three or four numbers are red, green, blue and alpha, so a colour picker suits it.
    double step = 0;  ///< If positive, a control moves it by multiples of this from its default. A setting need not.
};

/// "OWNER.NAME", or "NAME" if it has no owner.
[[nodiscard]] std::string qualified_name(const Parameter& parameter);

/// How the planes "@luma" and "@chroma" (Cb, Cr) encode a picture, in terms of the values that a shader samples.
struct PlaneEncoding {
    double red_weight = 0.2126;  ///< Of the colour matrix; the default is BT.709.
    double blue_weight = 0.0722;
    bool full_range = false;
    std::uint32_t bits = 8;                 ///< A sampled 1.0 is the code 2^bits - 1.
    std::array<double, 2> chroma_offset{};  ///< Of a chroma sample from the centre of its luma block, in luma texels.

    bool operator==(const PlaneEncoding&) const = default;
};

/// What the host feeds a chain and asks of it.
struct ChainInputs {
    Shape input;
    /// Further images by their "@" names. One of unknown shape cannot be a source or an anchor. One of known shape
    /// takes the place of a chain's own texture of that name.
    std::map<std::string, std::optional<Shape>, std::less<>> externals{{"@motion", {}}, {"@depth", {}}};
    std::optional<PlaneEncoding> planes;  ///< Set where `externals` also holds the input as "@luma" and "@chroma".
    std::optional<Extent> output_size;
    /// Of the input. None means BT.709 with straight alpha: linear for a linear recipe, and sRGB for a stored one.
    std::optional<Encoding> encoding;
    /// What the host would like the result in. As with `output_size`, nothing is converted unless the chain does it.
    std::optional<Encoding> output_encoding;
    /// The input's size may change with every frame, so what is persistent should take the output's.
    bool input_size_varies = false;

    bool operator==(const ChainInputs&) const = default;
};

/// Why a pass was left out. Later releases may add codes.
enum class SkipCode : std::uint8_t {
    condition,      ///< A condition of its own does not hold.
    output_size,    ///< Its condition does not hold at this output size.
    missing_image,  ///< It needs an image that this input, or the passes before it, do not give.
};

/// A pass that a recipe left out, for the user to be told.
struct SkippedPass {
    std::string name;
    std::string reason;
    SkipCode code = SkipCode::condition;
    Location location = {};
};

/// Pictures that a chain brings along, by their "@" names.
using Textures = std::map<std::string, std::shared_ptr<const Pixels>, std::less<>>;

/// What a recipe makes. The last pass is the output.
struct Chain {
    std::vector<PassSpec> passes;
    Textures textures;
    std::vector<SkippedPass> skipped;
    std::vector<ResourceSpec> resources;
    std::vector<std::string> notes;  ///< For the user: what the chain asks for and does not get, such as sound.
};

/// Whether shaders see linear light or a file's own values.
enum class ColorMode : std::uint8_t { linear, stored };

/// A chain for any input: a function from shapes and parameters to passes.
struct Recipe {
    std::string name;  ///< The effect's name or the file's stem. "NAME." picks its parameters that have no owner.
    std::vector<Parameter> parameters;
    /// `structural` has every structural parameter, as "OWNER.NAME" if it has an owner. Must be a pure function.
    std::function<Chain(const ChainInputs& inputs, const Values& structural)> make;
    ColorMode input_color = ColorMode::linear;
    ColorMode output_color = ColorMode::linear;
    OutputKind output = OutputKind::color;
    std::vector<std::filesystem::path> files;  ///< What it was loaded from, for a host that reloads on change.
};

/// The recipe that always makes these passes.
[[nodiscard]] Recipe fixed_recipe(std::vector<PassSpec> passes);

/// The recipes in order, each fed the result of the one before. Nothing is converted between them.
/// Only the first sees the input's planes. Throws `invalid_argument` for an empty list.
///
/// If several recipes have a name, each one's passes, textures and parameters go under it, as "bloom.down0", or
/// "bloom-1.down0" and "bloom-2.down0" for a name that occurs twice. Otherwise they keep their names, unless an
/// earlier recipe has taken one: that gets "-2" appended.
[[nodiscard]] Recipe sequence(std::vector<Recipe> recipes);

/// The parameter that "NAME" or "OWNER.NAME" picks, or null. Throws `invalid_argument` if it picks several.
[[nodiscard]] const Parameter* find_parameter(const Recipe& recipe, std::string_view name);

/// Reads what follows the `=` of `--set name=text`: numbers with commas, true, false, or one of the parameter's
/// choices. Throws `invalid_argument`.
[[nodiscard]] Value parse_setting(const Recipe& recipe, std::string_view name, std::string_view text);

/// The same for many pairs of a name and a text, in time that follows their number. Of two with one name the last wins.
[[nodiscard]] Values parse_settings(const Recipe& recipe,
                                    const std::vector<std::pair<std::string, std::string>>& texts);

}  // namespace frameloom
