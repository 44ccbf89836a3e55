#include "shader/lower/emulate.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/text.hpp"
#include "shader/lower/glsl_function.hpp"
#include "shader/lower/rewrite.hpp"
#include "shader/quad/varyings.hpp"
#include "shader/spirv/edit.hpp"
#include "shader/spirv/reflect.hpp"

namespace frameloom::shader {
namespace {

// GLSL leaves a derivative undefined where a neighbour took another branch. Zero is kinder than a stale register.
constexpr std::string_view quad_functions = R"(
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_ballot : require
T difference(const T own, const T other, const uint lane, const uint bit) {
    bool is_there = subgroupBallotBitExtract(subgroupBallot(true), lane ^ bit);
    return !is_there ? T(0) : (lane & bit) == 0u ? other - own : own - other;
}
T across(const T value, const uint lane) { return difference(value, subgroupQuadSwapHorizontal(value), lane, 1u); }
T down(const T value, const uint lane) { return difference(value, subgroupQuadSwapVertical(value), lane, 2u); }
T width(const T value, const uint lane) { return abs(across(value, lane)) + abs(down(value, lane)); }
)";

constexpr std::string_view level_function = R"(
float level(const vec2 uv, const ivec2 size, const uint lane) {
    vec2 x = across(uv, lane) * vec2(size), y = down(uv, lane) * vec2(size);
    return 0.5 * log2(max(max(dot(x, x), dot(y, y)), 1e-20));
}
)";

// A function that discards only returns, so its callers go on. One with a loop might then never end.
bool can_return_for_discard(const Module& module) {
    std::map<Id, std::set<Id>> callers;
    std::set<Id> looping, reached;
    std::vector<Id> pending;
    Id function = 0;
    for (const Instruction& instruction : module.code) {
        if (instruction.op == spv::OpFunction) function = instruction.result;
        if (instruction.op == spv::OpFunctionCall) callers[instruction[0]].insert(function);
        if (instruction.op == spv::OpLoopMerge) looping.insert(function);
        if (instruction.op == spv::OpKill) pending.push_back(function);
    }
    while (!pending.empty()) {
        const Id callee = pending.back();
        pending.pop_back();
        for (const Id caller : callers[callee]) {
            if (looping.contains(caller)) return false;
            if (reached.insert(caller).second) pending.push_back(caller);
        }
    }
    return true;
}

class Emulator {
public:
    // `mipped` has the bindings of the samplers with mips.
    Emulator(const Spirv& spirv, std::set<Word> mipped, const Cache& cache)
        : original_(parse(spirv)), index_(original_), module_(original_), mipped_(std::move(mipped)), cache_(cache) {}

    // Whether it needs quads, in a byte, and then the SPIR-V. Empty if it cannot be done.
    std::string run() {
        if (!can_return_for_discard(original_)) return "";
        module_.code.clear();
        Id result_type = 0;
        for (const Instruction& instruction : original_.code) {
            if (instruction.op == spv::OpFunction) result_type = instruction.type;
            if (instruction.op == spv::OpKill) {
                discard(result_type);
            } else if (is_derivative(instruction)) {
                if (!derive(instruction)) return "";
            } else if (needs_level(instruction)) {
                if (!sample_at_level(instruction)) return "";
            } else {
                code_.push_back(instruction);
            }
        }
        module_.code.insert(module_.code.end(), code_.begin(), code_.end());
        if (discarded_ != 0) clear_if_discarded();
        return concat(lane_ != 0 ? 'q' : ' ', as_bytes(assemble(std::move(module_))));
    }

private:
    Id add(spv::Op op, Id type, std::vector<Operand> operands) {
        return code_.emplace_back(Instruction{op, type, module_.new_id(), std::move(operands)}).result;
    }

    Id integer(Word is_signed) { return module_.declare(spv::OpTypeInt, 0, {literal(32), literal(is_signed)}); }
    Id boolean() { return module_.declare(spv::OpTypeBool, 0, {}); }

    Operand lane() {
        if (lane_ == 0) {
            lane_ = module_.add_variable(spv::StorageClassInput, integer(0));
            module_.decorate(lane_, spv::DecorationBuiltIn, spv::BuiltInSubgroupLocalInvocationId);
        }
        return id(add(spv::OpLoad, integer(0), {id(lane_)}));
    }

    Operand function(std::string_view name, Word components) {
        Id& known = functions_[{name, components}];
        const bool is_level = name == "level";
        const std::string type = components == 1 ? "float" : concat("vec", components);
        if (known == 0) {
            known = import_glsl_function(module_,
                                         concat("#define T ", type, quad_functions, is_level ? level_function : ""),
                                         name, concat(name, "(T(0), ", is_level ? "ivec2(0), " : "", "0u)"), cache_);
        }
        return id(known);
    }

    void discard(Id result_type) {
        if (discarded_ == 0) discarded_ = module_.add_variable(spv::StorageClassPrivate, boolean());
        code_.push_back({.op = spv::OpStore,
                         .operands = {id(discarded_), id(module_.declare(spv::OpConstantTrue, boolean(), {}))}});
        if (index_[result_type].op == spv::OpTypeVoid) return code_.push_back({spv::OpReturn});
        code_.push_back(
            {.op = spv::OpReturnValue, .operands = {id(module_.declare(spv::OpConstantNull, result_type, {}))}});
    }

    void clear_if_discarded() {
        const Id color = located_variables(original_, index_, spv::StorageClassOutput).at(0);
        const Id kept = import_glsl_function(
            module_, "vec4 kept(const vec4 color, const bool is_gone) { return is_gone ? vec4(0) : color; }", "kept",
            "kept(vec4(0), false)", cache_);
        EntryWriter entry(module_);
        entry.call(module_.entry_function());
        entry.store(color, entry.add(spv::OpFunctionCall, entry.float_type(4),
                                     {id(kept), id(entry.load(color)), id(entry.load(discarded_))}));
        entry.finish();
    }

    // A coarse derivative may be as exact as a fine one.
    bool derive(const Instruction& derivative) {
        constexpr std::string_view names[] = {"across", "down", "width"};
        const Word components = index_.float_components(index_[derivative.type]);
        if (components == 0) return false;
        const Operand called = function(names[(derivative.op - spv::OpDPdx) % 3], components), own = lane();
        code_.push_back({spv::OpFunctionCall, derivative.type, derivative.result, {called, id(derivative[0]), own}});
        return true;
    }

    // A sampler that came as a parameter may be any.
    [[nodiscard]] bool needs_level(const Instruction& sample) const {
        if (mipped_.empty() ||
            (sample.op != spv::OpImageSampleImplicitLod && sample.op != spv::OpImageSampleProjImplicitLod))
            return false;
        const Instruction& load = index_[sample[0]];
        const auto binding = load.op == spv::OpLoad ? index_.decoration(load[0], spv::DecorationBinding) : std::nullopt;
        return !binding || mipped_.contains(*binding);
    }

    bool sample_at_level(Instruction sample) {
        const Instruction& image_type = index_[index_[index_[sample[0]].type][0]];
        const Instruction& uv_type = index_[index_[sample[1]].type];
        if (sample.op != spv::OpImageSampleImplicitLod || image_type[1] != spv::Dim2D ||
            index_.float_components(uv_type) != 2)
            return false;
        const Instruction query{.op = spv::OpCapability, .operands = {literal(spv::CapabilityImageQuery)}};
        if (std::ranges::count(module_.capabilities, query.operands, &Instruction::operands) == 0)
            module_.capabilities.push_back(query);

        const Id image = add(spv::OpImage, image_type.result, {id(sample[0])});
        const Id size =
            add(spv::OpImageQuerySizeLod, module_.declare(spv::OpTypeVector, 0, {id(integer(1)), literal(2)}),
                {id(image), id(module_.declare(spv::OpConstant, integer(1), {literal(0)}))});
        const Operand called = function("level", 2), own = lane();
        Id level = add(spv::OpFunctionCall, uv_type[0], {called, id(sample[1]), id(size), own});

        if (sample.operands.size() > 2 && (sample[2] & spv::ImageOperandsBiasMask) != 0)
            level = add(spv::OpFAdd, uv_type[0], {id(level), id(sample[3])});
        set_level(sample, level);
        code_.push_back(std::move(sample));
        return true;
    }

    const Module original_;
    const Index index_;
    Module module_;
    std::set<Word> mipped_;
    const Cache& cache_;
    Instructions code_;
    std::map<std::pair<std::string_view, Word>, Id> functions_;
    Id lane_ = 0;
    Id discarded_ = 0;
};

}  // namespace

std::optional<Shader> emulate_rasterizer(Shader fragment, const std::vector<bool>& mipped, bool has_quads,
                                         const Cache& cache) {
    // Invocations that have discarded, or that lie past the edge, still run.
    if (!fragment.can_be_emulated || fragment.writes_storage()) return std::nullopt;
    std::set<Word> bindings;
    std::string key;
    for (std::size_t number = 0; number < fragment.samplers.size(); ++number) {
        Sampler& sampler = fragment.samplers[number];
        if (!std::exchange(sampler.implicit_lod, false) || !mipped.at(number)) continue;
        bindings.insert(sampler.binding);
        key += concat(sampler.binding, " ");
    }
    const Spirv& code = fragment.kernel_spirv.empty() ? fragment.spirv : fragment.kernel_spirv;
    const std::string made = cache.remembered(digest({"emulated", fragment.digest, key}),
                                              [&] { return Emulator(code, bindings, cache).run(); });
    fragment.needs_quads = made.starts_with('q');
    if (made.empty() || (fragment.needs_quads && !has_quads)) return std::nullopt;
    fragment.kernel_spirv = as_words(std::string_view(made).substr(1));
    fragment.draw_only.clear();
    fragment.digest = digest_of(fragment);
    return fragment;
}

}  // namespace frameloom::shader
