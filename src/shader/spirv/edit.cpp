#include "shader/spirv/edit.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <set>
#include <tuple>
#include <unordered_set>

#include "shader/spirv/index.hpp"

namespace frameloom::shader {
namespace {

const Instruction& global_of(const Module& module, Id result) {
    return *std::ranges::find(module.globals, result, &Instruction::result);
}

Id private_pointer_like(Module& module, Id pointer) {
    return module.declare(spv::OpTypePointer, 0,
                          {literal(spv::StorageClassPrivate), id(global_of(module, pointer)[1])});
}

bool can_be_shared(const Instruction& global) {
    if (global.op == spv::OpVariable) {
        return global[0] == spv::StorageClassUniformConstant || global[0] == spv::StorageClassUniform ||
               global[0] == spv::StorageClassPushConstant;
    }
    return (global.op >= spv::OpTypeVoid && global.op <= spv::OpTypeFunction) ||
           (global.op >= spv::OpConstantTrue && global.op <= spv::OpConstantNull);
}

// Tells globals apart by all that they are: their words and their decorations.
class Spellings {
public:
    using Notes = std::set<std::pair<spv::Op, std::vector<Operand>>>;
    using Spelling = std::tuple<spv::Op, Id, std::vector<Operand>, Notes>;

    explicit Spellings(const Module& module) {
        for (const Instruction& note : module.decorations) {
            const Word kind = note[note.op == spv::OpMemberDecorate ? 2 : 1];
            if (kind == spv::DecorationRelaxedPrecision) continue;
            notes_[note[0]].emplace(note.op, std::vector(note.operands.begin() + 1, note.operands.end()));
        }
        // A kernel nests the type of its push constants in another, so no uniform block may share it.
        const Index index(module);
        for (const Instruction& global : module.globals) {
            if (global.op == spv::OpVariable && global[0] == spv::StorageClassPushConstant)
                notes_[index.pointee(global).result].emplace(spv::OpVariable, global.operands);
        }
    }

    Spelling of(const Instruction& global, Id decorated_as) {
        return {global.op, global.type, global.operands, notes_[decorated_as]};
    }

private:
    std::unordered_map<Id, Notes> notes_;
};

class Importer {
public:
    Importer(Module& host, const Module& guest) : host_(host), guest_(guest) {}

    IdMap run() {
        host_.version = std::max(host_.version, guest_.version);
        if (host_.memory_model.empty()) host_.memory_model = guest_.memory_model;
        for (const auto section : {&Module::capabilities, &Module::extensions, &Module::imports}) {
            for (const Instruction& needed : guest_.*section) add_once(host_.*section, needed);
        }
        add_globals();
        for (const Instruction& instruction : guest_.code) host_.code.push_back(renamed(instruction));
        for (const Instruction& note : guest_.decorations) {
            if (!shared_.contains(note[0])) host_.decorations.push_back(renamed(note));
        }
        return std::move(ids_);
    }

private:
    Instruction renamed(Instruction instruction) {
        for_each_id(instruction, [&](Id& guest) {
            const auto [entry, is_new] = ids_.try_emplace(guest, host_.bound);
            if (is_new) host_.new_id();
            guest = entry->second;
        });
        return instruction;
    }

    void add_once(Instructions& section, const Instruction& needed) {
        const auto found = std::ranges::find(section, needed.operands, &Instruction::operands);
        if (found == section.end()) return section.push_back(renamed(needed));
        ids_[needed.result] = found->result;
    }

    void add_globals() {
        Spellings of_host(host_), of_guest(guest_);
        std::map<Spellings::Spelling, Id> known;
        for (const Instruction& global : host_.globals) known.emplace(of_host.of(global, global.result), global.result);
        for (const Instruction& global : guest_.globals) {
            Instruction copy = renamed(global);
            const auto [entry, is_new] = known.try_emplace(of_guest.of(copy, global.result), copy.result);
            if (is_new || !can_be_shared(global)) {
                host_.globals.push_back(std::move(copy));
            } else {
                ids_[global.result] = entry->second;
                shared_.insert(global.result);
            }
        }
    }

    Module& host_;
    const Module& guest_;
    IdMap ids_;
    std::unordered_set<Id> shared_;
};

}  // namespace

void make_private(Module& module, Id variable) {
    Instruction moved = global_of(module, variable);
    const Id type = global_of(module, moved.type)[1];
    std::erase_if(module.globals, [&](const Instruction& global) { return global.result == variable; });
    moved.type = private_pointer_like(module, moved.type);
    moved.operands[0].word = spv::StorageClassPrivate;
    module.globals.push_back(moved);

    // An interface block says on its type what a plain variable says on itself.
    std::erase_if(module.decorations, [&](const Instruction& note) { return note[0] == variable || note[0] == type; });
    std::unordered_set<Id> pointers{variable};
    for (Instruction& chain : module.code) {
        if (!derives_pointer(chain) || !pointers.contains(chain[0])) continue;
        chain.type = private_pointer_like(module, chain.type);
        pointers.insert(chain.result);
    }
}

void renumber_bindings(Module& module, const std::unordered_map<Id, Word>& bindings) {
    for (Instruction& note : module.decorations) {
        if (note.op != spv::OpDecorate || !bindings.contains(note[0])) continue;
        if (note[1] == spv::DecorationDescriptorSet) note.operands[2].word = 0;
        if (note[1] == spv::DecorationBinding) note.operands[2].word = bindings.at(note[0]);
    }
}

void remove_function(Module& module, Id function) {
    Instructions& code = module.code;
    const auto first = std::ranges::find(code, function, &Instruction::result);
    code.erase(first, std::ranges::find(first, code.end(), spv::OpFunctionEnd, &Instruction::op) + 1);
}

IdMap import_module(Module& host, const Module& guest) {
    return Importer(host, guest).run();
}

Id EntryWriter::add(spv::Op op, Id type, std::vector<Operand> operands) {
    code_.push_back({op, type, module_.new_id(), std::move(operands)});
    return code_.back().result;
}

Id EntryWriter::load(Id variable) {
    return add(spv::OpLoad, pointee(variable), {id(variable)});
}

void EntryWriter::store(Id variable, Id value) {
    code_.push_back({.op = spv::OpStore, .operands = {id(variable), id(value)}});
}

void EntryWriter::call(Id function) {
    add(spv::OpFunctionCall, module_.declare(spv::OpTypeVoid, 0, {}), {id(function)});
}

Id EntryWriter::resize(Id value, Word given, Word components) {
    if (components == given) return value;
    if (components == 1) return add(spv::OpCompositeExtract, float_type(1), {id(value), literal(0)});
    std::vector<Operand> parts{id(value)};
    for (Word channel = given; channel < components; ++channel) {
        const Operand bits = literal(std::bit_cast<Word>(channel == 3 ? 1.0F : 0.0F));
        parts.push_back(id(module_.declare(spv::OpConstant, float_type(1), {bits})));
    }
    return add(spv::OpCompositeConstruct, float_type(components), parts);
}

Id EntryWriter::float_type(Word components) {
    const Id scalar = module_.declare(spv::OpTypeFloat, 0, {literal(32)});
    return components == 1 ? scalar : module_.declare(spv::OpTypeVector, 0, {id(scalar), literal(components)});
}

Id EntryWriter::pointee(Id variable) const {
    return global_of(module_, global_of(module_, variable).type)[1];
}

void EntryWriter::finish() {
    const Id nothing = module_.declare(spv::OpTypeVoid, 0, {});
    const Id signature = module_.declare(spv::OpTypeFunction, 0, {id(nothing)});
    const Id entry = module_.new_id();
    Instructions& code = module_.code;
    code.push_back({spv::OpFunction, nothing, entry, {literal(0), id(signature)}});
    code.push_back({spv::OpLabel, 0, module_.new_id()});
    code.insert(code.end(), code_.begin(), code_.end());
    code.insert(code.end(), {{spv::OpReturn}, {spv::OpFunctionEnd}});
    module_.entry_points.at(0).operands[1].word = entry;
    for (Instruction& mode : module_.modes) mode.operands[0].word = entry;
}

}  // namespace frameloom::shader
