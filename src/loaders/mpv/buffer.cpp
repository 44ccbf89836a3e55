#include <set>

#include "frameloom/chain/plan.hpp"

#include "core/glsl_text.hpp"
#include "core/text.hpp"
#include "loaders/mpv/shader_file.hpp"

namespace frameloom::mpv {
namespace {

constexpr auto buffer_keys = std::to_array<std::string_view>({"VAR", "STORAGE"});
// Each four have one to four rows. A matrix has as many columns.
constexpr auto variable_types =
    std::to_array<std::string_view>({"float", "vec2", "vec3", "vec4", "int", "ivec2", "ivec3", "ivec4", "uint", "uvec2",
                                     "uvec3", "uvec4", "mat2", "mat3", "mat4"});
constexpr std::uint64_t word_bytes = 4;

struct Variable {
    std::string_view type;
    std::string_view name;
    std::uint32_t count = 1;  // As in libplacebo, an array of one is no array.
};

// Reads "type name" or "type name[count]".
Variable read_variable(const Directive& directive) {
    const std::string_view text = directive.argument.substr(0, directive.argument.find_last_not_of("; \t") + 1);
    const std::size_t bracket = text.find('[');
    const std::vector<std::string_view> words = split_words(text.substr(0, bracket));
    if (words.size() != 2 || !is_identifier(words[1]) || (bracket != std::string_view::npos && !text.ends_with(']'))) {
        directive.place.fail(
            concat("VAR takes a type and a name, as in 'float x' or 'uint bins[256]', not '", text, "'"));
    }
    std::ignore = Directive{directive.place, "a VAR's type", words[0]}.one_of(variable_types);
    if (bracket == std::string_view::npos) return {words[0], words[1]};
    const Directive length{directive.place, "a VAR's length", text.substr(bracket + 1, text.size() - bracket - 2)};
    return {words[0], words[1], length.counts(1, 1, max_resource_bytes / word_bytes).front()};
}

// Where the variable ends if it follows `offset`, by GLSL's rules for std430 or else std140.
std::uint64_t end_of(const Variable& variable, std::uint64_t offset, bool is_std430) {
    const std::uint64_t rows = variable.type.ends_with('t') ? 1 : variable.type.back() - '0';
    const std::uint64_t vectors = variable.count * (variable.type.starts_with("mat") ? rows : 1);
    const bool is_padded = rows == 3 || (vectors > 1 && !is_std430);
    const std::uint64_t alignment = word_bytes * (is_padded ? 4 : rows);
    const std::uint64_t start = (offset + alignment - 1) / alignment * alignment;
    return start + (vectors > 1 ? vectors * alignment : rows * word_bytes);
}

void add_variables(Buffer& buffer, const Block& block) {
    std::set<std::string_view> names;
    for (const Directive& directive : std::span(block.directives).subspan(1)) {
        if (directive.key == "STORAGE") continue;
        if (directive.key != "VAR") directive.refuse(buffer_keys);
        const Variable variable = read_variable(directive);
        if (!names.insert(variable.name).second)
            directive.place.fail(concat("the variable '", variable.name, "' is declared twice"));
        buffer.resource.bytes = end_of(variable, buffer.resource.bytes, buffer.resource.persistent);
        if (buffer.resource.bytes > max_resource_bytes || names.size() > max_variables) {
            directive.place.fail(
                concat("a buffer may have ", max_variables, " variables and ", max_resource_bytes >> 30, " GiB"),
                ErrorCode::limit_exceeded);
        }
        buffer.variables.push_back(variable.name);
        buffer.members +=
            concat(variable.type, " ", variable.name, variable.count > 1 ? concat("[", variable.count, "]") : "", "; ");
    }
}

}  // namespace

Buffer parse_buffer(const Block& block) {
    const Directive& first = block.directives.front();
    const bool is_storage = std::ranges::count(block.directives, "STORAGE", &Directive::key) > 0;
    Buffer buffer{
        .name = first.name(),
        .resource = {.form = ResourceForm::buffer, .persistent = is_storage, .location = first.place.location()}};
    add_variables(buffer, block);
    if (buffer.variables.empty()) first.place.fail(concat("the buffer '", buffer.name, "' has no VAR"));

    std::vector<std::byte> data = decode_hexadecimal(block, "buffer");
    if (is_storage && data.empty()) return buffer;
    if (data.size() != buffer.resource.bytes) {
        block.body_place.fail(concat("the buffer's data has ", data.size(), " bytes, but its variables take ",
                                     buffer.resource.bytes, is_storage ? " in std430" : " in std140"));
    }
    buffer.resource.data = std::make_shared<const std::vector<std::byte>>(std::move(data));
    return buffer;
}

}  // namespace frameloom::mpv
