#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "frameloom/chain/value.hpp"
#include "frameloom/core/error.hpp"

#include "core/text.hpp"

// Declared here because toml++ is slow to compile, and only one source file needs it.
namespace toml {
inline namespace v3 {
class node;   // NOLINT(readability-identifier-naming)
class table;  // NOLINT(readability-identifier-naming)
}  // namespace v3
}  // namespace toml

// A TOML document as fields that know their place, so that each refusal names the file, the line and the key.
namespace frameloom {

inline constexpr std::size_t max_name_bytes = 256;

// A value with its key. Every getter throws `invalid_chain` if the value is of another kind.
class Field {
public:
    // The document's top table. Throws `invalid_chain` for bad TOML, and `limit_exceeded`.
    static Field parse(std::string_view bytes, const std::string& file_name);

    [[nodiscard]] const std::string& key() const { return key_; }
    [[nodiscard]] std::uint32_t line() const;
    [[nodiscard]] Location location() const;
    [[nodiscard]] std::string place() const;  // "trail.toml:14"

    // The same field, with messages about it and its children saying whose it is, as in "pass 'blur'".
    [[nodiscard]] Field within(std::string subject) const;
    [[nodiscard]] Field within_pass(const std::string& name) const;

    [[nodiscard]] bool is_table() const;
    [[nodiscard]] bool is_list() const;
    [[nodiscard]] bool is_text() const;

    [[nodiscard]] bool flag() const;
    [[nodiscard]] std::uint32_t positive() const;
    [[nodiscard]] std::uint32_t whole() const;  // Zero too.
    [[nodiscard]] Value number() const;
    [[nodiscard]] Value value() const;  // A boolean, a number or a list of them; lists in a list are joined.
    [[nodiscard]] const std::string& text() const;
    [[nodiscard]] const std::string& name() const;  // Text that is neither empty nor long.
    [[nodiscard]] std::uint32_t text_line() const;  // Where the text's first character is.

    // The position of the text among `names`.
    [[nodiscard]] std::size_t choice(std::span<const std::string_view> names) const;
    template <class Enum>
    [[nodiscard]] Enum choice_of(std::initializer_list<std::string_view> names) const {
        return static_cast<Enum>(choice(names));
    }

    [[nodiscard]] std::vector<Field> items() const;    // Of a list.
    [[nodiscard]] std::vector<Field> entries() const;  // Of a table, in the order written.
    [[nodiscard]] std::optional<Field> find(std::string_view key) const;
    [[nodiscard]] Field require(std::string_view key) const;
    void allow_keys(std::initializer_list<std::string_view> keys) const;

    [[noreturn]] void fail(ErrorCode code, std::string_view message) const;

    template <class... Parts>
    [[noreturn]] void refuse(const Parts&... parts) const {
        fail(ErrorCode::invalid_chain, concat(parts...));
    }

    // Returns what `work` does, and puts this field's place in front of any error that it throws.
    template <class Work>
    auto at_place(const Work& work) const {
        try {
            return work();
        } catch (const Error& error) {
            fail(error.code() == ErrorCode::invalid_argument ? ErrorCode::invalid_chain : error.code(), error.what());
        }
    }

private:
    Field(std::shared_ptr<const toml::table> document, const toml::node& node)
        : document_(std::move(document)), node_(&node) {}

    [[nodiscard]] Field child(const toml::node& node, std::string_view key) const;

    [[nodiscard]] const toml::table& table() const;
    [[noreturn]] void refuse_kind(std::string_view expected) const;

    std::shared_ptr<const toml::table> document_;
    const toml::node* node_;
    std::string key_;
    std::string subject_;
    std::string pass_;
};

}  // namespace frameloom
