#include "effects/embedded.hpp"

#include <algorithm>

#include "frameloom/core/error.hpp"

#include "core/srgb_glsl.hpp"
#include "core/text.hpp"

namespace frameloom::effects {
namespace {

std::string_view embedded_text(std::string_view name) {
    if (name == "srgb.glsl") return srgb_glsl;
    const auto files = embedded_files();
    const auto file = std::ranges::find(files, name, &EmbeddedFile::name);
    if (file == files.end()) throw Error(ErrorCode::invalid_shader, concat("no built-in shader '", name, "'"));
    return file->text;
}

std::string line_marker(std::string_view name, int line) {
    return concat("#line ", line, " \"effects/", name, "\"\n");
}

std::string with_includes(std::string_view name) {
    constexpr std::string_view directive = "#include \"";
    std::string result = line_marker(name, 1);
    std::string_view rest = embedded_text(name);
    for (int number = 1; !rest.empty(); ++number) {
        const auto line = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(std::min(line.size() + 1, rest.size()));
        if (line.starts_with(directive)) {
            result += with_includes(line.substr(directive.size(), line.rfind('"') - directive.size()));
            result += line_marker(name, number + 1);
        } else {
            result += concat(line, '\n');
        }
    }
    return result;
}

}  // namespace

FragmentProgram embedded_program(std::string_view name, const Defines& defines) {
    std::string glsl;
    for (const auto& [macro, value] : defines) glsl += concat("#define ", macro, ' ', value, '\n');
    return {{.glsl = glsl + with_includes(name), .file = concat("effects/", name)}};
}

}  // namespace frameloom::effects
