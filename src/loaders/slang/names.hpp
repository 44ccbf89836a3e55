#pragma once

#include <map>
#include <span>
#include <unordered_map>
#include <variant>

#include "loaders/slang/preset.hpp"
#include "loaders/slang/shader_files.hpp"

namespace frameloom::slang {

// What RetroArch's names for samplers and uniforms mean in one preset. A shader's text tells which of them it may use.
class Names {
public:
    // `passes` have their names already, and `aliases` are what shaders call them.
    Names(const Preset& preset, std::span<const PassSpec> passes, std::span<const std::string> aliases);

    // Gives the pass the inputs and bound values that its shader mentions.
    void bind(PassSpec& pass, std::size_t index, const SlangShader& shader);

    // Whether a shader that was bound has the uniforms with which it encodes HDR itself.
    [[nodiscard]] bool knows_hdr() const { return knows_hdr_; }

private:
    struct Read {
        PassInput input;
        std::size_t first_reader = 0;  // The passes before this one cannot see it.
    };
    struct HdrSwitch {};
    using Name = std::pair<const std::string, std::variant<Read, BoundValue, HdrSwitch>>;

    void add_image(const std::string& stem, const std::string& number, const Read& read);
    const std::vector<const Name*>& mentioned_in(const ShaderFile& file);

    const Preset& preset_;
    std::vector<Read> sources_;  // Of each pass.
    std::map<std::string, Name::second_type, std::less<>> names_;
    std::unordered_map<const ShaderFile*, std::vector<const Name*>> mentions_;
    bool knows_hdr_ = false;
};

}  // namespace frameloom::slang
