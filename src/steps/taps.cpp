#include "steps/taps.hpp"

#include <unordered_map>

#include "core/text.hpp"

namespace frameloom::steps {

Taps find_taps(const Plan& plan, std::span<const std::string> names) {
    Taps taps{std::vector<bool>(plan.passes.size()), std::vector<bool>(plan.resources.size())};
    if (names.empty()) return taps;

    std::vector<std::string_view> known;
    known.reserve(plan.passes.size() + plan.resources.size());
    for (const PlannedPass& pass : plan.passes) known.emplace_back(pass.spec.name);
    for (const PlannedResource& resource : plan.resources) known.emplace_back(resource.spec.name);
    std::unordered_map<std::string_view, std::size_t> indices;
    for (const std::string_view name : known) indices.emplace(name, indices.size());

    for (const std::string& name : names) {
        const auto found = indices.find(name);
        if (found == indices.end()) {
            throw Error(ErrorCode::invalid_argument,
                        concat("the chain has no pass '", name, "' to read", did_you_mean(name, known)),
                        {.pass = name});
        }
        if (found->second < plan.passes.size()) {
            taps.passes[found->second] = true;
        } else {
            taps.resources[found->second - plan.passes.size()] = true;
        }
    }
    return taps;
}

}  // namespace frameloom::steps
