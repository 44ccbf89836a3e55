#include "loaders/glsl/shadertoy.hpp"

#include <algorithm>

#include "core/glsl_text.hpp"
#include "core/text.hpp"

namespace frameloom::glsl {

bool is_shadertoy(std::string_view glsl) {
    if (glsl.find("mainImage") == std::string_view::npos) return false;
    const std::vector<std::string_view> tokens = split_tokens(glsl);
    return has_function(tokens, "mainImage") && !has_function(tokens, "main");
}

shader::Surroundings shadertoy_surroundings(const shader::OpenGlText& text, bool is_opaque) {
    shader::Surroundings around;
    const std::vector<std::string_view> tokens = split_tokens(text.text);
    std::string sizes;
    for (std::size_t channel = 0; channel < channel_count; ++channel) {
        const std::string name = concat("iChannel", channel);
        around.before += concat("uniform sampler2D ", name, ";\n");
        // Asking for the size of a channel that nothing samples would call for an image.
        const auto is_use = [&](std::string_view before, std::string_view word) {
            return word == name && before != "sampler2D";
        };
        const bool is_used = std::ranges::adjacent_find(tokens, is_use) != tokens.end();
        sizes += concat(channel > 0 ? ", " : "",
                        is_used ? concat("vec3(textureSize(", name, ", 0), 1)") : "vec3(flTargetSize.xy, 1)");
    }
    const std::string mouse = "(flPointer.xyz == vec3(0) ? vec2(0) : flUp(flPointer.xy) * flTargetSize.xy)";
    around.supplied = {
        {"iResolution", "vec3", "vec3(flTargetSize.xy, 1)"},
        {"iTime", "float", "flTime"},
        {"iGlobalTime", "float", "flTime"},
        {"iTimeDelta", "float", "flTimeDelta > 0.0 ? flTimeDelta : 1.0 / flFrameRate"},
        {"iFrameRate", "float", "flFrameRate"},
        {"iFrame", "int", "flFrame"},
        {"iMouse", "vec4", concat("vec4(", mouse, ", ", mouse, " * (flPointer.z > 0.0 ? 1.0 : -1.0))")},
        {"iDate", "vec4", concat("vec4(", date_value, ") - vec4(0, 1, 0, 0)")},
        {"iSampleRate", "float", "44100.0"},
        {"iChannelTime", "float[4]", "flTime, flTime, flTime, flTime"},
        {"iChannel0"},
        {"iChannel1"},
        {"iChannel2"},
        {"iChannel3"},
        {"iChannelResolution", "vec3[4]", sizes},
    };
    if (text.words.contains("mainImage") && !text.has_main) {
        around.after = concat(
            "out vec4 flColor; void main() { vec4 flOwn = vec4(0, 0, 0, 1); mainImage(flOwn, gl_FragCoord.xy); flColor "
            "= ",
            is_opaque ? "vec4(flOwn.rgb, 1); }" : "flOwn; }");
    }
    return around;
}

void make_shadertoy_pass(PassSpec& spec, const ShaderCode& code, Sources& sources) {
    const shader::OpenGlText text = read_stage(shader::ShaderKind::fragment, code, sources);
    if (text.has_main) return;  // An include wraps it for Vulkan.
    OpenGlProgram linked = link_program(shader::compile_opengl(text, shadertoy_surroundings(text, false)), code.file);
    spec.program = std::move(linked.program);
    spec.bind.insert(spec.bind.end(), linked.bind.begin(), linked.bind.end());
}

}  // namespace frameloom::glsl
