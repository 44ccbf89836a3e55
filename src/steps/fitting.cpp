#include "steps/fitting.hpp"

#include <algorithm>

#include "chain/refusals.hpp"
#include "shader/lower/retarget.hpp"

namespace frameloom::steps {
namespace {

template <class... Parts>
[[noreturn]] void refuse_misfit(const PlannedPass& pass, const Parts&... parts) {
    throw pass_error(ErrorCode::invalid_shader, pass.spec, parts...);
}

ResourceForm form_of(shader::Dimension dimension) {
    if (dimension == shader::Dimension::flat) return ResourceForm::image;
    return dimension == shader::Dimension::volume ? ResourceForm::volume : ResourceForm::cube;
}

void check_form(const PlannedPass& pass, std::string_view variable, ResourceForm declared, std::string_view name,
                ResourceForm bound) {
    if (declared == bound) return;
    refuse_misfit(pass, "binds the ", to_string(bound), " '", name, "' to '", variable,
                  "', which its shader declares as ", declared == ResourceForm::image ? "a 2D " : "a ",
                  to_string(declared));
}

std::size_t input_for(const shader::Sampler& sampler, const PlannedPass& pass) {
    const auto named = std::ranges::find(pass.inputs, sampler.name, &PlannedInput::sampler);
    if (named != pass.inputs.end()) return named - pass.inputs.begin();
    if (pass.spec.foreign && !sampler.used) return 0;
    if (!pass.spec.foreign && sampler.declared_set == 0 && sampler.declared_binding < pass.inputs.size())
        return sampler.declared_binding;

    std::vector<std::string_view> names;
    names.reserve(pass.inputs.size());
    for (const PlannedInput& input : pass.inputs) names.emplace_back(input.sampler);
    if (pass.spec.foreign) {
        refuse_misfit(pass, "samples '", sampler.name,
                      "', which is no texture of the chain and no pass that runs before it",
                      did_you_mean(sampler.name, names));
    }
    refuse_misfit(pass, "binds nothing to the sampler '", sampler.name, "' (set ", sampler.declared_set, ", binding ",
                  sampler.declared_binding, ") of its shader; add an entry for it to the pass's inputs",
                  did_you_mean(sampler.name, names));
}

void fit_samplers(PassShader& fitted, const PlannedPass& pass, const Plan& plan) {
    for (const shader::Sampler& sampler : fitted.shader->samplers) {
        const PlannedInput& input = pass.inputs[fitted.inputs.emplace_back(input_for(sampler, pass))];
        const ResourceForm bound = input.resource ? plan.resources[*input.resource].spec.form : ResourceForm::image;
        if (sampler.used) check_form(pass, sampler.name, form_of(sampler.dimension), input.from, bound);
    }
}

std::optional<std::size_t> resource_for(std::string_view variable, const PlannedPass& pass) {
    const auto found = std::ranges::find(pass.spec.storage, variable, &PassStorage::variable);
    if (found == pass.spec.storage.end()) return std::nullopt;
    return pass.storage[found - pass.spec.storage.begin()];
}

[[noreturn]] void refuse_unbound(const PlannedPass& pass, std::string_view what, std::string_view variable) {
    std::vector<std::string_view> names;
    names.reserve(pass.spec.storage.size());
    for (const PassStorage& storage : pass.spec.storage) names.emplace_back(storage.variable);
    refuse_misfit(pass, "binds nothing to the ", what, " '", variable,
                  "' of its shader; add an entry for it to the pass's storage", did_you_mean(variable, names));
}

void fit_buffers(PassShader& fitted, const PlannedPass& pass, const Plan& plan) {
    for (std::size_t index = 0; index < fitted.shader->storage_buffers.size(); ++index) {
        const shader::StorageBuffer& block = fitted.shader->storage_buffers[index];
        if (!block.used) continue;
        const std::optional<std::size_t> resource = resource_for(block.name, pass);
        if (!resource) refuse_unbound(pass, "buffer block", block.name);
        const ResourceSpec& spec = plan.resources[*resource].spec;
        check_form(pass, block.name, ResourceForm::buffer, spec.name, spec.form);
        if (const std::uint64_t least = std::uint64_t{block.bytes} + block.element_bytes; spec.bytes < least) {
            refuse_misfit(pass, "binds '", spec.name, "' of ", spec.bytes, " bytes to the block '", block.name,
                          "', which takes ", least, "; make the buffer larger");
        }
        fitted.storage.push_back({*resource, true, index, block.binding, block.read, block.written});
    }
}

// As for a target, the image's real format holds, whatever the shader declares.
void give_format(PassShader& fitted, std::size_t image, const ResourceSpec& spec, const PlannedPass& pass) {
    if (fitted.shader->storage_images[image].format == spec.format) return;
    try {
        fitted.shader = std::make_shared<shader::Shader>(shader::declare_format(*fitted.shader, image, spec.format));
    } catch (const Error& error) {
        throw pass_error(error.code(), pass.spec, "has '", spec.name, "' as storage, which cannot be in ",
                         to_string(spec.format), "; give it a format such as rgba8 or rgba16f");
    }
}

// Returns the used storage images that the pass's storage does not name.
std::vector<std::size_t> fit_images(PassShader& fitted, const PlannedPass& pass, const Plan& plan) {
    std::vector<std::size_t> unnamed;
    for (std::size_t index = 0; index < fitted.shader->storage_images.size(); ++index) {
        const shader::StorageImage image = fitted.shader->storage_images[index];
        if (!image.used) continue;
        const std::optional<std::size_t> resource = resource_for(image.name, pass);
        if (!resource) {
            unnamed.push_back(index);
            continue;
        }
        const ResourceSpec& spec = plan.resources[*resource].spec;
        check_form(pass, image.name, form_of(image.dimension), spec.name, spec.form);
        give_format(fitted, index, spec, pass);
        fitted.storage.push_back({*resource, false, index, image.binding, image.read, image.written});
    }
    return unnamed;
}

void find_target(PassShader& fitted, std::span<const std::size_t> unnamed, const PlannedPass& pass) {
    const shader::Shader& shader = *fitted.shader;
    const bool is_compute = shader.kind == shader::ShaderKind::compute;
    for (const std::size_t index : unnamed) {
        const shader::StorageImage& image = shader.storage_images[index];
        if (!is_compute || image.dimension != shader::Dimension::flat)
            refuse_unbound(pass, "storage image", image.name);
    }
    if (unnamed.size() == 1) fitted.target_image = unnamed.front();
    if (unnamed.size() == 1 || !is_compute || (unnamed.empty() && shader.writes_storage())) return;
    refuse_misfit(pass, "has a compute shader that uses ", unnamed.size(), " storage images",
                  pass.spec.storage.empty() ? "" : " besides its storage",
                  "; it must write exactly one image2D, the pass's target, and name any other under storage");
}

// Two variables for one resource would need `coherent` and barriers that no shader is written with.
void check_bound_once(const PassShader& fitted, const PlannedPass& pass, const Plan& plan) {
    for (const StorageUse& use : fitted.storage) {
        if (!use.written || std::ranges::count(fitted.storage, use.resource, &StorageUse::resource) == 1) continue;
        refuse_misfit(pass, "writes '", plan.resources[use.resource].spec.name,
                      "' and has it under a second name too; use one variable for it");
    }
}

}  // namespace

PassShader fit_to_pass(std::shared_ptr<const shader::Shader> shader, const PlannedPass& pass, const Plan& plan) {
    PassShader fitted{.shader = std::move(shader)};
    find_target(fitted, fit_images(fitted, pass, plan), pass);
    fit_buffers(fitted, pass, plan);
    fit_samplers(fitted, pass, plan);
    check_bound_once(fitted, pass, plan);
    return fitted;
}

void check_targets_are_written(const Plan& plan, const PlanShaders& shaders) {
    for (std::size_t index = 0; index < plan.passes.size(); ++index) {
        const PlannedPass& pass = plan.passes[index];
        const PassShader& fitted = shaders.passes[index];
        if (!fitted.writes_target() && (pass.spec.persistent || &pass == &plan.output())) {
            refuse_misfit(pass, pass.spec.persistent ? "is kept for later frames" : "is the chain's result",
                          ", but its shader writes only storage; give it an image2D as its target");
        }
        for (std::size_t sampler = 0; sampler < fitted.inputs.size(); ++sampler) {
            const PlannedInput& input = pass.inputs[fitted.inputs[sampler]];
            if (!fitted.shader->samplers[sampler].used || !input.pass || shaders.passes[*input.pass].writes_target())
                continue;
            refuse_misfit(pass, "reads '", input.from, "', whose shader writes only storage; name another ",
                          &input == pass.inputs.data() ? "source" : "image");
        }
    }
}

}  // namespace frameloom::steps
