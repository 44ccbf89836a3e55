#include "shader/quad/affine.hpp"

#include <bit>
#include <functional>
#include <set>
#include <utility>

#include <spirv/unified1/GLSL.std.450.h>

#include "core/text.hpp"
#include "shader/quad/combine.hpp"
#include "shader/quad/term.hpp"

namespace frameloom::shader {
namespace {

using Terms = std::vector<Term>;  // A value, with a term for each of its numbers.
using Degree = Term::Degree;

// Past these a stage is drawn. Real ones use a few thousand numbers, and settle in a few rounds.
constexpr std::size_t most_numbers = 1U << 16;
constexpr std::size_t most_work = 1U << 24;

// Counts the numbers in types, and finds their parts.
class Shapes {
public:
    Shapes(const Module& module, const Index& index) : index_(index) {
        for (const Instruction& type : module.globals) sizes_[type.result] = std::min(measure(type), most_numbers);
    }

    [[nodiscard]] std::size_t size(Id type) const { return sizes_.contains(type) ? sizes_.at(type) : 0; }

    // Where that part of a composite starts. `type` becomes the part's.
    std::size_t descend(Id& type, Word part) const {
        const Instruction& whole = index_[type];
        type = whole[whole.op == spv::OpTypeStruct ? part : 0];
        if (whole.op != spv::OpTypeStruct) return part * size(type);
        std::size_t offset = 0;
        for (Word member = 0; member < part; ++member) offset += size(whole[member]);
        return offset;
    }

private:
    [[nodiscard]] std::size_t measure(const Instruction& type) const {
        if (type.op == spv::OpTypeVector || type.op == spv::OpTypeMatrix) return type[1] * size(type[0]);
        if (type.op == spv::OpTypeArray) {
            return index_[type[1]].op == spv::OpConstant ? index_[type[1]][0] * size(type[0]) : most_numbers;
        }
        if (type.op != spv::OpTypeStruct) return 1;
        std::size_t total = 0;
        for (const Operand& member : type.operands) total += size(member.word);
        return total;
    }

    const Index& index_;
    std::unordered_map<Id, std::size_t> sizes_;
};

// Runs a vertex stage on terms in place of numbers until nothing changes. It ignores the order of the code: a variable
// may hold whatever is stored to it anywhere. That is sound as long as all four corners take the same way through.
class TermFlow {
public:
    TermFlow(const Module& module, const Index& index, std::span<const std::string> quad_matrices)
        : index_(index), shapes_(module, index), quad_matrices_(quad_matrices) {
        for (const Instruction& global : module.globals) {
            if (global.type != 0) run(global);
        }
        settle(module);
        // What is read but never written holds something, and must not hide what is added to it.
        std::ranges::replace(memory_, Term{}, Term{Degree::uniform});
        settle(module);
    }

    [[nodiscard]] const std::string& obstacle() const { return obstacle_; }

    Terms content(Id variable) { return load(variable, shapes_.size(index_.pointee(index_[variable]).result)); }

private:
    void settle(const Module& module) {
        for (changed_ = true; std::exchange(changed_, false) && obstacle_.empty();) {
            for (const Instruction& instruction : module.code) run(instruction);
        }
    }

    bool can_afford(std::size_t work) {
        work_ += work + 1;
        if (work >= most_numbers || work_ > most_work) obstacle_ = "its vertex stage is too large to be proved affine";
        return obstacle_.empty();
    }

    void run(const Instruction& instruction) {
        if (!can_afford(shapes_.size(instruction.type))) return;
        switch (instruction.op) {
            case spv::OpVariable:
                return declare(instruction);
            case spv::OpAccessChain:
            case spv::OpInBoundsAccessChain:
                return follow(instruction);
            case spv::OpStore:
                return store(instruction[0], of(instruction[1]));
            case spv::OpFunction:
                function_ = instruction.result;
                return;
            case spv::OpFunctionParameter:
                return;
            case spv::OpReturnValue:
                return widen(function_, of(instruction[0]));
            case spv::OpFunctionCall:
                return call(instruction);
            case spv::OpBranchConditional:
            case spv::OpSwitch:
                if (varies(instruction[0])) obstacle_ = "its vertex stage branches on the corner";
                return;
            default:
                if (is_pointer(instruction.result)) obstacle_ = "its vertex stage computes a pointer";
                if (instruction.type != 0) return widen(instruction.result, evaluate(instruction));
                if (instruction.op == spv::OpCopyMemory) mix_operands(instruction);
        }
    }

    void declare(const Instruction& variable) {
        const Instruction& type = index_.pointee(variable);
        if (!addresses_.contains(variable.result)) {
            if (!can_afford(shapes_.size(type.result))) return;
            addresses_[variable.result] = {memory_.size()};
            const Terms first = first_content(variable, type);
            memory_.insert(memory_.end(), first.begin(), first.end());
        }
        if (variable.operands.size() > 1) store(variable.result, of(variable[1]));
    }

    Terms first_content(const Instruction& variable, const Instruction& type) {
        const std::size_t size = shapes_.size(type.result);
        const Word storage = variable[0];
        if (storage == spv::StorageClassInput) {
            if (!index_.decoration(variable.result, spv::DecorationLocation)) {
                obstacle_ = concat("its vertex stage uses ", index_.name(variable.result));
            }
            Terms corner{Term::exactly(1, 0, 0), Term::exactly(0, 1, 0), Term::constant(0), Term::constant(1)};
            corner.resize(size);
            return corner;
        }
        const bool is_block = storage == spv::StorageClassUniform || storage == spv::StorageClassPushConstant;
        Terms terms(size, is_block || storage == spv::StorageClassUniformConstant ? Term{Degree::uniform} : Term{});
        for (Word member = 0; is_block && member < type.operands.size(); ++member) {
            if (std::ranges::count(quad_matrices_, index_.name(type.result, member)) == 0) continue;
            Id part = type.result;
            const std::size_t offset = shapes_.descend(part, member);
            if (index_[part].op != spv::OpTypeMatrix || shapes_.size(part) != quad_matrix.size()) continue;
            std::ranges::transform(quad_matrix, &terms[offset], Term::constant);
        }
        return terms;
    }

    // A pointer is all the addresses that it may hold.
    void follow(const Instruction& chain) {
        std::set<std::size_t> starts = addresses_[chain[0]];
        Id type = index_.pointee(index_[chain[0]]).result;
        for (std::size_t step = 1; step < chain.operands.size(); ++step) {
            if (varies(chain[step])) obstacle_ = "its vertex stage indexes by the corner";
            const Instruction& part = index_[chain[step]];
            const std::size_t whole = shapes_.size(type);
            const std::size_t first = shapes_.descend(type, part.op == spv::OpConstant ? part[0] : 0);
            const std::size_t stride = std::max<std::size_t>(shapes_.size(type), 1);
            const std::size_t end = part.op == spv::OpConstant ? std::min(first + 1, whole) : whole;
            std::set<std::size_t> next;
            for (const std::size_t start : starts) {
                for (std::size_t at = first; at < end && can_afford(1); at += stride) next.insert(start + at);
            }
            starts = std::move(next);
        }
        point(chain.result, starts);
    }

    void point(Id pointer, const std::set<std::size_t>& starts) {
        for (const std::size_t start : starts) changed_ |= addresses_[pointer].insert(start).second;
    }

    void call(const Instruction& instruction) {
        for (std::size_t argument = 1; argument < instruction.operands.size(); ++argument) {
            const Id parameter = index_.parameter(instruction[0], argument - 1).result;
            if (is_pointer(parameter)) {
                point(parameter, addresses_[instruction[argument]]);
            } else {
                widen(parameter, of(instruction[argument]));
            }
        }
        widen(instruction.result, of(instruction[0]));
    }

    Terms load(Id pointer, std::size_t size) {
        Terms terms(size);
        for (const std::size_t start : addresses_[pointer]) {
            if (!can_afford(size)) break;
            for (std::size_t at = 0; at < size; ++at) terms[at] = either(terms[at], memory_.at(start + at));
        }
        return terms;
    }

    void store(Id pointer, const Terms& terms) {
        for (const std::size_t start : addresses_[pointer]) {
            if (!can_afford(terms.size())) break;
            for (std::size_t at = 0; at < terms.size(); ++at) widen(memory_.at(start + at), terms[at]);
        }
    }

    void widen(Term& known, const Term& other) {
        const Term wider = either(known, other);
        changed_ |= wider != std::exchange(known, wider);
    }

    void widen(Id value, const Terms& terms) {
        Terms& known = of(value);
        for (std::size_t at = 0; at < std::min(known.size(), terms.size()); ++at) widen(known[at], terms[at]);
    }

    Terms& of(Id value) { return values_.try_emplace(value, shapes_.size(index_[value].type)).first->second; }
    bool varies(Id value) { return std::ranges::any_of(of(value), &Term::varies); }
    [[nodiscard]] bool is_pointer(Id value) const { return index_[index_[value].type].op == spv::OpTypePointer; }

    Terms evaluate(const Instruction& value) {
        const std::size_t size = shapes_.size(value.type);
        switch (value.op) {
            case spv::OpConstant:
                if (index_.float_components(index_[value.type]) == 0) return {Term{Degree::uniform}};
                return {Term::constant(std::bit_cast<float>(value[0]))};
            case spv::OpLoad:
                return load(value[0], size);
            case spv::OpConstantComposite:
            case spv::OpCompositeConstruct:
            case spv::OpCopyObject:
                return joined(value, value.operands.size());
            case spv::OpVectorShuffle:
                return shuffle(value);
            case spv::OpCompositeExtract: {
                const auto first = of(value[0]).begin() + offset_of_part(value, 0);
                return {first, first + static_cast<std::ptrdiff_t>(size)};
            }
            case spv::OpCompositeInsert: {
                Terms terms = of(value[1]);
                std::ranges::copy(of(value[0]), terms.begin() + offset_of_part(value, 1));
                return terms;
            }
            case spv::OpSelect:
                return varies(value[0]) ? mix_operands(value) : pairwise(of(value[1]), of(value[2]), either);
            case spv::OpPhi:
                for (std::size_t at = 0; at < value.operands.size(); at += 2) widen(value.result, of(value[at]));
                return {};
            default:
                return calculate(value, size);
        }
    }

    Terms calculate(const Instruction& value, std::size_t size) {
        switch (value.op) {
            case spv::OpFNegate:
                return pairwise(of(value[0]), {Term::constant(-1)}, std::multiplies());
            case spv::OpFAdd:
                return pairwise(of(value[0]), of(value[1]), std::plus());
            case spv::OpFSub:
                return pairwise(of(value[0]), of(value[1]), std::minus());
            case spv::OpFDiv:
                return pairwise(of(value[0]), of(value[1]), std::divides());
            case spv::OpFMul:
            case spv::OpVectorTimesScalar:
            case spv::OpMatrixTimesScalar:
                return pairwise(of(value[0]), of(value[1]), std::multiplies());
            case spv::OpDot:
            case spv::OpVectorTimesMatrix:
                return matrix_product(of(value[0]), of(value[1]), 1);
            case spv::OpMatrixTimesVector:
                return matrix_product(of(value[0]), of(value[1]), size);
            case spv::OpMatrixTimesMatrix:
                return matrix_product(of(value[0]), of(value[1]), shapes_.size(index_[value.type][0]));
            case spv::OpExtInst:
                return call_built_in(value);
            default:
                return mix_operands(value);
        }
    }

    Terms call_built_in(const Instruction& value) {
        if (index_[value[0]].text(0) != "GLSL.std.450") return mix_operands(value);
        if (value[1] == GLSLstd450Fma) {
            return pairwise(pairwise(of(value[2]), of(value[3]), std::multiplies()), of(value[4]), std::plus());
        }
        if (value[1] != GLSLstd450FMix) return mix_operands(value);
        const Terms span = pairwise(of(value[3]), of(value[2]), std::minus());
        return pairwise(pairwise(span, of(value[4]), std::multiplies()), of(value[2]), std::plus());
    }

    // Any other instruction keeps what is uniform so, and nothing else. It may write through its pointers.
    Terms mix_operands(const Instruction& value) {
        Term result{Degree::uniform};
        for (const Operand& operand : value.operands) {
            if (!operand.is_id) continue;
            const Terms terms = is_pointer(operand.word) ? content(operand.word) : of(operand.word);
            if (std::ranges::any_of(terms, &Term::varies)) result = {Degree::higher};
        }
        for (const Operand& operand : value.operands) {
            if (!operand.is_id || !is_pointer(operand.word)) continue;
            store(operand.word, Terms(content(operand.word).size(), result));
        }
        Terms terms(shapes_.size(value.type), result);
        return terms;
    }

    Terms joined(const Instruction& value, std::size_t operands) {
        Terms terms;
        for (std::size_t at = 0; at < operands; ++at) std::ranges::copy(of(value[at]), std::back_inserter(terms));
        return terms;
    }

    Terms shuffle(const Instruction& value) {
        const Terms both = joined(value, 2);
        Terms terms;
        for (std::size_t at = 2; at < value.operands.size(); ++at) {
            terms.push_back(value[at] < both.size() ? both[value[at]] : Term{Degree::uniform});
        }
        return terms;
    }

    // The literals after the operand `composite` name the part.
    [[nodiscard]] std::ptrdiff_t offset_of_part(const Instruction& value, std::size_t composite) const {
        Id type = index_[value[composite]].type;
        std::size_t offset = 0;
        for (std::size_t at = composite + 1; at < value.operands.size(); ++at)
            offset += shapes_.descend(type, value[at]);
        return static_cast<std::ptrdiff_t>(offset);
    }

    // `b` may be one number for all of `a`.
    static Terms pairwise(Terms a, const Terms& b, const std::function<Term(const Term&, const Term&)>& combine) {
        for (std::size_t at = 0; at < a.size(); ++at) a[at] = combine(a[at], b.at(b.size() == 1 ? 0 : at));
        return a;
    }

    // Both are given column by column, and `a` has that many rows.
    static Terms matrix_product(const Terms& a, const Terms& b, std::size_t rows) {
        const std::size_t inner = a.size() / rows;
        Terms terms(rows * (b.size() / inner), Term::constant(0));
        for (std::size_t at = 0; at < terms.size(); ++at) {
            for (std::size_t step = 0; step < inner; ++step) {
                terms[at] = terms[at] + a[step * rows + at % rows] * b[at / rows * inner + step];
            }
        }
        return terms;
    }

    const Index& index_;
    const Shapes shapes_;
    std::span<const std::string> quad_matrices_;
    Terms memory_;
    std::unordered_map<Id, std::set<std::size_t>> addresses_;
    std::unordered_map<Id, Terms> values_;  // For a function, what it returns.
    Id function_ = 0;
    bool changed_ = false;
    std::size_t work_ = 0;
    std::string obstacle_;
};

// It is a variable of its own, or the first member of gl_PerVertex.
Terms find_position(const Module& module, const Index& index, TermFlow& flow) {
    for (const Instruction& global : module.globals) {
        if (global.op != spv::OpVariable) continue;
        if (index.decoration(global.result, spv::DecorationBuiltIn) == spv::BuiltInPosition ||
            index.decoration(index.pointee(global).result, spv::DecorationBuiltIn, 0) == spv::BuiltInPosition) {
            return flow.content(global.result);
        }
    }
    return {};
}

bool is_whole_target(const Terms& position) {
    if (position.size() < 4) return false;
    const Term& depth = position[2];
    const bool is_unclipped = depth.is_exact && !depth.varies() && depth.factors[2] >= 0 && depth.factors[2] <= 1;
    return position[0] == Term::exactly(2, 0, -1) && position[1] == Term::exactly(0, 2, -1) && is_unclipped &&
           position[3] == Term::constant(1);
}

}  // namespace

QuadProof prove_quad(const Module& vertex, std::span<const Varying> varyings,
                     std::span<const std::string> quad_matrices) {
    for (const Instruction& needed : vertex.capabilities) {
        if (needed[0] == spv::CapabilityClipDistance || needed[0] == spv::CapabilityCullDistance)
            return {.obstacle = "its vertex stage clips the quad"};
    }
    const Index index(vertex);
    TermFlow flow(vertex, index, quad_matrices);
    if (!flow.obstacle().empty()) return {.obstacle = flow.obstacle()};
    if (!is_whole_target(find_position(vertex, index, flow))) return {.obstacle = "its vertex stage may move the quad"};
    for (const Varying& varying : varyings) {
        const Degree most = varying.flat ? Degree::uniform : Degree::affine;
        if (std::ranges::all_of(flow.content(varying.output), [&](const Term& term) { return term.degree <= most; }))
            continue;
        return {true,
                concat("its varying '", varying.name, "' ",
                       varying.flat ? "is flat, and differs between corners" : "may not be affine over the quad")};
    }
    return {true, flow.obstacle()};
}

}  // namespace frameloom::shader
