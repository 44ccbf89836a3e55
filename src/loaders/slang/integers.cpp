#include "loaders/slang/integers.hpp"

#include <algorithm>
#include <map>

#include "core/glsl_text.hpp"
#include "core/text.hpp"

namespace frameloom::slang {

std::string writing_bytes(const std::string& fragment) {
    const std::vector<std::string_view> tokens = split_tokens(fragment);
    for (std::size_t at = 1; at + 2 < tokens.size(); ++at) {
        if (tokens[at - 1] != ")" || tokens[at] != "out" || tokens[at + 1] != "uint") continue;
        const auto type = static_cast<std::size_t>(tokens[at + 1].data() - fragment.data());
        return concat("#define main flMain\n", fragment.substr(0, type), "vec4 flBytes; ", fragment.substr(type),
                      "\n#undef main\nvoid main() { flMain(); flBytes = unpackUnorm4x8(", tokens[at + 2], "); }\n");
    }
    return fragment;
}

std::string reading_bytes(const std::string& fragment) {
    const std::map<std::string_view, std::string_view> readers{
        {"texelFetch", "flFetchBytes"}, {"texture", "flSampleBytes"}, {"textureSize", "textureSize"}};
    constexpr std::string_view macros = R"(
        #define flFetchBytes(image, at, mip) uvec4(packUnorm4x8(texelFetch(image, at, mip)), 0, 0, 1)
        #define flSampleBytes(image, at) uvec4(packUnorm4x8(texture(image, at)), 0, 0, 1)
        )";
    const std::vector<std::string_view> tokens = split_tokens(fragment);
    Rewriter text(fragment);
    std::vector<std::string_view> names;
    for (std::size_t at = 2; at + 1 < tokens.size(); ++at) {
        if (tokens[at - 1] == "uniform" && tokens[at] == "usampler2D") {
            names.push_back(tokens[at + 1]);
            text.replace(tokens[at++], "sampler2D");
        } else if (std::ranges::count(names, tokens[at]) > 0) {
            if (const auto reader = readers.find(tokens[at - 2]); reader != readers.end()) {
                text.replace(tokens[at - 2], reader->second);
            } else {
                text.replace(tokens[at],
                             "integers_need_texelFetch_or_texture");  // It would see floats, so must not compile.
            }
        }
    }
    return concat(macros, std::move(text).finish());
}

}  // namespace frameloom::slang
