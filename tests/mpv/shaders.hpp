#pragma once

#include <initializer_list>
#include <string>

#include "frameloom/chain/plan.hpp"
#include "frameloom/loaders/mpv.hpp"

namespace frameloom::test {

// The texts as the files "a.glsl", "b.glsl" and so on.
inline Recipe shaders(std::initializer_list<std::string> texts) {
    std::vector<ShaderText> files;
    for (const std::string& text : texts)
        files.push_back({text, static_cast<char>('a' + files.size()) + std::string(".glsl")});
    return load_mpv_texts(files);
}

// A line for each of the `directives`, which semicolons part, and then `body`.
inline std::string block(std::string_view directives, const std::string& body) {
    std::string text = "//!";
    for (const char letter : directives) text += letter == ';' ? "\n//!" : std::string(1, letter);
    return text + "\n" + body + "\n";
}

// A pass that has HOOKED bound, and returns `result`.
inline std::string hook(const std::string& directives, const std::string& result = "HOOKED_texOff(0)") {
    return block(directives + ";BIND HOOKED", "vec4 hook() { return " + result + "; }");
}

inline ChainInputs still(Extent size, std::optional<Extent> output_size = {}) {
    return {.input = {size, Format::rgba8}, .output_size = output_size};
}

// 4:2:0 in 8 bits, with chroma sited left.
inline ChainInputs video(Extent size) {
    ChainInputs inputs = still(size);
    inputs.planes = PlaneEncoding{.chroma_offset = {-0.5, 0}};
    inputs.externals["@luma"] = Shape{size, Format::r8};
    inputs.externals["@chroma"] = Shape{{(size.width + 1) / 2, (size.height + 1) / 2}, Format::rg8};
    return inputs;
}

}  // namespace frameloom::test
