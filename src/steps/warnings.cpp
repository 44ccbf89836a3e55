#include "steps/warnings.hpp"

#include <algorithm>
#include <set>

#include "chain/liveness.hpp"
#include "chain/refusals.hpp"
#include "steps/block_values.hpp"

namespace frameloom::steps {
namespace {

using MemberNames = std::set<std::string_view>;

MemberNames members_of(const shader::Shader& shader) {
    MemberNames names;
    const auto add = [&](const shader::Block& block) {
        for (const shader::Member& member : block.members) names.insert(member.name);
    };
    if (shader.push_constants) add(*shader.push_constants);
    std::ranges::for_each(shader.uniform_blocks, add);
    return names;
}

std::string nearest_member(std::string_view name, const MemberNames& members) {
    return did_you_mean(name, std::vector(members.begin(), members.end()));
}

void warn_of_unread_passes(const Plan& plan, const PlanShaders& shaders, std::vector<std::string>& warnings) {
    // An input that the shader never samples keeps nothing alive, whatever the plan says.
    std::vector<PassUse> uses(plan.passes.size(), {.must_run = true});
    uses.back().is_kept = true;
    for (std::size_t index = 0; index < plan.passes.size(); ++index) {
        const PassShader& reader = shaders.passes[index];
        for (std::size_t sampler = 0; sampler < reader.inputs.size(); ++sampler) {
            const std::optional<std::size_t> read = plan.passes[index].inputs[reader.inputs[sampler]].pass;
            if (read && *read != index && reader.shader->samplers[sampler].used) uses[index].reads.push_back(*read);
        }
    }
    const std::vector<PassLife> lives = find_liveness(uses);
    for (std::size_t index = 0; index < plan.passes.size(); ++index) {
        if (plan.passes[index].spec.foreign) continue;
        if (lives[index].last_reader >= 0 || std::ranges::any_of(shaders.passes[index].storage, &StorageUse::written))
            continue;
        warnings.push_back(about_pass(plan.passes[index].spec,
                                      "is read by no other pass, so it does not "
                                      "affect the result"));
    }
}

void warn_of_unused_values(const Recipe& recipe, const Plan& plan, const PlanShaders& shaders,
                           std::vector<std::string>& warnings) {
    std::map<std::string_view, MemberNames> members_by_owner;
    std::set<std::string_view> foreign_owners;
    for (std::size_t index = 0; index < plan.passes.size(); ++index) {
        const PassSpec& pass = plan.passes[index].spec;
        if (pass.foreign) {
            foreign_owners.insert(pass.owner);
            continue;
        }
        MemberNames members = members_of(*shaders.passes[index].shader);
        for (const auto& [name, value] : pass.push) {
            if (members.contains(name)) continue;
            warnings.push_back(about_pass(pass, "pushes '", name, "', which its shader does not declare",
                                          nearest_member(name, members)));
        }
        members_by_owner[pass.owner].merge(members);
    }
    for (const Parameter& parameter : recipe.parameters) {
        const MemberNames& members = members_by_owner[parameter.owner];
        if (parameter.structural || foreign_owners.contains(parameter.owner) || members.contains(parameter.name))
            continue;
        warnings.push_back(concat("no shader declares the parameter '", parameter.owner,
                                  parameter.owner.empty() ? "" : ".", parameter.name, "'",
                                  nearest_member(parameter.name, members)));
    }
}

}  // namespace

std::vector<std::string> find_warnings(const Recipe& recipe, const Plan& plan, const PlanShaders& shaders) {
    std::vector<std::string> warnings;
    for (std::size_t index = 0; index < plan.passes.size(); ++index) {
        fill_blocks(*shaders.passes[index].shader, plan.passes[index], warnings);
    }
    warn_of_unread_passes(plan, shaders, warnings);
    warn_of_unused_values(recipe, plan, shaders, warnings);
    return warnings;
}

}  // namespace frameloom::steps
