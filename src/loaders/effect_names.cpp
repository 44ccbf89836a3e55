#include "loaders/effect_names.hpp"

#include "frameloom/core/error.hpp"
#include "frameloom/effects/catalog.hpp"

#include "core/text.hpp"

namespace frameloom {

Recipe load_effect(std::string_view name) {
    if (const effects::Effect* effect = effects::find_effect(name)) return effect->recipe();
    std::vector<std::string_view> known;
    std::string all;
    for (const effects::Effect& effect : effects::all_effects()) {
        known.push_back(effect.name);
        all += concat(all.empty() ? "; the effects are " : ", ", effect.name);
    }
    const std::string nearest = did_you_mean(name, known);
    throw Error(ErrorCode::invalid_chain, concat("unknown effect '", name, "'", nearest.empty() ? all : nearest));
}

}  // namespace frameloom
