#include "chain/references.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <unordered_map>

#include "chain/refusals.hpp"

namespace frameloom {
namespace {

bool is_blank(std::string_view name) {
    return name.find_first_not_of(" \t\r\n") == std::string_view::npos;
}

void check_bound_values(const PassSpec& spec) {
    std::set<std::string_view> members;
    for (const BoundValue& value : spec.bind) {
        if (is_blank(value.member)) refuse_pass(spec, "binds a value to a blank name");
        if (!members.insert(value.member).second) refuse_pass(spec, "binds '", value.member, "' twice");
        if (spec.push.contains(value.member)) {
            refuse_pass(spec, "both pushes and binds '", value.member, "'; keep one of the two");
        }
    }
}

template <class Spec>
void check_no_zero(const Spec& spec) {
    for_each_length(spec, [&](const Length& length) {
        if (length.numerator > 0 && length.denominator > 0) return;
        throw declaration_of(spec).error(ErrorCode::invalid_chain,
                                         "has a zero in its size; sizes and fractions must be positive");
    });
}

void check_declaration(const PassSpec& spec) {
    if (is_outside_name(spec.name)) {
        refuse_pass(spec, "has a reserved name: '@' marks what comes from outside the chain");
    }
    if (spec.mips == 0) refuse_pass(spec, "asks for 0 mips; the least is 1");
    check_no_zero(spec);
    const auto* compute = std::get_if<ComputeProgram>(&spec.program);
    if (compute && compute->block && std::min(compute->block->width, compute->block->height) == 0) {
        refuse_pass(spec, "has a block of ", to_string(*compute->block), "; it must cover at least one texel");
    }
    if (spec.source_previous_frame && spec.source.empty()) {
        refuse_pass(spec, "asks for the previous frame of its source but names none; set source to a persistent pass");
    }
    // The precision of a simulation's state must not drift with whatever feeds it.
    if (spec.persistent && !spec.format) {
        refuse_pass(spec,
                    "is persistent, so its format cannot follow its source; give it one such as format = \"rgba16f\"");
    }
    check_bound_values(spec);
}

class ChainNames {
public:
    ChainNames(const Chain& chain, const ChainInputs& inputs) : chain_(chain), inputs_(inputs) {
        for (const PassSpec& spec : chain.passes) add_pass(spec);
        for (const ResourceSpec& spec : chain.resources) {
            if (!resources_.emplace(spec.name, resources_.size()).second) refuse_resource(spec, "has a duplicate name");
            check_no_zero(spec);
        }
        for (const auto& texture : chain.textures) resources_.emplace(texture.first, resources_.size());
    }

    [[nodiscard]] std::vector<PlannedInput> inputs_of(std::size_t index) const {
        const PassSpec& spec = chain_.passes[index];
        std::vector<PlannedInput> inputs{look_up(index, source_of(index))};
        std::set<std::string_view> samplers{source_sampler};
        for (const PassInput& input : spec.inputs) {
            if (is_blank(input.sampler)) refuse_pass(spec, "has an input with a blank sampler name");
            if (is_blank(input.from)) refuse_pass(spec, "does not say what sampler '", input.sampler, "' reads");
            if (!samplers.insert(input.sampler).second) refuse_pass(spec, "binds sampler '", input.sampler, "' twice");
            inputs.push_back(look_up(index, input));
        }
        if (!has_shape(inputs.front().from)) {
            refuse_pass(spec, "has '", spec.source, "' as its source, whose size and format the chain cannot know; ",
                        "list it under inputs instead");
        }
        if (const ResourceForm form = form_of(inputs.front().from); form != ResourceForm::image) {
            refuse_pass(spec, "has the ", to_string(form), " '", spec.source,
                        "' as its source; list it under inputs instead");
        }
        return inputs;
    }

    [[nodiscard]] std::vector<std::size_t> storage_of(const PassSpec& spec,
                                                      std::span<const PlannedInput> inputs) const {
        std::vector<std::size_t> resources;
        std::set<std::string_view> variables;
        for (const auto& [variable, name] : spec.storage) {
            if (is_blank(variable)) refuse_pass(spec, "has storage with a blank name");
            if (!variables.insert(variable).second) refuse_pass(spec, "binds the storage '", variable, "' twice");
            check_known(spec, "has as storage", name);
            if (declared_resource(name) == nullptr || form_of(name) == ResourceForm::cube) {
                refuse_pass(spec, "has '", name, "' as storage, which only an image, a volume or a buffer of the ",
                            "chain's resources can be");
            }
            const auto samples_it = [&name = name](const PlannedInput& input) {
                return input.from == name && input.frames_back == 0;
            };
            if (std::ranges::any_of(inputs, samples_it)) {
                refuse_pass(spec, "both samples '", name, "' and has it as storage; read it with imageLoad, or sample ",
                            "it with frames_back = 1");
            }
            resources.push_back(resources_.at(name));
        }
        return resources;
    }

    template <class Spec>
    void check_anchors(const Spec& spec) const {
        for_each_length(spec, [&](const Length& length) {
            if (length.anchor != Anchor::named) return;
            check_known(spec, "takes its size from", length.name);
            if (has_shape(length.name) && form_of(length.name) != ResourceForm::buffer) return;
            throw declaration_of(spec).error(ErrorCode::invalid_chain, "takes its size from '", length.name,
                                             "', whose size the chain cannot know");
        });
    }

private:
    void add_pass(const PassSpec& spec) {
        if (is_blank(spec.name)) refuse_pass(spec, "(number ", indices_.size() + 1, ") has a blank name");
        if (!indices_.emplace(spec.name, indices_.size()).second) {
            refuse_pass(spec, "has a duplicate name; each pass needs its own");
        }
        check_declaration(spec);
    }

    [[nodiscard]] PassInput source_of(std::size_t index) const {
        const PassSpec& spec = chain_.passes[index];
        const std::string_view before = index == 0 ? chain_input : chain_.passes[index - 1].name;
        return {.sampler = std::string(source_sampler),
                .from = std::string(spec.source.empty() ? before : spec.source),
                .previous_frame = spec.source_previous_frame,
                .filter = spec.filter,
                .wrap = spec.wrap,
                .frames_back = spec.source_frames_back,
                .mips = spec.source_mips};
    }

    [[nodiscard]] PlannedInput look_up(std::size_t reader, const PassInput& input) const {
        const PassSpec& spec = chain_.passes[reader];
        check_known(spec, "reads", input.from);
        if (input.frames_back > max_frames_back) {
            throw pass_error(ErrorCode::limit_exceeded, spec, "reads '", input.from, "' ", input.frames_back,
                             " frames back; the limit is ", max_frames_back);
        }
        PlannedInput planned{input, std::nullopt};
        if (is_outside_name(input.from)) {
            check_outside_read(spec, input);
            if (const auto found = resources_.find(input.from); found != resources_.end())
                planned.resource = found->second;
        } else {
            planned.pass = writer_of(reader, input);
        }
        planned.age = std::max<std::uint32_t>(input.frames_back, input.previous_frame);
        return planned;
    }

    [[nodiscard]] std::size_t writer_of(std::size_t reader, const PassInput& input) const {
        const PassSpec& spec = chain_.passes[reader];
        const std::string& from = input.from;
        const std::size_t writer = indices_.at(from);
        if (input.frames_back > 0) return writer;
        if (input.previous_frame && !chain_.passes[writer].persistent) {
            refuse_pass(spec, "reads the previous frame of '", from, "', which keeps none; set persistent = true on '",
                        from, "'");
        }
        if (!input.previous_frame && writer >= reader) {
            refuse_pass(spec, "reads '", from, "', which does not run before it; read an earlier pass, ",
                        "or the previous frame of a persistent one");
        }
        return writer;
    }

    void check_outside_read(const PassSpec& spec, const PassInput& input) const {
        const std::string& from = input.from;
        if (form_of(from) == ResourceForm::buffer) {
            refuse_pass(spec, "samples the buffer '", from, "'; list it under storage instead");
        }
        if (!has_shape(from) && (input.frames_back > 0 || input.mips)) {
            refuse_pass(spec, "wants ", input.mips ? "the mips" : "an earlier frame", " of '", from,
                        "', whose size and format the chain cannot know; copy it in a pass, and read that");
        }
        if (resources_.contains(from)) {
            const ResourceSpec* resource = declared_resource(from);
            if ((input.frames_back == 0 && !input.previous_frame) || (resource != nullptr && resource->persistent))
                return;
            refuse_pass(spec, "reads a previous frame of '", from,
                        "', which keeps none; only a persistent resource does");
        }
        if (input.previous_frame && input.frames_back == 0) {
            refuse_pass(spec, "reads the previous frame of '", from, "', which keeps none; only a persistent pass does",
                        has_shape(from) ? ", so ask for frames_back = 1 instead" : "");
        }
    }

    template <class Spec>
    void check_known(const Spec& spec, std::string_view verb, std::string_view name) const {
        const bool outside = name == chain_input || inputs_.externals.contains(name) || resources_.contains(name);
        if (is_outside_name(name) ? outside : indices_.contains(name)) return;
        std::vector<std::string_view> known{chain_input};
        for (const PassSpec& pass : chain_.passes) known.push_back(pass.name);
        for (const auto& external : inputs_.externals) known.push_back(external.first);
        for (const auto& resource : resources_) known.push_back(resource.first);
        throw declaration_of(spec).error(ErrorCode::invalid_chain, verb, " '", name, "', which is ",
                                         is_outside_name(name)
                                             ? "neither supplied nor a texture or a resource of the chain"
                                             : "not a pass of the chain",
                                         did_you_mean(name, known));
    }

    // Null for a texture too.
    [[nodiscard]] const ResourceSpec* declared_resource(std::string_view name) const {
        const auto found = resources_.find(name);
        return found != resources_.end() && found->second < chain_.resources.size() ? &chain_.resources[found->second]
                                                                                    : nullptr;
    }

    [[nodiscard]] ResourceForm form_of(std::string_view name) const {
        const ResourceSpec* resource = declared_resource(name);
        return resource != nullptr ? resource->form : ResourceForm::image;
    }

    [[nodiscard]] bool has_shape(std::string_view name) const {
        const auto external = inputs_.externals.find(name);
        return external == inputs_.externals.end() || external->second.has_value();
    }

    const Chain& chain_;
    const ChainInputs& inputs_;
    std::unordered_map<std::string_view, std::size_t> indices_;
    std::map<std::string_view, std::size_t> resources_;
};

}  // namespace

std::vector<PassReferences> resolve_references(const Chain& chain, const ChainInputs& inputs) {
    const ChainNames names(chain, inputs);
    std::vector<PassReferences> references;
    references.reserve(chain.passes.size());
    for (const PassSpec& spec : chain.passes) {
        PassReferences found{.inputs = names.inputs_of(references.size())};
        found.storage = names.storage_of(spec, found.inputs);
        names.check_anchors(spec);
        references.push_back(std::move(found));
    }
    for (const ResourceSpec& spec : chain.resources) names.check_anchors(spec);
    return references;
}

}  // namespace frameloom
