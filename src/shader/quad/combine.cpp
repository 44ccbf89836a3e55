#include "shader/quad/combine.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "core/text.hpp"
#include "shader/quad/affine.hpp"
#include "shader/quad/entry_points.hpp"
#include "shader/spirv/analysis.hpp"
#include "shader/spirv/edit.hpp"
#include "shader/spirv/reflect.hpp"

namespace frameloom::shader {
namespace {

template <class Value>
void add_if_new(std::vector<Value>& values, const Value& value) {
    if (std::ranges::count(values, value) == 0) values.push_back(value);
}

void merge_members(Block& shared, const Block& other) {
    if (shared.members == other.members) return;
    const auto end_of = [](const Member& member) { return member.offset_of(member.components() - 1) + 1; };
    for (const Member& member : other.members) {
        const auto clash = std::ranges::find_if(shared.members, [&](const Member& known) {
            return known.offset < end_of(member) && member.offset < end_of(known);
        });
        if (clash == shared.members.end()) {
            shared.members.push_back(member);
            continue;
        }
        Member alike = member;
        alike.read = clash->read |= member.read;
        if (*clash != alike) {
            refuse(concat("its stages share the block '", shared.name, "', but the vertex stage's '", member.name,
                          "' lies on the fragment stage's '", clash->name, "'; declare the block alike in both"));
        }
    }
    shared.bytes = std::max(shared.bytes, other.bytes);
}

// What a stage declares and does not use binds it to nothing.
void share(Block& shared, const Block& other) {
    if (!other.used) return;
    if (shared.used) return merge_members(shared, other);
    shared.members = other.members;
    shared.bytes = other.bytes;
}

void share(const Sampler& shared, const Sampler& other) {
    if (shared.dimension != other.dimension) refuse(concat("its stages give '", shared.name, "' different types"));
}

bool is_same(const Block& a, const Block& b) {
    return a.declared_set == b.declared_set && a.declared_binding == b.declared_binding;
}

bool is_same(const Sampler& a, const Sampler& b) {
    return a.declared_set == b.declared_set && a.declared_binding == b.declared_binding && a.name == b.name;
}

// Adds the vertex stage's resources to the fragment stage's, which keep their bindings.
class ResourceSharing {
public:
    explicit ResourceSharing(const Shader& fragment) {
        const auto count = [](const auto& resources) { return std::ranges::count(resources, true, &Resource::used); };
        next_ = static_cast<Word>(count(fragment.samplers) + count(fragment.uniform_blocks) +
                                  count(fragment.storage_images) + count(fragment.storage_buffers));
    }

    template <class Kind>
    void add(const std::vector<Kind>& of_vertex, std::vector<Kind>& all) {
        for (const Kind& resource : of_vertex) {
            auto shared = std::ranges::find_if(all, [&](const Kind& known) { return is_same(known, resource); });
            if (shared == all.end()) {
                shared = all.insert(all.end(), resource);
                shared->used = false;
            }
            share(*shared, resource);
            if (!resource.used) continue;
            if (!std::exchange(shared->used, true)) shared->binding = next_++;
            bindings_[resource.binding] = shared->binding;
        }
    }

    void renumber(Module& vertex) const {
        std::unordered_map<Id, Word> by_variable;
        for (const Instruction& note : vertex.decorations) {
            if (note.op == spv::OpDecorate && note[1] == spv::DecorationBinding && bindings_.contains(note[2]))
                by_variable[note[0]] = bindings_.at(note[2]);
        }
        renumber_bindings(vertex, by_variable);
    }

private:
    Word next_;
    std::map<Word, Word> bindings_;
};

void share_resources(const Shader& vertex, Module& vertex_module, Shader& shader) {
    ResourceSharing sharing(shader);
    sharing.add(vertex.samplers, shader.samplers);
    sharing.add(vertex.uniform_blocks, shader.uniform_blocks);
    sharing.renumber(vertex_module);
    if (!vertex.push_constants) return;
    if (!shader.push_constants) shader.push_constants = vertex.push_constants;
    share(*shader.push_constants, *vertex.push_constants);
    shader.push_constants->used |= vertex.push_constants->used;
}

bool has_two_push_blocks(const Module& module) {
    return std::ranges::count_if(module.globals, [](const Instruction& global) {
               return global.op == spv::OpVariable && global[0] == spv::StorageClassPushConstant;
           }) > 1;
}

// Sets `kernel_spirv` and what is known of it, or `draw_only`.
void prepare_lowering(const Module& vertex, const Module& fragment, std::span<const Varying> varyings, Shader& shader) {
    Module module = run_at_each_texel(vertex, fragment, varyings);
    const Index index(module);
    const std::string obstacle = has_two_push_blocks(module)
                                     ? "its stages declare their push constants differently"
                                     : find_draw_only_reason(module, index, Inputs::uv, Emulation::on);
    if (shader.draw_only.empty()) shader.draw_only = obstacle;
    if (!obstacle.empty()) return;
    shader.can_be_emulated = true;
    analyse_sampling(module, index, Inputs::uv, shader.samplers);
    weigh(module, index, shader);
    shader.kernel_spirv = assemble(std::move(module));
}

}  // namespace

Shader combine_stages(const Shader& vertex, const Shader& fragment, std::span<const std::string> quad_matrices) {
    Module vertex_module = parse(vertex.spirv);
    const Module fragment_module = parse(fragment.spirv);
    const std::vector<Varying> varyings = match_varyings(vertex_module, fragment_module);

    Shader shader = fragment;
    shader.varying_locations = count_locations(vertex_module);
    shader.layout = std::max(vertex.layout, fragment.layout);
    share_resources(vertex, vertex_module, shader);
    for (const auto& file : vertex.files) add_if_new(shader.files, file);
    for (const std::string& feature : vertex.features) add_if_new(shader.features, feature);
    if (std::ranges::any_of(varyings, &Varying::narrowed)) add_if_new(shader.features, std::string("maintenance4"));
    shader.vertex_spirv = assemble(run_at_each_corner(vertex_module));

    const QuadProof proof = prove_quad(vertex_module, varyings, quad_matrices);
    shader.covers_target = proof.covers_target;
    const Index index(fragment_module);
    shader.draw_only = find_draw_only_reason(fragment_module, index, Inputs::varyings);
    if (shader.draw_only.empty()) shader.draw_only = proof.obstacle;
    if (proof.obstacle.empty() &&
        find_draw_only_reason(fragment_module, index, Inputs::varyings, Emulation::on).empty())
        prepare_lowering(vertex_module, fragment_module, varyings, shader);
    shader.digest = digest_of(shader);
    return shader;
}

}  // namespace frameloom::shader
