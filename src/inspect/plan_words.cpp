#include "inspect/plan_words.hpp"

#include <array>

#include "chain/liveness.hpp"
#include "core/text.hpp"
#include "inspect/wording.hpp"

namespace frameloom {

std::string read_manner(const PlannedInput& input) {
    const std::string age = input.age > 1 ? concat(input.age, " frames back") : input.age == 1 ? "previous frame" : "";
    return joined({age, input.mips ? count_of(input.levels, "mip", "mips") : ""});
}

std::string frames_kept_text(std::uint32_t frames) {
    return count_of(frames, "frame", "frames") + " kept";
}

std::string form_text(const PlannedResource& resource) {
    const ResourceSpec& spec = resource.spec;
    if (spec.form == ResourceForm::buffer) return "buffer " + bytes_text(resource.bytes);
    const Shape& shape = resource.shape;
    return concat(to_string(spec.form), " ", to_string(shape.extent),
                  spec.form == ResourceForm::volume ? concat("x", spec.depth) : "", " ", to_string(shape.format),
                  shape.mips > 1 ? concat(", ", shape.mips, " mips") : "");
}

std::string lifetime_text(const PlannedResource& resource) {
    if (resource.first_user < 0) return "unused";
    if (resource.is_texture) return "texture";
    if (resource.spec.persistent) return "persistent, " + frames_kept_text(resource.frames_kept);
    return concat("#", resource.first_user, " to #", resource.last_user);
}

std::uint64_t held_bytes(const PlannedResource& resource) {
    return resource.bytes * (resource.frames_kept + 1);
}

std::string meaning_text(const PlannedValue& value) {
    const bool is_sized = value.meaning == Meaning::size || value.meaning == Meaning::target_size;
    return concat(to_string(value.meaning), is_sized ? " " + to_string(value.extent) : "",
                  value.modulus > 0 ? concat(" modulo ", value.modulus) : "");
}

bool has_vertex_stage(const PlannedPass& pass) {
    const auto* program = std::get_if<FragmentProgram>(&pass.spec.program);
    return program != nullptr && program->vertex;
}

std::string own_encoding_text(const PlannedPass& pass, const Plan& plan) {
    return pass.encoding == plan.input_encoding ? "" : to_string(pass.encoding);
}

std::string_view skip_code_name(SkipCode code) {
    return std::array{"condition", "output_size", "missing_image"}.at(static_cast<std::size_t>(code));
}

std::vector<std::optional<std::size_t>> find_keepers(const Plan& plan) {
    std::vector<PassUse> uses(plan.passes.size());
    std::vector<std::optional<std::size_t>> last_writers(plan.resources.size());
    for (std::size_t index = 0; index < uses.size(); ++index) {
        const PlannedPass& pass = plan.passes[index];
        PassUse& use = uses[index];
        use.must_run = pass.spec.persistent || &pass == &plan.output();
        for (const PlannedInput& input : pass.inputs) {
            const std::optional<std::size_t> writer = input.resource ? last_writers[*input.resource] : input.pass;
            if (writer && input.age == 0) use.reads.push_back(*writer);
        }
        for (const std::size_t resource : pass.storage) {
            if (last_writers[resource] && last_writers[resource] != index) use.reads.push_back(*last_writers[resource]);
            last_writers[resource] = index;
            use.must_run |= plan.resources[resource].spec.persistent;
        }
    }
    std::vector<std::optional<std::size_t>> keepers;
    for (const PassLife& life : find_liveness(uses)) {
        const std::size_t keeper = life.last_reader < 0 ? keepers.size() : static_cast<std::size_t>(life.last_reader);
        keepers.push_back(life.runs ? std::optional(keeper) : std::nullopt);
    }
    return keepers;
}

}  // namespace frameloom
