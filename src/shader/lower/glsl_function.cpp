#include "shader/lower/glsl_function.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "shader/compile/glsl.hpp"
#include "shader/spirv/edit.hpp"

namespace frameloom::shader {
namespace {

Spirv translate_cached(const std::string& text, const Cache& cache) {
    const auto make = [&] { return std::string(as_bytes(translate({.text = text, .file = "helper"}).spirv)); };
    return as_words(cache.remembered(digest({"function", text}), make));
}

}  // namespace

Id import_glsl_function(Module& module, std::string_view glsl, std::string_view name, std::string_view call,
                        const Cache& cache) {
    Module helper = parse(translate_cached(concat(glsl, "\nvoid main() { ", call, "; }"), cache));
    remove_function(helper, helper.entry_function());
    std::erase_if(helper.globals, [](const Instruction& global) { return global.op == spv::OpVariable; });
    const auto named = std::ranges::find_if(helper.names, [&](const Instruction& note) {
        return note.op == spv::OpName && note.text(1).starts_with(concat(name, "("));
    });
    return import_module(module, helper).at((*named)[0]);
}

}  // namespace frameloom::shader
