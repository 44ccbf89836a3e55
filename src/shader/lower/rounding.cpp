#include "shader/lower/rounding.hpp"

#include "core/text.hpp"
#include "shader/lower/encoding.hpp"
#include "shader/lower/glsl_function.hpp"
#include "shader/quad/varyings.hpp"
#include "shader/spirv/edit.hpp"
#include "shader/spirv/reflect.hpp"

namespace frameloom::shader {

Shader round_in_shader(Shader fragment, Format format, const Cache& cache) {
    const std::string glsl = concat(encoding_functions(), "vec4 finish(const vec4 color) { return ",
                                    read_back("color", format, HalfRounding::nearest), "; }");
    for (Spirv* code : {&fragment.spirv, &fragment.kernel_spirv}) {
        if (code->empty()) continue;
        Module module = parse(*code);
        const Id color = located_variables(module, Index(module), spv::StorageClassOutput).at(0);
        const Id finish = import_glsl_function(module, glsl, "finish", "finish(vec4(0))", cache);
        EntryWriter entry(module);
        entry.call(module.entry_function());
        entry.store(color, entry.add(spv::OpFunctionCall, entry.float_type(4), {id(finish), id(entry.load(color))}));
        entry.finish();
        *code = assemble(std::move(module));
    }
    fragment.digest = digest_of(fragment);
    return fragment;
}

}  // namespace frameloom::shader
