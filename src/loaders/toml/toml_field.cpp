#include "loaders/toml/toml_field.hpp"

#include <algorithm>
#include <limits>

#include <toml++/toml.h>

#include "core/files.hpp"
#include "loaders/toml/toml_limits.hpp"

namespace frameloom {
namespace {

// Appends the node's numbers, or returns false if it holds anything else or mixes booleans with numbers.
bool gather_numbers(const toml::node& node, Value& value) {
    if (const toml::array* list = node.as_array()) {
        return std::all_of(list->begin(), list->end(), [&](const auto& item) { return gather_numbers(item, value); });
    }
    if (!node.is_number() && !node.is_boolean()) return false;
    if (value.numbers.empty()) value.type = node.is_boolean() ? ValueType::boolean : ValueType::integer;
    if (node.is_boolean() != (value.type == ValueType::boolean)) return false;
    if (const auto* real = node.as_floating_point()) {
        value.type = ValueType::real;
        value.numbers.push_back(real->get());
    } else {
        value.numbers.push_back(node.is_boolean() ? node.as_boolean()->get()
                                                  : static_cast<double>(node.as_integer()->get()));
    }
    return true;
}

std::string quoted_list(std::span<const std::string_view> names) {
    std::string text;
    for (const std::string_view name : names) text += concat(text.empty() ? "'" : ", '", name, "'");
    return text;
}

std::string hint_or_list(std::string_view name, std::span<const std::string_view> known) {
    const std::string hint = did_you_mean(name, known);
    return hint.empty() ? "; it must be one of " + quoted_list(known) : hint;
}

}  // namespace

Field Field::parse(std::string_view bytes, const std::string& file_name) {
    const std::string text = clean_text(bytes, file_name);
    check_toml_limits(text, file_name);
    try {
        const auto document = std::make_shared<const toml::table>(toml::parse(text, file_name));
        return {document, *document};
    } catch (const toml::parse_error& error) {
        const bool escape = error.description().find("escape sequence") != std::string_view::npos;
        throw Error(ErrorCode::invalid_chain,
                    concat(file_name, ":", error.source().begin.line, ": ", error.description(),
                           escape ? "; put text with backslashes in single quotes" : ""),
                    {.file = file_name, .line = error.source().begin.line});
    }
}

std::uint32_t Field::line() const {
    return std::max<std::uint32_t>(1, node_->source().begin.line);
}

Location Field::location() const {
    const toml::source_path_ptr& file = document_->source().path;
    return {.file = file ? *file : "", .line = line(), .pass = pass_};
}

std::string Field::place() const {
    return concat(location().file, ":", line());
}

Field Field::within(std::string subject) const {
    Field field = *this;
    field.subject_ = std::move(subject);
    return field;
}

Field Field::within_pass(const std::string& name) const {
    Field field = within(concat("pass '", name, "'"));
    field.pass_ = name;
    return field;
}

Field Field::child(const toml::node& node, std::string_view key) const {
    Field field = *this;
    field.node_ = &node;
    field.key_ = key;
    return field;
}

void Field::fail(ErrorCode code, std::string_view message) const {
    throw Error(code, concat(place(), ": ", subject_, subject_.empty() ? "" : ": ", message), location());
}

void Field::refuse_kind(std::string_view expected) const {
    refuse("'", key_, "' must be ", expected);
}

bool Field::is_table() const {
    return node_->is_table();
}

bool Field::is_list() const {
    return node_->is_array();
}

bool Field::is_text() const {
    return node_->is_string();
}

bool Field::flag() const {
    if (!node_->is_boolean()) refuse_kind("true or false");
    return node_->as_boolean()->get();
}

std::uint32_t Field::positive() const {
    constexpr std::uint32_t largest = std::numeric_limits<std::uint32_t>::max();
    const std::int64_t whole = node_->is_integer() ? node_->as_integer()->get() : 0;
    if (whole < 1) refuse("'", key_, "' takes only positive whole numbers");
    if (whole > largest) fail(ErrorCode::limit_exceeded, concat("'", key_, "' has ", whole, ", far past its limit"));
    return static_cast<std::uint32_t>(whole);
}

std::uint32_t Field::whole() const {
    return node_->is_integer() && node_->as_integer()->get() == 0 ? 0 : positive();
}

Value Field::number() const {
    if (!node_->is_number()) refuse_kind("a number");
    return value();
}

Value Field::value() const {
    Value gathered;
    if (!gather_numbers(*node_, gathered) || gathered.numbers.empty()) {
        refuse_kind("a number, a boolean or a list of either");
    }
    return gathered;
}

const std::string& Field::text() const {
    if (!is_text()) refuse_kind("a string in quotes");
    return node_->as_string()->get();
}

const std::string& Field::name() const {
    if (text().empty()) refuse("'", key_, "' is blank");
    if (text().size() > max_name_bytes) {
        fail(ErrorCode::limit_exceeded, concat("'", key_, "' is longer than the limit of ", max_name_bytes, " bytes"));
    }
    return text();
}

// TOML drops a line break straight after the opening quotes, which leaves the text one line short of its span.
std::uint32_t Field::text_line() const {
    const std::int64_t span = std::int64_t{node_->source().end.line} - line();
    return line() + (span > std::ranges::count(text(), '\n') ? 1 : 0);
}

std::size_t Field::choice(std::span<const std::string_view> names) const {
    const auto found = std::ranges::find(names, name());
    if (found == names.end()) refuse("unknown value '", name(), "' for '", key_, "'", hint_or_list(name(), names));
    return found - names.begin();
}

std::vector<Field> Field::items() const {
    if (!is_list()) refuse_kind("a list");
    std::vector<Field> fields;
    for (const toml::node& item : *node_->as_array()) fields.push_back(child(item, key_));
    return fields;
}

const toml::table& Field::table() const {
    if (!is_table()) refuse_kind("a table, as in { key = value }");
    return *node_->as_table();
}

std::vector<Field> Field::entries() const {
    std::vector<Field> fields;
    for (const auto& [key, node] : table()) {
        fields.push_back(child(node, key.str()));
        if (key.length() <= max_name_bytes) continue;
        fields.back().fail(ErrorCode::limit_exceeded,
                           concat("a key is longer than the limit of ", max_name_bytes, " bytes"));
    }
    std::ranges::sort(fields, {},
                      [](const Field& field) { return std::pair(field.line(), field.node_->source().begin.column); });
    return fields;
}

std::optional<Field> Field::find(std::string_view key) const {
    const toml::node* node = table().get(key);
    if (!node) return std::nullopt;
    return child(*node, key);
}

Field Field::require(std::string_view key) const {
    std::optional<Field> field = find(key);
    if (!field) refuse("the key '", key, "' is missing", key_.empty() ? "" : concat(" from '", key_, "'"));
    return *std::move(field);
}

void Field::allow_keys(std::initializer_list<std::string_view> keys) const {
    for (const Field& entry : entries()) {
        if (std::ranges::find(keys, entry.key_) != keys.end()) continue;
        entry.refuse("unknown key '", entry.key_, "'", hint_or_list(entry.key_, keys));
    }
}

}  // namespace frameloom
