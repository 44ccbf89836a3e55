#include "shader/opengl/glslang.hpp"

#include <memory>
#include <sstream>

#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>

#include "core/text.hpp"
#include "shader/compile/glsl.hpp"

namespace frameloom::shader {
namespace {

// From "ERROR: file:line: message" to shaderc's "file:line: error: message".
[[noreturn]] void fail_with_log(const char* log, const std::string& file) {
    constexpr std::string_view mark = "ERROR: ";
    std::string errors;
    std::istringstream lines(log);
    for (std::string line; std::getline(lines, line);) {
        if (!line.starts_with(mark) || line.find("compilation errors.") != std::string::npos) continue;
        line.erase(0, mark.size());
        line.erase(line.find_last_not_of(' ') + 1);
        const std::size_t end = line.find(": '");
        errors += end == std::string::npos ? concat(file, ": error: ", line) : line.insert(end, ": error");
        errors += '\n';
    }
    fail_to_compile(errors.empty() ? log : errors, file);
}

}  // namespace

Spirv translate_loosely(const std::string& text, ShaderKind kind, Rules rules, const std::string& file) {
    [[maybe_unused]] static const int is_ready = glslang_initialize_process();
    const bool is_vulkan = rules == Rules::relaxed_vulkan;
    const int messages = GLSLANG_MSG_SPV_RULES_BIT | (is_vulkan ? GLSLANG_MSG_VULKAN_RULES_BIT : 0);
    const glslang_input_t input{
        .language = GLSLANG_SOURCE_GLSL,
        .stage = kind == ShaderKind::vertex ? GLSLANG_STAGE_VERTEX : GLSLANG_STAGE_FRAGMENT,
        .client = is_vulkan ? GLSLANG_CLIENT_VULKAN : GLSLANG_CLIENT_OPENGL,
        .client_version = is_vulkan ? GLSLANG_TARGET_VULKAN_1_1 : GLSLANG_TARGET_OPENGL_450,
        .target_language = GLSLANG_TARGET_SPV,
        .target_language_version = is_vulkan ? GLSLANG_TARGET_SPV_1_3 : GLSLANG_TARGET_SPV_1_0,
        .code = text.c_str(),
        .default_version = 100,
        .default_profile = GLSLANG_NO_PROFILE,
        .messages = static_cast<glslang_messages_t>(messages),
        .resource = glslang_default_resource(),
    };
    const std::unique_ptr<glslang_shader_t, void (*)(glslang_shader_t*)> shader(glslang_shader_create(&input),
                                                                                glslang_shader_delete);
    glslang_shader_set_options(shader.get(), GLSLANG_SHADER_AUTO_MAP_BINDINGS | GLSLANG_SHADER_AUTO_MAP_LOCATIONS |
                                                 (is_vulkan ? GLSLANG_SHADER_VULKAN_RULES_RELAXED : 0));
    if (glslang_shader_preprocess(shader.get(), &input) == 0 || glslang_shader_parse(shader.get(), &input) == 0)
        fail_with_log(glslang_shader_get_info_log(shader.get()), file);

    const std::unique_ptr<glslang_program_t, void (*)(glslang_program_t*)> program(glslang_program_create(),
                                                                                   glslang_program_delete);
    glslang_program_add_shader(program.get(), shader.get());
    if (glslang_program_link(program.get(), messages) == 0 || glslang_program_map_io(program.get()) == 0)
        fail_with_log(glslang_program_get_info_log(program.get()), file);
    glslang_program_SPIRV_generate(program.get(), input.stage);
    Spirv spirv(glslang_program_SPIRV_get_size(program.get()));
    glslang_program_SPIRV_get(program.get(), spirv.data());
    return spirv;
}

}  // namespace frameloom::shader
