#include "shader/opengl/opengl.hpp"

#include <algorithm>
#include <bit>

#include "frameloom/core/error.hpp"

#include "core/files.hpp"
#include "core/glsl_text.hpp"
#include "core/text.hpp"
#include "shader/compile/glsl.hpp"
#include "shader/opengl/adapt.hpp"
#include "shader/opengl/glslang.hpp"
#include "shader/opengl/leniency.hpp"
#include "shader/quad/varyings.hpp"
#include "shader/spirv/reflect.hpp"

namespace frameloom::shader {
namespace {

std::string own_name(std::string name) {
    if (name.ends_with(renamed_suffix)) name.resize(name.size() - renamed_suffix.size());
    return name;
}

void restore_names(Module& module) {
    for (Instruction& name : module.names) {
        const std::size_t first = name.op == spv::OpName ? 1 : 2;
        std::string text = own_name(name.text(first));
        text.resize(text.size() / sizeof(Word) * sizeof(Word) + sizeof(Word));
        name.operands.resize(first);
        for (const Word word : as_words(text)) name.operands.push_back(literal(word));
    }
}

// Each stage has a set of its own. Only iChannel0 is in set 0, where its binding makes it the pass's source by default.
void give_own_set(Module& module, ShaderKind kind) {
    const Index index(module);
    Word next = 0;
    for (Instruction& note : module.decorations) {
        if (note.op != spv::OpDecorate) continue;
        const bool is_source = index.name(note[0]) == "iChannel0";
        if (note[1] == spv::DecorationDescriptorSet)
            note.operands[2].word = is_source ? 0 : kind == ShaderKind::vertex ? 2 : 1;
        if (note[1] == spv::DecorationBinding) note.operands[2].word = is_source ? 0 : next++;
    }
}

void remove_unused_inputs(Module& module) {
    const Index index(module);
    std::set<Id> unused;
    for (const Instruction& global : module.globals) {
        const bool is_input = global.op == spv::OpVariable &&
                              (global[0] == spv::StorageClassInput || global[0] == spv::StorageClassUniformConstant);
        if (is_input && index.uses(global.result).empty()) unused.insert(global.result);
    }
    std::erase_if(module.globals, [&](const Instruction& global) { return unused.contains(global.result); });
}

void append_numbers(const Index& index, const Instruction& constant, std::vector<double>& numbers) {
    if (constant.op == spv::OpConstantComposite) {
        for (const Operand& part : constant.operands) append_numbers(index, index[part.word], numbers);
    } else if (constant.op != spv::OpConstant) {
        numbers.push_back(constant.op == spv::OpConstantTrue ? 1 : 0);
    } else if (index[constant.type].op == spv::OpTypeFloat) {
        numbers.push_back(std::bit_cast<float>(constant[0]));
    } else {
        numbers.push_back(index[constant.type][1] != 0 ? static_cast<double>(std::bit_cast<std::int32_t>(constant[0]))
                                                       : constant[0]);
    }
}

bool holds_booleans(const Index& index, const Instruction& type) {
    return type.op == spv::OpTypeVector || type.op == spv::OpTypeArray ? holds_booleans(index, index[type[0]])
                                                                       : type.op == spv::OpTypeBool;
}

// `module` was compiled by OpenGL's rules.
void find_initial_values(const Module& module, std::span<LooseUniform> uniforms) {
    const Index index(module);
    std::map<std::string, const Instruction*> variables;
    for (const Instruction& global : module.globals) {
        if (global.op == spv::OpVariable && global[0] == spv::StorageClassUniformConstant)
            variables[own_name(index.name(global.result))] = &global;
    }
    for (LooseUniform& uniform : uniforms) {
        if (const auto found = variables.find(uniform.member.name); found != variables.end()) {
            const Instruction& variable = *found->second;
            uniform.is_boolean = holds_booleans(index, index.pointee(variable));
            if (variable.operands.size() > 1) append_numbers(index, index[variable[1]], uniform.initial);
        }
        uniform.initial.resize(uniform.member.components());
    }
}

}  // namespace

OpenGlText read_opengl(const Glsl& source, std::string_view declarations) {
    OpenGlText read{.kind = source.kind, .name = source.file.string()};
    const std::string text = concat("#version 460\n", declarations, "\n", line_directive(source.first_line, read.name),
                                    without_version(with_plain_spaces(clean_text(source.text, read.name))));
    std::vector<IncludedFile> includes;
    read.text =
        without_version(preprocess({source.kind, text, source.file, 1, source.inputs, source.read_include}, includes));
    check_file_size(read.text.size(), source.file);
    for (const IncludedFile& file : includes) read.files.push_back(file.path);
    const std::vector<std::string_view> tokens = split_tokens(read.text);
    read.has_main = has_function(tokens, "main");
    for (const std::string_view token : tokens) {
        if (!read.words.contains(token)) read.words.emplace(token);
    }
    return read;
}

OpenGlShader compile_opengl(const OpenGlText& text, const Surroundings& surroundings) {
    const std::string glsl = adapt_opengl(text, surroundings);
    // These rules come first, since the relaxed ones crash glslang 12 on a uniform whose name is taken. A shader
    // with push constants was written for Vulkan, and has no loose uniforms.
    const Module as_opengl = text.words.contains("uniform") && !text.words.contains("push_constant")
                                 ? parse(translate_loosely(glsl, text.kind, Rules::opengl, text.name))
                                 : Module{};
    Module module = parse(translate_loosely(glsl, text.kind, Rules::relaxed_vulkan, text.name));
    restore_names(module);
    remove_unused_inputs(module);
    // A further value for each variable would keep a vertex stage from being proved plain.
    if (text.kind == ShaderKind::fragment) start_variables_at_zero(module);
    allow_negative_bases(module);
    give_own_set(module, text.kind);

    OpenGlShader shader;
    const Index index(module);
    for (const Id input : located_variables(module, index, spv::StorageClassInput))
        shader.inputs.push_back({index.name(input), index.float_components(index.pointee(index[input]))});
    shader.spirv = assemble(module);
    Shader reflected = reflect(text.kind, shader.spirv, {text.name}, Inputs::varyings, BlockLayout::standard);
    shader.samplers = std::move(reflected.samplers);
    if (reflected.push_constants) reflected.uniform_blocks.push_back(*reflected.push_constants);
    for (const Block& block : reflected.uniform_blocks) {
        for (const Member& member : block.members) shader.uniforms.push_back({member});
    }
    find_initial_values(as_opengl, shader.uniforms);
    return shader;
}

void link_by_name(const OpenGlShader& vertex, OpenGlShader& fragment, const std::string& file) {
    const Module giver = parse(vertex.spirv);
    const Index outputs(giver);
    std::map<std::string, Word> locations;
    for (const Id output : located_variables(giver, outputs, spv::StorageClassOutput))
        locations[outputs.name(output)] = outputs.decoration(output, spv::DecorationLocation).value_or(0);

    Module taker = parse(fragment.spirv);
    const Index inputs(taker);
    for (Instruction& note : taker.decorations) {
        if (note.op != spv::OpDecorate || note[1] != spv::DecorationLocation ||
            inputs[note[0]][0] != spv::StorageClassInput)
            continue;
        const auto found = locations.find(inputs.name(note[0]));
        if (found == locations.end()) {
            throw Error(ErrorCode::invalid_shader,
                        concat(file, ": no vertex shader gives it the varying '", inputs.name(note[0]), "'"), {file});
        }
        note.operands[2].word = found->second;
    }
    fragment.spirv = assemble(std::move(taker));
}

}  // namespace frameloom::shader
