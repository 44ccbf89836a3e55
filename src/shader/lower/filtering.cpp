#include "shader/lower/filtering.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "frameloom/core/error.hpp"

#include "core/text.hpp"
#include "shader/lower/glsl_function.hpp"
#include "shader/spirv/index.hpp"
#include "shader/spirv/reflect.hpp"

namespace frameloom::shader {
namespace {

// The texels are sampled, not fetched, so that the sampler still wraps them. Weights move in steps of 1/256, as those
// of GPUs do, which keeps a read at a texel's centre exact.
constexpr std::string_view filter_glsl = R"(
layout(binding = 0) uniform SAMPLER any_image;

vec4 blend(vec4 first, vec4 second, float weight) {
    return weight == 0.0 ? first : mix(first, second, weight);
}

vec4 along_x(SAMPLER image, POINT at, POINT next, POINT weight) {
    vec4 first = textureLod(image, at, 0.0);
    at.x = next.x;
    return blend(first, textureLod(image, at, 0.0), weight.x);
}

vec4 along_y(SAMPLER image, POINT at, POINT next, POINT weight) {
    vec4 first = along_x(image, at, next, weight);
    at.y = next.y;
    return blend(first, along_x(image, at, next, weight), weight.y);
}

vec4 filtered(SAMPLER image, const POINT uv, const POINT offset, const vec4 nearest, const bool is_wanted) {
    if (!is_wanted) return nearest;
    POINT size = POINT(textureSize(image, 0));
    POINT position = round((uv * size - 0.5 + offset) * 256.0) / 256.0;
    POINT at = (floor(position) + 0.5) / size, next = (floor(position) + 1.5) / size, weight = fract(position);
    vec4 first = along_y(image, at, next, weight);
#if AXES == 3
    at.z = next.z;
    return blend(first, along_y(image, at, next, weight), weight.z);
#else
    return first;
#endif
}
)";

bool is_projective(const Instruction& sample) {
    return sample.op == spv::OpImageSampleProjImplicitLod || sample.op == spv::OpImageSampleProjExplicitLod;
}

bool is_filtering_read(const Instruction& instruction) {
    return instruction.op == spv::OpImageSampleImplicitLod || instruction.op == spv::OpImageSampleExplicitLod ||
           is_projective(instruction);
}

// The optional operands follow their mask in the order of its bits.
Id texel_offset_of(const Instruction& sample) {
    const Word mask = sample.operands.size() > 2 ? sample[2] : 0;
    if ((mask & (spv::ImageOperandsConstOffsetMask | spv::ImageOperandsOffsetMask)) == 0) return 0;
    const bool has_level = (mask & (spv::ImageOperandsBiasMask | spv::ImageOperandsLodMask)) != 0;
    return sample[3 + (has_level ? 1 : 0) + ((mask & spv::ImageOperandsGradMask) != 0 ? 2 : 0)];
}

// A function's parameter may be a marked sampler in one call and not in the next. So each such parameter gets a
// private flag, which its callers set, and which a driver folds away once it has inlined them.
class FilterWriter {
public:
    FilterWriter(Module& module, const std::set<Word>& bindings, const Cache& cache)
        : module_(module),
          original_(module),
          index_(original_),
          cache_(cache),
          boolean_(module.declare(spv::OpTypeBool, 0, {})),
          float_(module.declare(spv::OpTypeFloat, 0, {literal(32)})) {
        for (const Instruction& global : original_.globals) {
            const auto binding = index_.decoration(global.result, spv::DecorationBinding);
            if (binding && bindings.contains(*binding)) mark(global.result);
        }
    }

    void run() {
        module_.code.clear();  // It takes the imported functions meanwhile.
        for (const Instruction& instruction : original_.code) {
            if (instruction.op == spv::OpFunctionCall) set_flags(instruction);
            code_.push_back(instruction);
            if (is_filtering_read(instruction)) filter(instruction);
        }
        module_.code.insert(module_.code.begin(), code_.begin(), code_.end());
    }

private:
    void mark(Id variable) {
        marked_.insert(variable);
        for (std::vector<Id> pending{variable}; !pending.empty();) {
            const Id pointer = pending.back();
            pending.pop_back();
            for (const auto& [by, operand] : index_.uses(pointer)) {
                if (by->op == spv::OpLoad) check_uses(by->result);
                if (by->op == spv::OpLoad) continue;
                if (by->op != spv::OpFunctionCall) give_up();
                const Id parameter = index_.parameter((*by)[0], operand - 1).result;
                if (!marked_.insert(parameter).second) continue;
                flags_[parameter] = module_.add_variable(spv::StorageClassPrivate, boolean_);
                pending.push_back(parameter);
            }
        }
    }

    void check_uses(Id sampler) const {
        for (const Index::Use& use : index_.uses(sampler)) {
            if (use.by->op < spv::OpImageSampleImplicitLod || use.by->op > spv::OpImageQuerySamples) give_up();
        }
    }

    [[noreturn]] static void give_up() { throw Error(ErrorCode::unsupported, "its samplers cannot be followed"); }

    Id add(spv::Op op, Id type, std::vector<Operand> operands) {
        code_.push_back({op, type, module_.new_id(), std::move(operands)});
        return code_.back().result;
    }

    Id is_marked(Id pointer) {
        if (flags_.contains(pointer)) return add(spv::OpLoad, boolean_, {id(flags_[pointer])});
        return module_.declare(marked_.contains(pointer) ? spv::OpConstantTrue : spv::OpConstantFalse, boolean_, {});
    }

    void set_flags(const Instruction& call) {
        for (std::size_t argument = 1; argument < call.operands.size(); ++argument) {
            const auto flag = flags_.find(index_.parameter(call[0], argument - 1).result);
            if (flag == flags_.end()) continue;
            const Id value = is_marked(call[argument]);
            code_.push_back({.op = spv::OpStore, .operands = {id(flag->second), id(value)}});
        }
    }

    Id function_for(Word axes) {
        if (!functions_.contains(axes)) {
            const std::string text = concat("#define AXES ", axes, "\n#define SAMPLER sampler", axes,
                                            "D\n#define POINT vec", axes, filter_glsl);
            functions_[axes] = import_glsl_function(module_, text, "filtered",
                                                    "filtered(any_image, POINT(0), POINT(0), vec4(0), true)", cache_);
        }
        return functions_[axes];
    }

    Id position_of(const Instruction& sample, Word axes, Id point) {
        std::vector<Operand> leading{id(sample[1]), id(sample[1])};
        for (Word axis = 0; axis < axes; ++axis) leading.push_back(literal(axis));
        const Id position = add(spv::OpVectorShuffle, point, leading);
        if (!is_projective(sample)) return position;
        std::fill(leading.begin() + 2, leading.end(), literal(axes));
        return add(spv::OpFDiv, point, {id(position), id(add(spv::OpVectorShuffle, point, leading))});
    }

    // The read has just been copied. It stays, under a new id, for the calls in which its sampler is not marked.
    void filter(const Instruction& sample) {
        const Instruction& load = index_[sample[0]];
        if (load.op != spv::OpLoad || !marked_.contains(load[0])) return;
        const Id nearest = code_.back().result = module_.new_id();
        const Word axes = index_[index_[load.type][0]][1] == spv::Dim3D ? 3 : 2;
        const Id point = module_.declare(spv::OpTypeVector, 0, {id(float_), literal(axes)});
        const Id texels = texel_offset_of(sample);
        const Id offset = texels != 0 ? add(spv::OpConvertSToF, point, {id(texels)})
                                      : module_.declare(spv::OpConstantNull, point, {});
        const std::vector operands{
            id(function_for(axes)), id(load[0]), id(position_of(sample, axes, point)), id(offset), id(nearest),
            id(is_marked(load[0]))};
        code_.push_back({spv::OpFunctionCall, sample.type, sample.result, operands});
    }

    Module& module_;
    const Module original_;
    const Index index_;
    const Cache& cache_;
    Id boolean_;
    Id float_;
    std::set<Id> marked_;  // Variables, and the parameters that they reach.
    std::map<Id, Id> flags_;
    std::map<Word, Id> functions_;
    Instructions code_;
};

}  // namespace

Shader filter_in_shader(Shader shader, const std::vector<bool>& filtered, const Cache& cache) {
    std::set<Word> bindings;
    for (std::size_t number = 0; number < shader.samplers.size(); ++number) {
        Sampler& sampler = shader.samplers[number];
        if (!sampler.used || !filtered.at(number)) continue;
        if (sampler.dimension == Dimension::cube) throw Error(ErrorCode::unsupported, "a shader cannot filter a cube");
        sampler.own_texel_only = false;
        bindings.insert(sampler.binding);
    }
    if (bindings.empty()) return shader;
    for (Spirv* code : {&shader.spirv, &shader.vertex_spirv, &shader.kernel_spirv}) {
        if (code->empty()) continue;
        Module module = parse(*code);
        FilterWriter(module, bindings, cache).run();
        *code = assemble(std::move(module));
        if (const auto flaw = find_flaw(*code, shader.layout)) throw Error(ErrorCode::unsupported, *flaw);
    }
    shader.digest = digest_of(shader);
    return shader;
}

}  // namespace frameloom::shader
