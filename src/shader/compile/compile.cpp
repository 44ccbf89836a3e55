#include "shader/compile/compile.hpp"

#include <iomanip>
#include <sstream>

#include "frameloom/core/error.hpp"

#include "core/files.hpp"
#include "core/text.hpp"
#include "shader/compile/glsl.hpp"
#include "shader/spirv/module.hpp"
#include "shader/spirv/reflect.hpp"

namespace frameloom::shader {
namespace {

// A cache entry: the number of includes, the path and digest of each, one space, and the SPIR-V.
std::string to_entry(const Translation& translation) {
    std::ostringstream entry;
    entry << std::to_string(translation.includes.size()) << ' ';
    for (const IncludedFile& file : translation.includes)
        entry << std::quoted(file.path.string()) << file.digest << ' ';
    entry << as_bytes(translation.spirv);
    return entry.str();
}

bool is_unchanged(const IncludedFile& file) {
    try {
        return digest({read_file(file.path)}) == file.digest;
    } catch (const Error&) {
        return false;  // Compiling says where it was included.
    }
}

// Nothing if an include has changed since.
std::optional<Translation> from_entry(const std::string& bytes) {
    Translation translation;
    std::istringstream entry(bytes);
    std::size_t count = 0;
    for (entry >> count; count > 0; --count) {
        std::string path, checksum;
        entry >> std::quoted(path) >> checksum;
        if (!is_unchanged(translation.includes.emplace_back(IncludedFile{path, checksum}))) return std::nullopt;
    }
    translation.spirv = as_words(std::string_view(bytes).substr(static_cast<std::size_t>(entry.tellg()) + 1));
    return translation;
}

}  // namespace

Shader compile_glsl(const Glsl& source, const Cache& cache) {
    const std::string name = source.file.string();
    const std::string key =
        digest({"glsl", concat(static_cast<int>(source.kind), " ", source.first_line), name, source.text});
    const std::optional<std::string> entry = cache.load(key);
    std::optional<Translation> translation = entry ? from_entry(*entry) : std::nullopt;
    if (!translation) {
        translation = translate(source);
        cache.store(key, to_entry(*translation));
    }
    Shader shader = reflect(source.kind, translation->spirv,
                            source.first_line > 1 ? concat(name, ":", source.first_line) : name, source.inputs);
    for (const IncludedFile& file : translation->includes) shader.files.push_back(file.path);
    return shader;
}

Shader load_spirv(ShaderKind kind, std::string_view bytes, const std::string& name, Inputs inputs) {
    const Spirv spirv = as_words(bytes);
    std::optional<std::string> flaw;
    if (spirv.empty() || spirv[0] != spv::MagicNumber) {
        flaw = "it does not begin with SPIR-V's magic number";
    } else {
        flaw = bytes.size() % sizeof(Word) != 0 ? "it ends in the middle of a word" : find_flaw(spirv);
    }
    if (flaw) throw Error(ErrorCode::invalid_shader, concat(name, ": damaged, or not SPIR-V for Vulkan: ", *flaw));
    return reflect(kind, spirv, name, inputs);
}

Shader fullscreen_vertex_shader(const Cache& cache) {
    constexpr std::string_view text = R"(
        layout(location = 0) out vec2 uv;
        void main() {
            uv = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2.0;
            gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
        })";
    return compile_glsl({.kind = ShaderKind::vertex, .text = text, .file = "fullscreen.vert"}, cache);
}

}  // namespace frameloom::shader
