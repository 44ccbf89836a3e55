#include "shader/opengl/adapt.hpp"

#include <algorithm>

#include "core/glsl_text.hpp"
#include "core/text.hpp"

namespace frameloom::shader {
namespace {

using Tokens = std::span<const std::string_view>;

// Keywords and functions that GLSL 100 and 120 do not have, or that WebGL lets a shader declare again.
constexpr std::string_view later_words = R"(
    active buffer case centroid coherent common filter fixed flat half input noperspective output partition patch precise
    readonly resource restrict sample sampler shared smooth subroutine superp texture volatile writeonly
    acosh asinh atanh cosh determinant distance fma frexp inverse isinf isnan ldexp modf noise1 noise2 noise3 noise4 outerProduct
    round roundEven sinh tanh transpose trunc texelFetch textureGrad textureLod textureSize
    texture2D texture3D textureCube texture2DLod)";

constexpr std::string_view built_in_extensions = R"(
    GL_OES_standard_derivatives GL_EXT_shader_texture_lod GL_ARB_shader_texture_lod GL_EXT_gpu_shader4 GL_EXT_draw_buffers
    GL_OES_texture_3D GL_ARB_texture_rectangle)";

// Low precision is a licence that desktop drivers never take, and some Vulkan drivers do.
constexpr std::string_view for_both_stages = R"(
#define lowp highp
#define mediump highp
uniform vec4 flTargetSize, flPointer;
uniform float flTime, flTimeDelta, flFrameRate;
uniform int flFrame;
vec2 flUp(vec2 at) { return vec2(at.x, 1.0 - at.y); }
vec3 flUp(vec3 at) { return at; }
ivec2 flUp(ivec2 at, ivec2 size) { return ivec2(at.x, size.y - 1 - at.y); }
ivec3 flUp(ivec3 at, ivec3 size) { return at; }
vec2 flProject(vec3 at) { return at.xy / at.z; }
vec2 flProject(vec4 at) { return at.xy / at.w; }
vec4 flTexture(sampler2D image, vec2 at) { return texture(image, flUp(at)); }
vec4 flTexture(sampler3D image, vec3 at) { return texture(image, at); }
vec4 flTexture(samplerCube image, vec3 at) { return texture(image, at); }
vec4 flGather(sampler2D image, vec2 at) { return textureGather(image, flUp(at)).wzyx; }
vec4 flGather(sampler2D image, vec2 at, int channel) {
    at = flUp(at);
    return (channel == 0 ? textureGather(image, at, 0) : channel == 1 ? textureGather(image, at, 1) :
            channel == 2 ? textureGather(image, at, 2) : textureGather(image, at, 3)).wzyx;
}
)";

constexpr std::string_view for_vertices = R"(
#define varying out
#define attribute in
)";

constexpr std::string_view for_fragments = R"(
vec4 flTexture(sampler2D image, vec2 at, float bias) { return texture(image, flUp(at), bias); }
vec4 flTexture(sampler3D image, vec3 at, float bias) { return texture(image, at, bias); }
vec4 flTexture(samplerCube image, vec3 at, float bias) { return texture(image, at, bias); }
vec4 flUpFragCoord() { return vec4(gl_FragCoord.x, flTargetSize.y - gl_FragCoord.y, 0.5, 1.0); }
#define varying in
#define gl_FragCoord flUpFragCoord()
#define gl_FragColor flFragColor
#define dFdy(value) (-dFdy(value))
#define dFdyFine(value) (-dFdyFine(value))
#define dFdyCoarse(value) (-dFdyCoarse(value))
)";

// A read that is not mirrored must not compile.
constexpr std::string_view mirrored_reads = R"(
#define texture flTexture
#define texture2D flTexture
#define texture3D flTexture
#define textureCube flTexture
#define textureGather flGather
#define textureLod(image, at, mip) textureLod(image, flUp(at), mip)
#define texture2DLod textureLod
#define texture2DLodEXT textureLod
#define textureGrad(image, at, across, up) textureGrad(image, flUp(at), across, up)
#define texture2DGradEXT textureGrad
#define textureProj(image, at) flTexture(image, flProject(at))
#define texture2DProj textureProj
#define textureProjLod(image, at, mip) textureLod(image, flProject(at), mip)
#define texelFetch(image, at, mip) texelFetch(image, flUp(at, textureSize(image, mip)), mip)
#define texelFetchOffset(image, at, mip, by) texelFetch(image, (at) + (by), mip)
#define textureOffset(image, at, by) textureOffset(image, flUp(at), (by) * ivec2(1, -1))
#define textureLodOffset(image, at, mip, by) textureLodOffset(image, flUp(at), mip, (by) * ivec2(1, -1))
#define textureGradOffset unsupported_textureGradOffset
#define textureGatherOffset unsupported_textureGatherOffset
#define textureGatherOffsets unsupported_textureGatherOffsets
#define textureProjOffset unsupported_textureProjOffset
#define textureProjGrad unsupported_textureProjGrad
#define textureProjLodOffset unsupported_textureProjLodOffset
#define textureProjGradOffset unsupported_textureProjGradOffset
)";

bool is_among(std::string_view word, Tokens words) {
    return std::ranges::find(words, word) != words.end();
}

bool is_type(std::string_view word) {
    static const std::vector<std::string_view> types = split_tokens(
        "void bool int uint float vec2 vec3 vec4 ivec2 ivec3 ivec4 bvec2 bvec3 bvec4 mat2 mat3 mat4 sampler2D "
        "sampler3D samplerCube");
    return is_among(word, types);
}

std::string_view from_to(std::string_view first, std::string_view last) {
    return {first.data(), last.data() + last.size()};
}

// The later words that the shader declares, each with whether it is a function.
std::map<std::string_view, bool> find_own_words(Tokens tokens) {
    static const std::vector<std::string_view> later = split_tokens(later_words);
    std::map<std::string_view, bool> own;
    for (std::size_t at = 1; at + 1 < tokens.size(); ++at) {
        const bool is_listed = tokens[at - 1] == "," && is_among(tokens[at + 1], {{",", ";", "="}});
        if ((is_listed || is_type(tokens[at - 1])) && is_among(tokens[at], later))
            own[tokens[at]] |= tokens[at + 1] == "(";
    }
    return own;
}

class Adapter {
public:
    Adapter(const OpenGlText& text, std::span<const Supplied> supplied)
        : tokens_(split_tokens(text.text)), own_(find_own_words(tokens_)), supplied_(supplied), text_(text.text) {
        for (std::size_t at = 0; at < tokens_.size();) at = adapt(at);
    }

    std::string finish() && { return std::move(text_).finish(); }

    std::map<std::string_view, std::string_view> declared_types;  // Of supplied uniforms.

private:
    // Returns where to go on.
    std::size_t adapt(std::size_t at) {
        const Tokens rest = Tokens(tokens_).subspan(at);
        if (rest[0] == "uniform") take_supplied(rest);
        if (dropped_.contains(rest[0].data())) {
            text_.replace(rest[0], "");
        } else if (rest.size() > 3 && rest[0] == "gl_FragData" && rest[2] == "0") {
            text_.replace(from_to(rest[0], rest[3]), "gl_FragColor");
            return at + 4;
        } else if (const auto own = own_.find(rest[0]); own != own_.end() && rest.size() > 1) {
            if (own->second || rest[1] != "(") text_.replace(rest[0], concat(rest[0], renamed_suffix));
        }
        return at + 1;
    }

    // Takes the supplied names out of a declaration of uniforms. One of its type alone is still valid.
    void take_supplied(Tokens statement) {
        const auto type = std::ranges::find_if(statement.first(std::min<std::size_t>(statement.size(), 3)), is_type);
        if (type == statement.end() || !is_type(*type)) return;
        bool keeps_one = false;
        for (auto name = type + 1, end = name; name < statement.end(); name = end + 1) {
            int depth = 0;
            for (end = name; end != statement.end() && *end != ";" && (depth > 0 || *end != ","); ++end)
                depth += (*end == "(") - (*end == ")");
            if (end == statement.end()) return;
            const bool is_supplied = std::ranges::count(supplied_, *name, &Supplied::name) > 0;
            if (is_supplied) declared_types[*name] = *type;
            if (name != type + 1 && (is_supplied || !keeps_one)) dropped_.insert(name[-1].data());
            for (auto token = name; is_supplied && token != end; ++token) dropped_.insert(token->data());
            keeps_one |= !is_supplied;
            if (*end == ";") break;
        }
    }

    std::vector<std::string_view> tokens_;
    std::map<std::string_view, bool> own_;
    std::span<const Supplied> supplied_;
    std::set<const char*> dropped_;
    Rewriter text_;
};

std::string define_supplied(const OpenGlText& text, std::span<const Supplied> supplied,
                            const std::map<std::string_view, std::string_view>& declared) {
    std::string code;
    for (const Supplied& uniform : supplied) {
        const auto own = declared.find(uniform.name);
        const std::string_view type = own == declared.end() || uniform.type.ends_with(']') ? uniform.type : own->second;
        if (!type.empty() && !uniform.value.empty() && text.words.contains(uniform.name))
            code += concat(type, " ", uniform.name, " = ", type, "(", uniform.value, ");\n");
    }
    return code;
}

}  // namespace

std::string without_version(std::string_view text) {
    static const std::vector<std::string_view> extensions = split_tokens(built_in_extensions);
    const std::vector<std::string_view> tokens = split_tokens(text);
    Rewriter rewritten(text);
    const char* done = text.data();
    for (std::size_t at = 0; at + 2 < tokens.size(); ++at) {
        if (tokens[at] != "#" || tokens[at].data() < done) continue;
        if (tokens[at + 1] != "version" && (tokens[at + 1] != "extension" || !is_among(tokens[at + 2], extensions)))
            continue;
        const std::string_view rest(tokens[at].data(), text.data() + text.size());
        const std::string_view line = rest.substr(0, rest.find_first_of("/\n"));
        rewritten.replace(line, "");
        done = line.data() + line.size();
    }
    return std::move(rewritten).finish();
}

std::string adapt_opengl(const OpenGlText& text, const Surroundings& surroundings) {
    Adapter adapter(text, surroundings.supplied);
    const std::string supplied = define_supplied(text, surroundings.supplied, adapter.declared_types);
    const bool has_old_output = text.words.contains("gl_FragColor") || text.words.contains("gl_FragData");
    return concat("#version 460\n#extension GL_GOOGLE_cpp_style_line_directive : enable\n",
                  line_directive(1, text.name), for_both_stages,
                  text.kind == ShaderKind::vertex ? for_vertices : for_fragments, mirrored_reads,
                  has_old_output ? "out vec4 flFragColor;\n" : "", surroundings.before, "\n", supplied,
                  std::move(adapter).finish(), "\n", surroundings.after, "\n");
}

}  // namespace frameloom::shader
