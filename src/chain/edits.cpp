#include "chain/edits.hpp"

#include <algorithm>

#include "chain/copies.hpp"
#include "chain/references.hpp"
#include "chain/refusals.hpp"

namespace frameloom {
namespace {

using Names = std::set<std::string, std::less<>>;

void require_passes(const std::vector<PassSpec>& passes, const Names& required) {
    std::vector<std::string_view> names;
    names.reserve(passes.size());
    for (const PassSpec& pass : passes) names.emplace_back(pass.name);
    for (const std::string& name : required) {
        if (std::ranges::find(names, name) == names.end()) throw UnknownPass(name, did_you_mean(name, names));
    }
}

// For each disabled pass, what its readers get instead: this frame's picture at its source.
using Bypasses = std::map<std::string, std::string, std::less<>>;

Bypasses find_bypasses(const std::vector<PassSpec>& passes, const Names& disabled) {
    Bypasses bypasses;
    std::string_view before = chain_input;
    for (const PassSpec& pass : passes) {
        if (disabled.contains(pass.name)) {
            const bool reads_the_past = pass.source_previous_frame || pass.source_frames_back > 0;
            const std::string_view source = pass.source.empty() || reads_the_past ? before : pass.source;
            const auto further = bypasses.find(source);
            bypasses.emplace(pass.name, further == bypasses.end() ? source : further->second);
        }
        before = pass.name;
    }
    return bypasses;
}

bool reroute(std::string& name, const Bypasses& bypasses) {
    const auto bypass = bypasses.find(name);
    if (bypass == bypasses.end()) return false;
    name = bypass->second;
    return true;
}

void reroute(Length& length, const Bypasses& bypasses) {
    if (reroute(length.name, bypasses) && length.name == chain_input) length.anchor = Anchor::input;
}

// In place of a disabled pass's previous frame comes this frame's picture, which must be there by then.
void require_bypass_ready(const PassSpec& reader, const std::string& name, const Bypasses& bypasses,
                          const Names& unready) {
    const auto bypass = bypasses.find(name);
    if (bypass == bypasses.end() || !unready.contains(bypass->second)) return;
    throw Error(ErrorCode::invalid_chain,
                concat("cannot disable '", name, "': '", reader.name, "' reads its previous frame, and runs too early ",
                       "to read '", bypass->second, "' instead; disable '", reader.name, "' first"),
                declaration_of(reader).location);
}

void reroute(PassSpec& pass, const Bypasses& bypasses, const Names& unready) {
    // A read of some frames back goes on as that, since the plan can keep the frames of any pass.
    if (pass.source_frames_back == 0) require_bypass_ready(pass, pass.source, bypasses, unready);
    for (const PassInput& input : pass.inputs) {
        if (input.frames_back == 0) require_bypass_ready(pass, input.from, bypasses, unready);
    }

    if (reroute(pass.source, bypasses)) pass.source_previous_frame = false;
    for (PassInput& input : pass.inputs) {
        if (reroute(input.from, bypasses)) input.previous_frame = false;
    }
    for_each_length(pass, [&](Length& length) { reroute(length, bypasses); });
}

std::vector<PassSpec> without_disabled(std::vector<PassSpec> passes, const Bypasses& bypasses) {
    if (bypasses.empty()) return passes;

    Names unready;
    for (const PassSpec& pass : passes) unready.insert(pass.name);
    std::vector<PassSpec> enabled;
    std::string before(chain_input);
    for (PassSpec& pass : passes) {
        if (pass.source.empty()) pass.source = before;
        before = pass.name;
        if (bypasses.contains(pass.name)) continue;
        reroute(pass, bypasses, unready);
        unready.erase(pass.name);
        enabled.push_back(std::move(pass));
    }
    // The output is the last pass, so a disabled last pass whose source lies further back leaves a copy of it.
    std::string output = before;
    if (reroute(output, bypasses) && (enabled.empty() || enabled.back().name != output)) {
        enabled.push_back(copy_pass(before, output));
    }
    return enabled;
}

}  // namespace

UnknownPass::UnknownPass(std::string_view pass, std::string_view hint)
    : Error(ErrorCode::invalid_argument, concat("the chain has no pass '", pass, "'", hint),
            {.pass = std::string(pass)}),
      name(pass) {}

std::pair<Edits::Site&, Edits::Site::iterator> Edits::locate(std::string_view name) {
    for (auto& [original, site] : sites_) {
        for (auto entry = site.begin(); entry != site.end(); ++entry) {
            if ((*entry ? (*entry)->name : original) == name) return {site, entry};
        }
    }
    const auto [added, is_new] = sites_.emplace(name, Site(1));
    if (!is_new) throw UnknownPass(name, "; it was removed or replaced");
    unconfirmed_.emplace(name);
    return {added->second, added->second.begin()};
}

void Edits::insert_before(std::string_view name, PassSpec pass) {
    const auto [site, entry] = locate(name);
    site.insert(entry, std::move(pass));
}

void Edits::insert_after(std::string_view name, PassSpec pass) {
    const auto [site, entry] = locate(name);
    site.insert(entry + 1, std::move(pass));
}

void Edits::replace(std::string_view name, PassSpec pass) {
    if (pass.name != name) disabled_.erase(std::string(name));
    *locate(name).second = std::move(pass);
}

void Edits::remove(std::string_view name) {
    disabled_.erase(std::string(name));
    const auto [site, entry] = locate(name);
    site.erase(entry);
}

void Edits::set_enabled(std::string_view name, bool enabled) {
    locate(name);
    if (enabled) {
        disabled_.erase(std::string(name));
    } else {
        disabled_.emplace(name);
    }
}

void Edits::forget(const std::string& name) {
    sites_.erase(name);
    disabled_.erase(name);
    unconfirmed_.erase(name);
}

std::vector<PassSpec> Edits::expand(std::vector<PassSpec> passes) const {
    require_passes(passes, unconfirmed_);
    std::vector<PassSpec> expanded;
    for (PassSpec& pass : passes) {
        const auto site = sites_.find(pass.name);
        if (site == sites_.end()) {
            expanded.push_back(std::move(pass));
        } else {
            for (const std::optional<PassSpec>& entry : site->second) expanded.push_back(entry.value_or(pass));
        }
    }
    return expanded;
}

Recipe Edits::applied_to(Recipe recipe) const {
    if (sites_.empty()) return recipe;
    recipe.make = [edits = *this, make = std::move(recipe.make)](const ChainInputs& inputs, const Values& structural) {
        Chain chain = make(inputs, structural);
        std::vector<PassSpec> passes = edits.expand(std::move(chain.passes));
        const Bypasses bypasses = find_bypasses(passes, edits.disabled_);
        chain.passes = without_disabled(std::move(passes), bypasses);
        for (ResourceSpec& resource : chain.resources) {
            for_each_length(resource, [&](Length& length) { reroute(length, bypasses); });
        }
        return chain;
    };
    return recipe;
}

}  // namespace frameloom
