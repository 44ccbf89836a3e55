#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string_view>

namespace frameloom::mpv {

// The body of a pass, with what its words tell before it is compiled, so that it is given only what it may use.
class Code {
public:
    explicit Code(std::string_view text);

    [[nodiscard]] std::string_view text() const { return text_; }
    [[nodiscard]] bool mentions(std::string_view name) const { return pastes_tokens_ || names_.contains(name); }

    // Whether it asks if the name is a macro, as with #ifndef.
    [[nodiscard]] bool tests_macro(std::string_view name) const { return tested_.contains(name); }

    // How many of a texture's channels it may read: all four, unless each read picks its own at once, as
    // `NAME_tex(position).xy` does. None if it only measures the texture.
    [[nodiscard]] std::uint32_t channels_read(std::string_view texture) const;

private:
    void find_names();
    void find_reads();

    std::string_view text_;
    std::set<std::string_view> names_;
    std::set<std::string_view> tested_;
    std::map<std::string_view, std::uint32_t> channels_;
    bool pastes_tokens_;  // A macro with ## can spell any name.
};

}  // namespace frameloom::mpv
