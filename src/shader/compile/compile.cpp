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

bool is_unchanged(const IncludedFile& file, const FileReader* reader) {
    try {
        return digest({read_file(file.path, reader)}) == file.digest;
    } catch (const Error&) {
        return false;  // Compiling says where it was included.
    }
}

// Nothing if an include has changed since.
std::optional<Translation> from_entry(const std::string& bytes, const FileReader* reader) {
    Translation translation;
    std::istringstream entry(bytes);
    std::size_t count = 0;
    for (entry >> count; count > 0; --count) {
        std::string path, checksum;
        entry >> std::quoted(path) >> checksum;
        if (!is_unchanged(translation.includes.emplace_back(IncludedFile{path, checksum}), reader)) return std::nullopt;
    }
    translation.spirv = as_words(std::string_view(bytes).substr(static_cast<std::size_t>(entry.tellg()) + 1));
    return translation;
}

// Validating takes long, and GLSL can leave the standard layout only by this extension, which its SPIR-V then names.
BlockLayout layout_of_glsl(const Spirv& spirv) {
    if (as_bytes(spirv).find("GL_EXT_scalar_block_layout") == std::string_view::npos) return BlockLayout::standard;
    return find_layout(spirv).value_or(BlockLayout::scalar);
}

}  // namespace

Shader compile_glsl(const Glsl& source, const Cache& cache) {
    const std::string name = source.file.string();
    const std::string key =
        digest({"glsl", concat(static_cast<int>(source.kind), " ", source.first_line), name, source.text});
    const std::optional<std::string> entry = cache.load(key);
    std::optional<Translation> translation = entry ? from_entry(*entry, source.read_include) : std::nullopt;
    if (!translation) {
        translation = translate(source);
        cache.store(key, to_entry(*translation));
    }
    Shader shader = reflect(source.kind, translation->spirv, {name, source.first_line > 1 ? source.first_line : 0},
                            source.inputs, layout_of_glsl(translation->spirv));
    for (const IncludedFile& file : translation->includes) shader.files.push_back(file.path);
    return shader;
}

Shader load_spirv(ShaderKind kind, std::string_view bytes, const std::string& name, Inputs inputs) {
    const Spirv spirv = as_words(bytes);
    const auto damage = [&](std::string_view flaw) {
        return Error(ErrorCode::invalid_shader, concat(name, ": damaged, or not SPIR-V for Vulkan: ", flaw), {name});
    };
    if (spirv.empty() || spirv[0] != spv::MagicNumber) throw damage("it does not begin with SPIR-V's magic number");
    if (bytes.size() % sizeof(Word) != 0) throw damage("it ends in the middle of a word");
    const std::optional<BlockLayout> layout = find_layout(spirv);
    if (!layout) throw damage(find_flaw(spirv, BlockLayout::scalar).value_or(""));
    return reflect(kind, spirv, {name}, inputs, *layout);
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
