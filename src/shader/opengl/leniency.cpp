#include "shader/opengl/leniency.hpp"

#include <algorithm>
#include <map>

#include <spirv/unified1/GLSL.std.450.h>

#include "core/text.hpp"
#include "shader/lower/glsl_function.hpp"
#include "shader/spirv/index.hpp"

namespace frameloom::shader {

void start_variables_at_zero(Module& module) {
    std::unordered_map<Id, Id> zeros;  // By the type of a pointer.
    const auto start = [&](Instruction& variable) {
        if (variable.op == spv::OpVariable && variable.operands.size() == 1 && zeros.contains(variable.type))
            variable.operands.push_back(id(zeros.at(variable.type)));
    };
    const Index index(module);
    Instructions globals;
    for (const Instruction& global : module.globals) {
        start(globals.emplace_back(global));
        if (global.op != spv::OpTypePointer ||
            (global[0] != spv::StorageClassFunction && global[0] != spv::StorageClassPrivate &&
             global[0] != spv::StorageClassOutput))
            continue;
        const spv::Op pointee = index[global[1]].op;
        if (pointee == spv::OpTypeSampledImage ||
            (global[0] == spv::StorageClassOutput && pointee != spv::OpTypeVector))
            continue;
        zeros[global.result] =
            globals.emplace_back(Instruction{spv::OpConstantNull, global[1], module.new_id()}).result;
    }
    std::ranges::for_each(module.code, start);
    module.globals = std::move(globals);
}

void allow_negative_bases(Module& module) {
    constexpr std::string_view power = R"(
        T power(const T x, const T y) {
            T is_odd = 1.0 - abs(sign(mod(y, 2.0) - 1.0));
            return pow(abs(x), y) * (1.0 + 2.0 * is_odd * min(sign(x), 0.0));
        })";
    std::map<Word, std::vector<std::size_t>> places;  // By the number of components.
    const Index index(module);
    for (std::size_t place = 0; place < module.code.size(); ++place) {
        const Instruction& call = module.code[place];
        if (call.op == spv::OpExtInst && call[1] == GLSLstd450Pow)
            places[index.float_components(index[call.type])].push_back(place);
    }
    places.erase(0);
    for (const auto& [components, calls] : places) {
        const std::string type = components == 1 ? "float" : concat("vec", components);
        const Id function =
            import_glsl_function(module, concat("#define T ", type, power), "power", "power(T(1), T(1))", Cache());
        for (const std::size_t place : calls) {
            Instruction& call = module.code[place];
            call = {spv::OpFunctionCall, call.type, call.result, {id(function), id(call[2]), id(call[3])}};
        }
    }
}

}  // namespace frameloom::shader
