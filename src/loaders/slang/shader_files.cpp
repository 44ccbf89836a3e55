#include "loaders/slang/shader_files.hpp"

#include <set>

#include "core/files.hpp"
#include "core/glsl_text.hpp"
#include "loaders/place.hpp"
#include "loaders/slang/scanner.hpp"
#include "shader/compile/compile.hpp"

namespace frameloom::slang {
namespace {

// Shaders are tuned on drivers that ignore low precision. NVIDIA's newer ones heed it, and then fail on a cast to bits.
constexpr std::string_view predefined = R"(
#define _HAS_ORIGINALASPECT_UNIFORMS
#define _HAS_FRAMETIME_UNIFORMS
#define lowp highp
#define mediump highp
)";

constexpr std::pair<std::string_view, Format> formats[] = {
    {"R8_UNORM", Format::r8},
    {"R8G8_UNORM", Format::rg8},
    {"R8G8B8A8_UNORM", Format::rgba8},
    {"R8G8B8A8_SRGB", Format::rgba8_srgb},
    {"A2B10G10R10_UNORM_PACK32", Format::rgb10a2},
    {"R16_SFLOAT", Format::r16f},
    {"R16G16_SFLOAT", Format::rg16f},
    {"R16G16B16A16_SFLOAT", Format::rgba16f},
    {"R32_SFLOAT", Format::r32f},
    {"R32G32_SFLOAT", Format::rg32f},
    {"R32G32B32A32_SFLOAT", Format::rgba32f},
    {"R32_UINT", Format::rgba8},
};

bool ends_condition(std::string_view line) {
    Scanner scanner(line);
    return scanner.take("#") && (scanner.take("endif") || scanner.take("else") || scanner.take("elif")) &&
           !line.ends_with('\\');
}

bool is_directive(std::string_view line) {
    return line.starts_with("#include ") || line.starts_with("#pragma ") || line.starts_with("#version");
}

// The compiler skips a `#line` with the branch that it stands in, so the end of a branch needs another.
std::vector<ShaderFile::Piece> cut_into_pieces(std::string_view text) {
    std::vector<ShaderFile::Piece> pieces;
    std::size_t start = 0;
    for_each_line(text, [&](std::string_view line, std::uint32_t number) {
        const auto place = static_cast<std::size_t>(line.data() - text.data());
        const bool is_own = is_directive(line);
        if (!is_own && !ends_condition(line)) return;
        const std::size_t next = place + line.size() + 1;
        pieces.push_back({text.substr(start, (is_own ? place : next) - start), is_own ? line : "", number});
        start = next;
    });
    pieces.push_back({.code = text.substr(start)});
    return pieces;
}

Parameter read_parameter(Scanner scanner, const Location& place) {
    Parameter parameter{.name = std::string(scanner.word())};
    const std::string_view label = scanner.value();
    const std::size_t start = std::min(label.find_first_not_of(' '), label.size());
    parameter.description = label.substr(start, label.find_last_not_of(' ') + 1 - start);
    const std::optional<double> value = scanner.number();
    parameter.min = scanner.number();
    parameter.max = scanner.number();
    if (!value || !parameter.max)
        refuse_at(place, "write it as: #pragma parameter NAME \"Description\" DEFAULT MIN MAX STEP");
    parameter.value = *value;
    parameter.step = scanner.number().value_or(0);
    return parameter;
}

}  // namespace

class ShaderFiles::Expansion {
public:
    explicit Expansion(ShaderFiles& files) : files_(files) { append(predefined); }

    void add(const ShaderFile& file, std::size_t depth) {
        if (seen_.insert(&file).second) shader.files.push_back(&file);
        const std::string name = file.path.string();
        append(line_directive(1, name));
        for (const ShaderFile::Piece& piece : file.pieces) {
            append(piece.code);
            if (piece.line == 0) break;
            const bool moves = !piece.directive.empty() && obey(piece.directive, {name, piece.line}, depth);
            if (moves || (piece.directive.empty() && has_moved_)) {
                append(line_directive(piece.line + 1, name));
            } else if (!piece.directive.empty()) {
                append("\n");
            }
            has_moved_ |= moves;
        }
    }

    SlangShader shader;
    std::set<std::string_view> stages;

private:
    void append(std::string_view text) {
        if (stage_ != "fragment") shader.vertex += text;
        if (stage_ != "vertex") shader.fragment += text;
    }

    // Returns whether the next line needs its number said.
    bool obey(std::string_view directive, const Location& place, std::size_t depth) {
        Scanner scanner(directive);
        const bool is_pragma = scanner.take("#pragma");
        const std::string_view word = scanner.word();
        if (word == "#include" || word == "include_optional") {
            include(files_.sources_.locate(scanner.value(), place.file), is_pragma, place, depth);
            return true;
        }
        if (word == "stage") {
            stages.insert(stage_ = scanner.word());
            if (stage_ != "vertex" && stage_ != "fragment")
                refuse_at(place, "the stage '", stage_, "' is neither vertex nor fragment");
            return true;
        }
        if (word == "name") shader.name = scanner.word();
        if (word == "format") set_format(scanner.word(), place);
        if (word == "parameter") shader.parameters.push_back(read_parameter(scanner, place));
        return false;
    }

    void include(const std::filesystem::path& file, bool is_optional, const Location& place, std::size_t depth) {
        if (depth == shader::max_include_depth || ++includes_ > shader::max_includes || bytes_ > max_file_bytes) {
            fail_at(place, ErrorCode::limit_exceeded, "past the limits of ", shader::max_includes, " includes, nested ",
                    shader::max_include_depth, " deep, and ", max_file_bytes >> 20,
                    " MiB of text; does a file include itself?");
        }
        if (is_optional && !files_.sources_.exists(file)) return;
        const ShaderFile& included = files_.read(file, place);
        bytes_ += included.text.size() + included.pieces.size() * included.path.native().size();
        add(included, depth + 1);
    }

    void set_format(std::string_view name, const Location& place) {
        const auto* found = std::ranges::find(formats, name, &std::pair<std::string_view, Format>::first);
        if (found == std::end(formats)) {
            std::string known;
            for (const auto& format : formats) known += concat(known.empty() ? "" : ", ", format.first);
            fail_at(place, ErrorCode::unsupported, "the format '", name, "' is none of ", known);
        }
        shader.format = found->second;
        shader.holds_integers = name.ends_with("UINT");
    }

    ShaderFiles& files_;
    std::set<const ShaderFile*> seen_;
    std::string_view stage_;  // Empty for the part that both share.
    std::size_t includes_ = 0;
    std::size_t bytes_ = 0;
    bool has_moved_ = false;
};

const ShaderFile& ShaderFiles::read(const std::filesystem::path& file, const Location& named_at) {
    const std::filesystem::path path = file.lexically_normal();
    if (const auto known = files_.find(path); known != files_.end()) return *known->second;
    auto read = std::make_unique<ShaderFile>();
    read->path = path;
    const auto load = [&] { return with_plain_spaces(sources_.text(path)) + "\n"; };
    read->text = named_at.line == 0 ? load() : at_place(named_at, load);
    read->pieces = cut_into_pieces(read->text);
    return *files_.emplace(path, std::move(read)).first->second;
}

SlangShader ShaderFiles::expand(const std::filesystem::path& file, const Location& named_at) {
    Expansion expansion(*this);
    expansion.add(read(file, named_at), 0);
    for (const std::string_view stage : {"vertex", "fragment"}) {
        if (!expansion.stages.contains(stage)) refuse_at({file.string()}, "it has no '#pragma stage ", stage, "'");
    }
    at_place(named_at,
             [&] { sources_.count_shader_bytes(expansion.shader.vertex.size() + expansion.shader.fragment.size()); });
    return std::move(expansion.shader);
}

}  // namespace frameloom::slang
