#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "frameloom/chain/recipe.hpp"

#include "chain/setting_index.hpp"

// Which parameter a setting means, and which values it takes.
namespace frameloom {

// "outer.inner", or whichever of the two is not empty.
std::string dotted(std::string_view outer, std::string_view inner);

// The OWNER of a setting that ends in this NAME: empty for the name alone, and nothing if it ends otherwise.
// Names may hold dots themselves, so a setting cannot be split without knowing the candidates.
std::optional<std::string_view> owner_in_setting(std::string_view setting, std::string_view name);

// How well the OWNER of a setting fits a pass or an owner, best first. Only the best fit counts, so that everything
// has a spelling that picks it alone.
enum class Fit : std::uint8_t {
    exact,      // "look.glow" for "look.glow"
    last_part,  // "glow" for "look.glow"
    encloses,   // "look", or no OWNER at all, for "look.glow"
    none,
};

Fit fit_of(std::string_view wanted, std::string_view path, const Recipe& recipe);
Fit fit_of(std::string_view setting, const Parameter& parameter, const Recipe& recipe);

// The setting that picks this name of this owner, and no other.
std::string exact_setting(const Recipe& recipe, std::string_view owner, std::string_view name);

[[noreturn]] void refuse_ambiguous(std::string_view setting, std::string_view one, std::string_view other);

// `find_parameter` for many settings. It borrows the recipe.
class ParameterIndex {
public:
    explicit ParameterIndex(const Recipe& recipe);

    [[nodiscard]] const Parameter* find(std::string_view setting) const;

    // Also takes "PASS.NAME" for the one parameter of that name, since passes are not known before planning.
    [[nodiscard]] const Parameter* likely(std::string_view setting) const;

private:
    const Recipe& recipe_;
    SettingIndex index_;
};

// `value` in the parameter's type. Throws `invalid_argument` for a wrong type, count or range, naming `setting`.
Value checked_value(const Parameter& parameter, Value value, std::string_view setting);

}  // namespace frameloom
