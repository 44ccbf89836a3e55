#include "shader/quad/entry_points.hpp"

#include "shader/spirv/edit.hpp"

namespace frameloom::shader {
namespace {

// A float variable or a vector of them.
struct FloatVariable {
    Id variable;
    Word components;
};

Word components_of(const Index& index, Id variable) {
    return index.float_components(index.pointee(index[variable]));
}

std::vector<FloatVariable> detach_corner_inputs(Module& vertex) {
    std::vector<FloatVariable> inputs;
    const Index index(vertex);
    for (const Id input : located_variables(vertex, index, spv::StorageClassInput)) {
        inputs.push_back({input, components_of(index, input)});
    }
    for (const FloatVariable& input : inputs) make_private(vertex, input.variable);
    return inputs;
}

void detach_outputs(Module& vertex) {
    std::vector<Id> outputs;
    for (const Instruction& global : vertex.globals) {
        if (global.op == spv::OpVariable && global[0] == spv::StorageClassOutput) outputs.push_back(global.result);
    }
    for (const Id output : outputs) make_private(vertex, output);
}

Id vertex_index_of(Module& vertex) {
    for (const Instruction& note : vertex.decorations) {
        if (note.op != spv::OpDecorate || note[1] != spv::DecorationBuiltIn) continue;
        if (note[2] == spv::BuiltInVertexIndex && Index(vertex)[note[0]].op == spv::OpVariable) return note[0];
    }
    const Id integer = vertex.declare(spv::OpTypeInt, 0, {literal(32), literal(1)});
    const Id variable = vertex.add_variable(spv::StorageClassInput, integer);
    vertex.decorate(variable, spv::DecorationBuiltIn, spv::BuiltInVertexIndex);
    return variable;
}

Id first_components(EntryWriter& entry, Id vector, Word components) {
    if (components == 1) return entry.add(spv::OpCompositeExtract, entry.float_type(1), {id(vector), literal(0)});
    std::vector<Operand> operands{id(vector), id(vector)};
    for (Word component = 0; component < components; ++component) operands.push_back(literal(component));
    return entry.add(spv::OpVectorShuffle, entry.float_type(components), operands);
}

}  // namespace

Module run_at_each_corner(Module vertex) {
    const std::vector<Id> outputs = located_variables(vertex, Index(vertex), spv::StorageClassOutput);
    const std::vector<FloatVariable> inputs = detach_corner_inputs(vertex);
    EntryWriter entry(vertex);
    const Id variable = vertex_index_of(vertex);
    const Id integer = entry.pointee(variable);
    const std::vector index_and_one{id(entry.load(variable)),
                                    id(vertex.declare(spv::OpConstant, integer, {literal(1)}))};
    const auto coordinate = [&](spv::Op op) {
        return id(entry.add(spv::OpConvertSToF, entry.float_type(1), {id(entry.add(op, integer, index_and_one))}));
    };
    // Down first, as in RetroArch: the order decides the last bit of a varying, and so some reads between two texels.
    const Id corner = entry.add(spv::OpCompositeConstruct, entry.float_type(2),
                                {coordinate(spv::OpShiftRightLogical), coordinate(spv::OpBitwiseAnd)});
    for (const FloatVariable& input : inputs) entry.store(input.variable, entry.resize(corner, 2, input.components));
    // What the stage leaves unwritten is zero, as it is in a kernel.
    for (const Id output : outputs) entry.store(output, vertex.declare(spv::OpConstantNull, entry.pointee(output), {}));
    entry.call(vertex.entry_function());
    entry.finish();
    return vertex;
}

Module run_at_each_texel(Module vertex, Module fragment, std::span<const Varying> varyings) {
    const std::vector<FloatVariable> inputs = detach_corner_inputs(vertex);
    detach_outputs(vertex);
    for (const Varying& varying : varyings) make_private(fragment, varying.input);

    Module module{.entry_points = fragment.entry_points, .modes = fragment.modes};
    const IdMap of_fragment = import_module(module, fragment), of_vertex = import_module(module, vertex);
    EntryWriter entry(module);
    const Id uv_variable = module.add_variable(spv::StorageClassInput, entry.float_type(2));
    module.decorate(uv_variable, spv::DecorationLocation, 0);
    const Id uv = entry.load(uv_variable);
    for (const FloatVariable& input : inputs) {
        entry.store(of_vertex.at(input.variable), entry.resize(uv, 2, input.components));
    }
    entry.call(of_vertex.at(vertex.entry_function()));
    const Index taker(fragment);
    for (const Varying& varying : varyings) {
        const Id value = entry.load(of_vertex.at(varying.output));
        entry.store(of_fragment.at(varying.input),
                    varying.narrowed ? first_components(entry, value, components_of(taker, varying.input)) : value);
    }
    entry.call(of_fragment.at(fragment.entry_function()));
    entry.finish();
    return module;
}

}  // namespace frameloom::shader
