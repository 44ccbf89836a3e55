#include "shader/lower/retarget.hpp"

#include <algorithm>
#include <bit>

#include <spirv/unified1/GLSL.std.450.h>

#include "frameloom/core/error.hpp"

#include "core/text.hpp"
#include "shader/lower/lower.hpp"
#include "shader/spirv/index.hpp"

namespace frameloom::shader {
namespace {

constexpr std::pair<Format, spv::ImageFormat> image_formats[] = {
    {Format::r8, spv::ImageFormatR8},
    {Format::rg8, spv::ImageFormatRg8},
    {Format::rgba8, spv::ImageFormatRgba8},
    {Format::rgb10a2, spv::ImageFormatRgb10A2},
    {Format::r11g11b10f, spv::ImageFormatR11fG11fB10f},
    {Format::r16, spv::ImageFormatR16},
    {Format::rg16, spv::ImageFormatRg16},
    {Format::rgba16, spv::ImageFormatRgba16},
    {Format::r16f, spv::ImageFormatR16f},
    {Format::rg16f, spv::ImageFormatRg16f},
    {Format::rgba16f, spv::ImageFormatRgba16f},
    {Format::r32f, spv::ImageFormatR32f},
    {Format::rg32f, spv::ImageFormatRg32f},
    {Format::rgba32f, spv::ImageFormatRgba32f},
};

// Vulkan 1.3 allows the capability of the extended formats everywhere, and the one for no format only with a feature.
void declare_format(Module& module, Format stored) {
    const spv::ImageFormat format =
        std::ranges::find(image_formats, stored, &std::pair<Format, spv::ImageFormat>::first)->second;
    const Index index(module);
    for (const Instruction& variable : module.globals) {
        if (variable.op != spv::OpVariable || index.pointee(variable).op != spv::OpTypeImage) continue;
        std::ranges::find(module.globals, index.pointee(variable).result, &Instruction::result)->operands[6].word =
            format;
    }
    std::erase_if(module.capabilities, [](const Instruction& needed) {
        return needed[0] == spv::CapabilityStorageImageWriteWithoutFormat ||
               needed[0] == spv::CapabilityStorageImageReadWithoutFormat;
    });
    module.capabilities.push_back(
        {.op = spv::OpCapability, .operands = {literal(spv::CapabilityStorageImageExtendedFormats)}});
}

// Appends arithmetic on vec4s to a function's code.
class Encoder {
public:
    Encoder(Module& module, Instructions& code)
        : module_(module),
          code_(code),
          scalar_(module.declare(spv::OpTypeFloat, 0, {literal(32)})),
          vector_(module.declare(spv::OpTypeVector, 0, {id(scalar_), literal(4)})) {}

    // The same as the wrapper's encode_srgb.
    Operand to_srgb(Operand color) {
        const Operand light = call(GLSLstd450FClamp, {color, splat(0), splat(1)});
        const Operand curve =
            call(GLSLstd450Fma, {call(GLSLstd450Pow, {light, splat(1 / 2.4F)}), splat(1.055F), splat(-0.055F)});
        const Operand is_bright = call(GLSLstd450Step, {splat(0.0031308F), light});
        const Operand encoded = call(GLSLstd450FMix, {add(spv::OpFMul, {light, splat(12.92F)}), curve, is_bright});
        const Operand with_alpha =
            add(spv::OpVectorShuffle, {encoded, light, literal(0), literal(1), literal(2), literal(7)});
        return add(spv::OpFDiv, {call(GLSLstd450RoundEven, {add(spv::OpFMul, {with_alpha, splat(255)})}), splat(255)});
    }

    Operand to_bgra(Operand color) {
        return add(spv::OpVectorShuffle, {color, color, literal(2), literal(1), literal(0), literal(3)});
    }

private:
    Operand add(spv::Op op, std::vector<Operand> operands) {
        code_.push_back({op, vector_, module_.new_id(), std::move(operands)});
        return id(code_.back().result);
    }

    Operand call(GLSLstd450 function, std::vector<Operand> arguments) {
        arguments.insert(arguments.begin(), {id(module_.imports.at(0).result), literal(function)});
        return add(spv::OpExtInst, std::move(arguments));
    }

    Operand splat(float value) {
        const Operand part = id(module_.declare(spv::OpConstant, scalar_, {literal(std::bit_cast<Word>(value))}));
        return id(module_.declare(spv::OpConstantComposite, vector_, {part, part, part, part}));
    }

    Module& module_;
    Instructions& code_;
    Id scalar_;
    Id vector_;
};

void encode_stores(Module& module, Format target) {
    if (std::ranges::count(module.code, spv::OpImageRead, &Instruction::op) > 0 || module.imports.empty()) {
        throw Error(ErrorCode::unsupported, concat("cannot have its accesses encoded for ", to_string(target)));
    }
    Instructions code;
    Encoder encoder(module, code);
    for (Instruction& instruction : module.code) {
        if (instruction.op == spv::OpImageWrite) {
            Operand& texel = instruction.operands[2];
            if (format_info(target).is_srgb) texel = encoder.to_srgb(texel);
            if (is_bgra(target)) texel = encoder.to_bgra(texel);
        }
        code.push_back(std::move(instruction));
    }
    module.code = std::move(code);
}

}  // namespace

Spirv retarget(const Shader& compute, Format target) {
    Module module = parse(compute.spirv);
    declare_format(module, storage_format(target));
    if (storage_format(target) != target) encode_stores(module, target);
    Spirv spirv = assemble(std::move(module));
    if (const auto flaw = find_flaw(spirv)) {
        throw Error(ErrorCode::unsupported, concat("cannot be made to write ", to_string(target), ": ", *flaw));
    }
    return spirv;
}

}  // namespace frameloom::shader
