#include "shader/lower/link.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <unordered_set>

#include "core/text.hpp"
#include "shader/lower/rewrite.hpp"
#include "shader/spirv/edit.hpp"
#include "shader/spirv/index.hpp"

namespace frameloom::shader {
namespace {

// SPIR-V forbids declaring most of these twice, and passes can only share variables if they share types.
bool is_shared_type(spv::Op op) {
    return (op >= spv::OpTypeVoid && op <= spv::OpTypeSampledImage) || op == spv::OpTypePointer ||
           op == spv::OpTypeFunction;
}

// The kernel while it is put together.
struct Host {
    explicit Host(const Spirv& wrapper) : module(parse(wrapper)) {
        for (const Instruction& name : module.names) {
            if (name.op == spv::OpName) symbols[name.text(1)] = name[0];
        }
        for (const Instruction& global : module.globals) {
            if (is_shared_type(global.op)) types[{global.op, global.operands}] = global.result;
        }
    }

    Id type(spv::Op op, const std::vector<Operand>& operands) {
        const auto [entry, is_new] = types.try_emplace({op, operands}, module.bound);
        if (is_new) module.globals.push_back({op, 0, module.new_id(), operands});
        return entry->second;
    }

    Id constant(spv::Op op, Id of_type, const std::vector<Operand>& operands) {
        const auto [entry, is_new] = constants.try_emplace({of_type, operands}, module.bound);
        if (is_new) module.globals.push_back({op, of_type, module.new_id(), operands});
        return entry->second;
    }

    Id number(float value) {
        return constant(spv::OpConstant, type(spv::OpTypeFloat, {literal(32)}), {literal(std::bit_cast<Word>(value))});
    }

    Module module;
    std::map<std::string, Id> symbols;
    std::map<std::pair<spv::Op, std::vector<Operand>>, Id> types;
    std::map<std::pair<Id, std::vector<Operand>>, Id> constants;

    // An entry point may use one block of push constants, so those of the passes become the members of one.
    Id push_variable = module.new_id();
    Id push_type = module.new_id();
    std::vector<Operand> push_members;
};

Module prepare(const Shader& fragment) {
    Module module = parse(fragment.kernel_spirv.empty() ? fragment.spirv : fragment.kernel_spirv);
    chain_multiply_adds(module);
    return module;
}

// Moves one fragment shader into the host.
class Graft {
public:
    Graft(Host& host, const KernelSpec& spec, const Kernel& kernel, std::size_t number)
        : host_(host),
          pass_(spec.passes[number]),
          bindings_(kernel.passes[number]),
          extent_(spec.extent),
          number_(number),
          guest_(prepare(*pass_.fragment)),
          index_(guest_) {}

    void run() {
        replace_stub();
        merge_preamble();
        for (const Instruction& global : guest_.globals) add_global(global);
        add_code();
        for (const Instruction& note : guest_.decorations) add_decoration(note);
    }

private:
    Id host_id(Id guest) {
        const auto [entry, is_new] = ids_.try_emplace(guest, host_.module.bound);
        if (is_new) host_.module.new_id();
        return entry->second;
    }

    Instruction in_host_ids(Instruction instruction) {
        for_each_id(instruction, [&](Id& guest) { guest = host_id(guest); });
        return instruction;
    }

    void substitute(Id guest, Id host) {
        ids_[guest] = host;
        substituted_.insert(guest);
    }

    void replace_stub() {
        const Id stub = host_.symbols.at(concat("flShade", number_, "("));
        remove_function(host_.module, stub);
        substitute(guest_.entry_function(), stub);
    }

    void merge_preamble() {
        Module& module = host_.module;
        module.version = std::max(module.version, guest_.version);
        for (const auto section : {&Module::capabilities, &Module::extensions}) {
            for (const Instruction& needed : guest_.*section) {
                if (std::ranges::count(module.*section, needed.operands, &Instruction::operands) == 0)
                    (module.*section).push_back(needed);
            }
        }
        // Both import GLSL.std.450, and a shader that uses any other set is not lowered.
        for (const Instruction& import : guest_.imports) substitute(import.result, module.imports.at(0).result);
    }

    void add_global(const Instruction& global) {
        if (global.op == spv::OpVariable) return add_variable(global);
        Instruction copy = in_host_ids(global);
        if (!is_shared_type(global.op)) return host_.module.globals.push_back(std::move(copy));
        if (copy.op == spv::OpTypePointer &&
            (copy[0] == spv::StorageClassInput || copy[0] == spv::StorageClassOutput)) {
            copy.operands[0].word = spv::StorageClassPrivate;
        }
        if (copy.op == spv::OpTypeImage && copy[5] == 1) {
            // Compilers for HLSL state a sampler's depth and format, which change nothing.
            copy.operands[2].word = 0;
            copy.operands[6].word = spv::ImageFormatUnknown;
        }
        substitute(global.result, host_.type(copy.op, copy.operands));
    }

    void add_variable(const Instruction& variable) {
        switch (variable[0]) {
            case spv::StorageClassInput: {
                const std::optional<Word> built_in = index_.decoration(variable.result, spv::DecorationBuiltIn);
                const char* name = !built_in ? "flUv" : built_in == spv::BuiltInFragCoord ? "flFragCoord" : "flLane";
                return substitute(variable.result, host_.symbols.at(name));
            }
            case spv::StorageClassOutput:
                substitute(variable.result, host_.symbols.at(concat("flColor", number_)));
                return reset_on_entry(variable);
            case spv::StorageClassUniformConstant:
                if (index_.pointee(variable).op == spv::OpTypeSampledImage) return add_sampler(variable);
                return host_.module.globals.push_back(in_host_ids(variable));
            case spv::StorageClassPushConstant:
                return add_push_constants(variable);
            case spv::StorageClassPrivate:
                reset_on_entry(variable);
                [[fallthrough]];
            default:
                host_.module.globals.push_back(in_host_ids(variable));
        }
    }

    // An invocation may shade several texels, and each must find the shader's globals fresh.
    void reset_on_entry(const Instruction& variable) {
        Id value = variable.operands.size() > 1 ? host_id(variable[1]) : 0;
        if (value == 0) {
            value = host_.module.new_id();
            host_.module.globals.push_back({spv::OpConstantNull, host_id(index_.pointee(variable).result), value});
        }
        resets_.push_back({.op = spv::OpStore, .operands = {id(host_id(variable.result)), id(value)}});
    }

    template <class Resources>
    std::size_t position_in(const Resources& resources, Id variable) const {
        const auto binding = index_.decoration(variable, spv::DecorationBinding);
        const auto is_it = [&](const Resource& resource) { return resource.used && resource.binding == binding; };
        return static_cast<std::size_t>(std::ranges::find_if(resources, is_it) - resources.begin());
    }

    void add_sampler(const Instruction& variable) {
        const KernelRead& read = pass_.reads.at(position_in(pass_.fragment->samplers, variable.result));
        const Id source = host_.symbols.at(concat(read.forwarded ? "flForwarded" : "flInput", read.index));
        substitute(variable.result, source);
        if (read.forwarded) forwarded_[variable.result] = source;
    }

    void add_push_constants(const Instruction& variable) {
        const auto member = static_cast<Word>(host_.push_members.size());
        push_variable_ = variable.result;
        push_type_ = index_.pointee(variable).result;
        push_member_ =
            host_.constant(spv::OpConstant, host_.type(spv::OpTypeInt, {literal(32), literal(1)}), {literal(member)});
        host_.push_members.push_back(id(host_id(push_type_)));
        host_.module.decorations.push_back(
            {.op = spv::OpMemberDecorate,
             .operands = {id(host_.push_type), literal(member), literal(spv::DecorationOffset),
                          literal(bindings_.push_offset)}});
    }

    void add_code() {
        Instructions& code = host_.module.code;
        bool at_entry = false;
        for (const Instruction& instruction : guest_.code) {
            // A function's own variables must come first in it.
            if (at_entry && instruction.op != spv::OpLabel && instruction.op != spv::OpVariable) {
                code.insert(code.end(), resets_.begin(), resets_.end());
                at_entry = false;
            }
            at_entry |= instruction.result == guest_.entry_function();
            if (forward(instruction)) continue;
            Instruction copy = in_host_ids(instruction);
            reach_push_constants(instruction, copy);
            make_lod_explicit(copy);
            count_offset_in_texels(instruction, copy);
            code.push_back(std::move(copy));
        }
    }

    // A forwarded sampler is only loaded and read at the own texel. The loads go, and the reads become the value.
    bool forward(const Instruction& instruction) {
        if (instruction.operands.empty() || !instruction.operands[0].is_id) return false;
        const auto found = forwarded_.find(instruction[0]);
        if (found == forwarded_.end()) return false;
        const Id source = found->second;
        if (instruction.op == spv::OpLoad || instruction.op == spv::OpImage) {
            forwarded_[instruction.result] = source;
        } else {
            host_.module.code.push_back(
                {spv::OpLoad, host_id(instruction.type), host_id(instruction.result), {id(source)}});
        }
        return true;
    }

    void reach_push_constants(const Instruction& original, Instruction& copy) {
        for (std::size_t operand = 0; operand < copy.operands.size(); ++operand) {
            if (original.operands[operand] != id(push_variable_)) continue;
            copy.operands[operand].word = host_.module.new_id();
            host_.module.code.push_back({spv::OpAccessChain,
                                         host_id(index_[push_variable_].type),
                                         copy[operand],
                                         {id(host_.push_variable), id(push_member_)}});
        }
    }

    // Inputs have one mip here and one filter for both directions, so every level and bias comes to level 0.
    void make_lod_explicit(Instruction& sample) {
        if (sample.op != spv::OpImageSampleImplicitLod && sample.op != spv::OpImageSampleProjImplicitLod) return;
        set_level(sample, host_.number(0));
    }

    void count_offset_in_texels(const Instruction& original, Instruction& copy) {
        const auto offset = extent_ ? whole_texel_offset(original, index_, *extent_) : std::nullopt;
        if (!offset) return;
        const Id texels = host_.constant(spv::OpConstantComposite, copy.type,
                                         {id(host_.number((*offset)[0])), id(host_.number((*offset)[1]))});
        copy.op = spv::OpFunctionCall;
        copy.operands = {id(host_.symbols.at("flUvAt(vf2;")), id(texels)};
    }

    [[nodiscard]] Word binding_of(Id variable) const {
        const Shader& fragment = *pass_.fragment;
        if (const auto image = position_in(fragment.storage_images, variable); image < fragment.storage_images.size())
            return bindings_.storage_images[image];
        if (const auto block = position_in(fragment.uniform_blocks, variable); block < fragment.uniform_blocks.size())
            return bindings_.uniform_blocks[block];
        return bindings_.storage_buffers.at(position_in(fragment.storage_buffers, variable));
    }

    void add_decoration(const Instruction& note) {
        if (substituted_.contains(note[0]) || note[0] == push_variable_) return;
        Instruction copy = in_host_ids(note);
        if (note.op == spv::OpDecorate && note[1] == spv::DecorationBlock && note[0] == push_type_) return;
        if (note.op == spv::OpDecorate && note[1] == spv::DecorationBinding) {
            copy.operands[2].word = binding_of(note[0]);
        }
        host_.module.decorations.push_back(std::move(copy));
    }

    Host& host_;
    const KernelPass& pass_;
    const KernelBindings& bindings_;
    std::optional<Extent> extent_;
    std::size_t number_;
    const Module guest_;
    const Index index_;

    // These are keyed by the guest's ids.
    std::unordered_map<Id, Id> ids_;
    std::unordered_set<Id> substituted_;
    std::unordered_map<Id, Id> forwarded_;
    Id push_variable_ = 0;
    Id push_type_ = 0;

    // These are in the host's.
    Id push_member_ = 0;
    Instructions resets_;
};

void declare_push_constants(Host& host) {
    if (host.push_members.empty()) return;
    host.module.globals.push_back({spv::OpTypeStruct, 0, host.push_type, host.push_members});
    host.module.decorations.push_back(
        {.op = spv::OpDecorate, .operands = {id(host.push_type), literal(spv::DecorationBlock)}});
    const Id pointer = host.type(spv::OpTypePointer, {literal(spv::StorageClassPushConstant), id(host.push_type)});
    host.module.globals.push_back(
        {spv::OpVariable, pointer, host.push_variable, {literal(spv::StorageClassPushConstant)}});
}

}  // namespace

Spirv link(const Spirv& wrapper, const KernelSpec& spec, const Kernel& kernel) {
    Host host(wrapper);
    for (std::size_t pass = 0; pass < spec.passes.size(); ++pass) Graft(host, spec, kernel, pass).run();
    declare_push_constants(host);
    return assemble(std::move(host.module));
}

}  // namespace frameloom::shader
