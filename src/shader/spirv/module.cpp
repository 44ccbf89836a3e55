#include "shader/spirv/module.hpp"

#include <cstring>
#include <memory>
#include <unordered_set>

#include <spirv-tools/libspirv.h>

#include "frameloom/core/error.hpp"

namespace frameloom::shader {
namespace {

constexpr Word version_with_full_interface = 0x10400;
constexpr Word main_as_word = 'm' | 'a' << 8 | 'i' << 16 | 'n' << 24;

// SPIRV-Tools is used through its C interface, which links whatever standard library it was built with.
template <class Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

Owned<spv_context_t> make_context() {
    return {spvContextCreate(SPV_ENV_VULKAN_1_3), spvContextDestroy};
}

bool names_an_id(spv_operand_type_t type) {
    return type == SPV_OPERAND_TYPE_ID || type == SPV_OPERAND_TYPE_TYPE_ID || type == SPV_OPERAND_TYPE_SCOPE_ID ||
           type == SPV_OPERAND_TYPE_MEMORY_SEMANTICS_ID;
}

// Null for debug information.
Instructions* section_of(Module& module, const Instruction& instruction) {
    switch (instruction.op) {
        case spv::OpCapability:
            return &module.capabilities;
        case spv::OpExtension:
            return instruction.text(0) == "SPV_KHR_non_semantic_info" ? nullptr : &module.extensions;
        case spv::OpExtInstImport:
            return instruction.text(0).starts_with("NonSemantic.") ? nullptr : &module.imports;
        case spv::OpMemoryModel:
            return &module.memory_model;
        case spv::OpEntryPoint:
            return &module.entry_points;
        case spv::OpExecutionMode:
        case spv::OpExecutionModeId:
            return &module.modes;
        case spv::OpName:
        case spv::OpMemberName:
            return &module.names;
        case spv::OpDecorate:
        case spv::OpDecorateId:
        case spv::OpDecorateString:
        case spv::OpMemberDecorate:
        case spv::OpMemberDecorateString:
        case spv::OpDecorationGroup:
        case spv::OpGroupDecorate:
        case spv::OpGroupMemberDecorate:
            return &module.decorations;
        case spv::OpNop:
        case spv::OpString:
        case spv::OpSource:
        case spv::OpSourceContinued:
        case spv::OpSourceExtension:
        case spv::OpModuleProcessed:
        case spv::OpLine:
        case spv::OpNoLine:
            return nullptr;
        default:
            return instruction.op == spv::OpFunction || !module.code.empty() ? &module.code : &module.globals;
    }
}

spv_result_t take_header(void* target, spv_endianness_t, Word, Word version, Word, Word bound, Word) {
    static_cast<Module*>(target)->version = version;
    static_cast<Module*>(target)->bound = bound;
    return SPV_SUCCESS;
}

spv_result_t take_instruction(void* target, const spv_parsed_instruction_t* parsed) {
    if (parsed->ext_inst_type >= SPV_EXT_INST_TYPE_NONSEMANTIC_CLSPVREFLECTION) return SPV_SUCCESS;
    Instruction instruction{static_cast<spv::Op>(parsed->opcode), parsed->type_id, parsed->result_id};
    instruction.operands.reserve(parsed->num_words);
    for (int index = (parsed->type_id != 0) + (parsed->result_id != 0); index < parsed->num_operands; ++index) {
        const spv_parsed_operand_t& operand = parsed->operands[index];
        for (int word = 0; word < operand.num_words; ++word) {
            instruction.operands.push_back({parsed->words[operand.offset + word], names_an_id(operand.type)});
        }
    }
    if (auto* section = section_of(*static_cast<Module*>(target), instruction))
        section->push_back(std::move(instruction));
    return SPV_SUCCESS;
}

void list_interface(Module& module) {
    std::vector<Operand>& operands = module.entry_points.at(0).operands;
    operands = {operands[0], operands[1], literal(main_as_word), literal(0)};
    for (const Instruction& global : module.globals) {
        if (global.op != spv::OpVariable) continue;
        const bool between_stages = global[0] == spv::StorageClassInput || global[0] == spv::StorageClassOutput;
        if (between_stages || module.version >= version_with_full_interface) operands.push_back(id(global.result));
    }
}

void remove_dangling_annotations(Module& module) {
    std::unordered_set<Id> defined;
    for (const Instructions* section : {&module.globals, &module.code}) {
        for (const Instruction& instruction : *section) defined.insert(instruction.result);
    }
    for (Instructions* section : {&module.names, &module.decorations}) {
        std::erase_if(*section, [&](const Instruction& note) { return !defined.contains(note[0]); });
    }
}

void append_words(Spirv& spirv, const Instruction& instruction) {
    const std::size_t first = spirv.size();
    spirv.push_back(instruction.op);
    if (instruction.type != 0) spirv.push_back(instruction.type);
    if (instruction.result != 0) spirv.push_back(instruction.result);
    for (const Operand& operand : instruction.operands) spirv.push_back(operand.word);
    spirv[first] |= static_cast<Word>(spirv.size() - first) << spv::WordCountShift;
}

}  // namespace

std::string Instruction::text(std::size_t operand) const {
    std::string letters;
    for (std::size_t byte = operand * 4; byte < operands.size() * 4; ++byte) {
        const auto letter = static_cast<char>(operands[byte / 4].word >> byte % 4 * 8);
        if (letter == 0) break;
        letters += letter;
    }
    return letters;
}

Id Module::declare(spv::Op op, Id type, const std::vector<Operand>& operands) {
    for (const Instruction& global : globals) {
        if (global.op == op && global.type == type && global.operands == operands) return global.result;
    }
    globals.push_back({op, type, new_id(), operands});
    return globals.back().result;
}

Id Module::add_variable(spv::StorageClass storage, Id pointee) {
    const Id pointer = declare(spv::OpTypePointer, 0, {literal(storage), id(pointee)});
    globals.push_back({spv::OpVariable, pointer, new_id(), {literal(storage)}});
    return globals.back().result;
}

void Module::decorate(Id target, spv::Decoration decoration, Word value) {
    decorations.push_back({.op = spv::OpDecorate, .operands = {id(target), literal(decoration), literal(value)}});
}

void refuse(const std::string& message) {
    throw Error(ErrorCode::invalid_shader, message);
}

std::optional<std::string> find_flaw(const Spirv& spirv, BlockLayout layout) {
    const Owned<spv_validator_options_t> options(spvValidatorOptionsCreate(), spvValidatorOptionsDestroy);
    spvValidatorOptionsSetFriendlyNames(options.get(), false);
    spvValidatorOptionsSetUniformBufferStandardLayout(options.get(), layout == BlockLayout::std430_uniforms);
    spvValidatorOptionsSetScalarBlockLayout(options.get(), layout == BlockLayout::scalar);
    spv_const_binary_t binary{spirv.data(), spirv.size()};
    spv_diagnostic found = nullptr;
    const spv_result_t result = spvValidateWithOptions(make_context().get(), options.get(), &binary, &found);
    const Owned<spv_diagnostic_t> diagnostic(found, spvDiagnosticDestroy);
    if (result == SPV_SUCCESS) return std::nullopt;
    const std::string flaw = diagnostic ? diagnostic->error : "it is not valid";
    return flaw.substr(0, flaw.find('\n'));
}

std::optional<BlockLayout> find_layout(const Spirv& spirv) {
    for (const BlockLayout layout : {BlockLayout::standard, BlockLayout::std430_uniforms, BlockLayout::scalar}) {
        if (!find_flaw(spirv, layout)) return layout;
    }
    return std::nullopt;
}

std::string capability_name(Word capability) {
    Spirv spirv{spv::MagicNumber, 0x10000, 0, 1, 0};
    append_words(spirv, {.op = spv::OpCapability, .operands = {literal(capability)}});
    spv_text written = nullptr;
    spvBinaryToText(make_context().get(), spirv.data(), spirv.size(), SPV_BINARY_TO_TEXT_OPTION_NO_HEADER, &written,
                    nullptr);
    const Owned<spv_text_t> line(written, spvTextDestroy);
    if (!line) return std::to_string(capability);
    const std::string text(line->str, line->length);
    const std::size_t first = text.find(' ') + 1;
    return text.substr(first, text.find('\n') - first);
}

Module parse(const Spirv& spirv) {
    Module module;
    if (spvBinaryParse(make_context().get(), &module, spirv.data(), spirv.size(), take_header, take_instruction,
                       nullptr)) {
        throw Error(ErrorCode::invalid_shader, "the SPIR-V cannot be parsed");
    }
    return module;
}

Spirv assemble(Module module) {
    list_interface(module);
    remove_dangling_annotations(module);
    Spirv spirv{spv::MagicNumber, module.version, 0, module.bound, 0};
    for (const Instructions* section :
         {&module.capabilities, &module.extensions, &module.imports, &module.memory_model, &module.entry_points,
          &module.modes, &module.names, &module.decorations, &module.globals, &module.code}) {
        for (const Instruction& instruction : *section) append_words(spirv, instruction);
    }
    return spirv;
}

std::string_view as_bytes(const Spirv& spirv) {
    return {reinterpret_cast<const char*>(spirv.data()), spirv.size() * sizeof(Word)};
}

Spirv as_words(std::string_view bytes) {
    Spirv spirv(bytes.size() / sizeof(Word));
    if (!spirv.empty()) std::memcpy(spirv.data(), bytes.data(), spirv.size() * sizeof(Word));
    return spirv;
}

}  // namespace frameloom::shader
