#include "chain/references.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "chain/refusals.hpp"

namespace frameloom {
namespace {

bool is_blank(std::string_view name) {
    return name.find_first_not_of(" \t\r\n") == std::string_view::npos;
}

void check_persistent(const PassSpec& spec) {
    // Its previous frame may be read before it has run, so it has no source to take after yet.
    if (spec.size.width.anchor == Anchor::source || spec.size.height.anchor == Anchor::source) {
        refuse_pass(spec, "is persistent, so its size cannot follow its source; give it one such as size = \"input\"");
    }
    if (!spec.format) {
        refuse_pass(spec,
                    "is persistent, so its format cannot follow its source; give it one such as format = \"rgba16f\"");
    }
}

void check_declaration(const PassSpec& spec) {
    if (is_outside_name(spec.name)) {
        refuse_pass(spec, "has a reserved name: '@' marks what comes from outside the chain");
    }
    if (spec.mips == 0) refuse_pass(spec, "asks for 0 mips; the least is 1");
    for (const Length* length : {&spec.size.width, &spec.size.height}) {
        if (length->numerator == 0 || length->denominator == 0) {
            refuse_pass(spec, "has a zero in its size; sizes and fractions must be positive");
        }
    }
    const auto* compute = std::get_if<ComputeProgram>(&spec.program);
    if (compute && compute->block && std::min(compute->block->width, compute->block->height) == 0) {
        refuse_pass(spec, "has a block of ", to_string(*compute->block), "; it must cover at least one texel");
    }
    if (spec.source_previous_frame && spec.source.empty()) {
        refuse_pass(spec, "asks for the previous frame of its source but names none; set source to a persistent pass");
    }
    if (spec.persistent) check_persistent(spec);
}

class ChainNames {
public:
    ChainNames(const Chain& chain, const ChainInputs& inputs) : chain_(chain), inputs_(inputs) {
        for (const PassSpec& spec : chain.passes) add_pass(spec);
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
        return inputs;
    }

    void check_anchors(const PassSpec& spec) const {
        for (const Length* length : {&spec.size.width, &spec.size.height}) {
            if (length->anchor != Anchor::named) continue;
            check_known(spec, "takes its size from", length->name);
            if (!has_shape(length->name)) {
                refuse_pass(spec, "takes its size from '", length->name, "', whose size the chain cannot know");
            }
        }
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
                .wrap = spec.wrap};
    }

    [[nodiscard]] PlannedInput look_up(std::size_t reader, const PassInput& input) const {
        const PassSpec& spec = chain_.passes[reader];
        const std::string& from = input.from;
        check_known(spec, "reads", from);
        if (is_outside_name(from)) {
            if (!input.previous_frame) return {input, std::nullopt};
            refuse_pass(spec, "reads the previous frame of '", from,
                        "', which keeps none; only a persistent pass does");
        }
        const std::size_t writer = indices_.at(from);
        if (input.previous_frame && !chain_.passes[writer].persistent) {
            refuse_pass(spec, "reads the previous frame of '", from, "', which keeps none; set persistent = true on '",
                        from, "'");
        }
        if (!input.previous_frame && writer >= reader) {
            refuse_pass(spec, "reads '", from, "', which does not run before it; read an earlier pass, ",
                        "or the previous frame of a persistent one");
        }
        return {input, writer};
    }

    void check_known(const PassSpec& spec, std::string_view verb, std::string_view name) const {
        const bool outside = name == chain_input || inputs_.externals.contains(name) || chain_.textures.contains(name);
        if (is_outside_name(name) ? outside : indices_.contains(name)) return;
        std::vector<std::string_view> known{chain_input};
        for (const PassSpec& pass : chain_.passes) known.push_back(pass.name);
        for (const auto& external : inputs_.externals) known.push_back(external.first);
        for (const auto& texture : chain_.textures) known.push_back(texture.first);
        refuse_pass(spec, verb, " '", name, "', which is ",
                    is_outside_name(name) ? "neither supplied nor a texture of the chain" : "not a pass of the chain",
                    did_you_mean(name, known));
    }

    [[nodiscard]] bool has_shape(std::string_view name) const {
        const auto external = inputs_.externals.find(name);
        return external == inputs_.externals.end() || external->second.has_value();
    }

    const Chain& chain_;
    const ChainInputs& inputs_;
    std::unordered_map<std::string_view, std::size_t> indices_;
};

}  // namespace

std::vector<std::vector<PlannedInput>> resolve_references(const Chain& chain, const ChainInputs& inputs) {
    const ChainNames names(chain, inputs);
    std::vector<std::vector<PlannedInput>> reads;
    reads.reserve(chain.passes.size());
    for (const PassSpec& spec : chain.passes) {
        reads.push_back(names.inputs_of(reads.size()));
        names.check_anchors(spec);
    }
    return reads;
}

}  // namespace frameloom
