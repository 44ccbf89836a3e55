#include "shader/quad/varyings.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace frameloom::shader {
namespace {

// No device has a tenth of these.
constexpr Word most_locations = 1024;

// Of an interface block, that of its first member may stand for it.
std::optional<Word> location_of(const Index& index, Id variable) {
    if (const auto location = index.decoration(variable, spv::DecorationLocation)) return location;
    return index.decoration(index.pointee(index[variable]).result, spv::DecorationLocation, 0);
}

std::pair<Word, Word> place_of(const Index& index, Id variable) {
    return {location_of(index, variable).value_or(0), index.decoration(variable, spv::DecorationComponent).value_or(0)};
}

Word length_of(const Index& index, const Instruction& array) {
    const Instruction& length = index[array[1]];
    if (length.op != spv::OpConstant) refuse("the length of an array between its stages must be a plain constant");
    return length[0];
}

// `budget` bounds the walk, since types may nest and repeat without end.
Word locations_in(const Index& index, const Instruction& type, Word& budget) {
    std::uint64_t count = 1;
    if (budget == 0) refuse(concat("its vertex stage has more than ", most_locations, " outputs"));
    --budget;
    if (type.op == spv::OpTypeArray || type.op == spv::OpTypeMatrix) {
        count = type.op == spv::OpTypeArray ? length_of(index, type) : type[1];
        count *= locations_in(index, index[type[0]], budget);
    } else if (type.op == spv::OpTypeStruct) {
        count = 0;
        for (const Operand& member : type.operands) count += locations_in(index, index[member.word], budget);
    } else if (type.op == spv::OpTypeVector && type[1] > 2 && index[type[0]].op != spv::OpTypeBool) {
        count = index[type[0]][0] == 64 ? 2 : 1;
    }
    return static_cast<Word>(std::min<std::uint64_t>(count, most_locations));
}

// Much as GLSL spells it. Types of two modules match if these do.
std::string spell(const Index& index, const Instruction& type) {
    switch (type.op) {
        case spv::OpTypeFloat:
            return type[0] == 32 ? "float" : concat("float", type[0], "_t");
        case spv::OpTypeInt:
            return concat(type[1] != 0 ? "int" : "uint", type[0] == 32 ? "" : concat(type[0], "_t"));
        case spv::OpTypeVector:
            if (index.float_components(type) != 0) return concat("vec", type[1]);
            return concat("vector of ", type[1], " ", spell(index, index[type[0]]));
        case spv::OpTypeMatrix:
            return concat("matrix of ", type[1], " ", spell(index, index[type[0]]));
        case spv::OpTypeArray:
            return concat(spell(index, index[type[0]]), "[", length_of(index, type), "]");
        case spv::OpTypeStruct: {
            std::string members;
            for (const Operand& member : type.operands) members += concat(" ", spell(index, index[member.word]), ";");
            return concat("struct {", members, " }");
        }
        default:
            return "bool";
    }
}

std::string spell_variable(const Index& index, Id variable) {
    const Instruction& type = index.pointee(index[variable]);
    Word budget = most_locations;
    locations_in(index, type, budget);
    return spell(index, type);
}

bool is_flat(const Index& index, Id variable) {
    const Instruction& type = index.pointee(index[variable]);
    for (Word member = 0; type.op == spv::OpTypeStruct && member < type.operands.size(); ++member) {
        if (index.decoration(type.result, spv::DecorationFlat, member)) return true;
    }
    return index.decoration(variable, spv::DecorationFlat).has_value();
}

}  // namespace

std::vector<Id> located_variables(const Module& module, const Index& index, spv::StorageClass storage) {
    std::vector<Id> variables;
    for (const Instruction& global : module.globals) {
        if (global.op == spv::OpVariable && global[0] == storage && location_of(index, global.result))
            variables.push_back(global.result);
    }
    return variables;
}

std::vector<Varying> match_varyings(const Module& vertex, const Module& fragment) {
    const Index giver(vertex), taker(fragment);
    const std::vector<Id> outputs = located_variables(vertex, giver, spv::StorageClassOutput);
    std::vector<Varying> varyings;
    for (const Id input : located_variables(fragment, taker, spv::StorageClassInput)) {
        const std::string name = taker.name(input);
        const auto place = place_of(taker, input);
        const auto output = std::ranges::find(outputs, place, [&](Id one) { return place_of(giver, one); });
        if (output == outputs.end()) {
            refuse(concat("its fragment stage reads '", name, "' at location ", place.first,
                          ", where its vertex stage has no output"));
        }
        const Word taken = taker.float_components(taker.pointee(taker[input]));
        const bool narrowed = taken > 0 && taken < giver.float_components(giver.pointee(giver[*output]));
        const std::string wanted = spell_variable(taker, input), given = spell_variable(giver, *output);
        if (wanted != given && !narrowed) {
            refuse(concat("its fragment stage reads '", name, "' at location ", place.first, " as ", wanted,
                          ", but its vertex stage writes '", giver.name(*output), "' there as ", given));
        }
        varyings.push_back({name, *output, input, is_flat(taker, input), narrowed});
    }
    return varyings;
}

Word count_locations(const Module& vertex) {
    const Index index(vertex);
    Word count = 0, budget = most_locations;
    for (const Id output : located_variables(vertex, index, spv::StorageClassOutput)) {
        const Word first = std::min(place_of(index, output).first, most_locations);
        count = std::max(count, first + locations_in(index, index.pointee(index[output]), budget));
    }
    return count;
}

}  // namespace frameloom::shader
