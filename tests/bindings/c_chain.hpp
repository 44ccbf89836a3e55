#pragma once

#include <memory>
#include <string>
#include <vector>

#include <gtest/gtest.h>
#include <vulkan/vulkan_core.h>

#include "frameloom/frameloom.h"

namespace frameloom::test {

using CError = std::unique_ptr<frameloom_error, decltype([](frameloom_error* error) { frameloom_error_free(error); })>;

inline void must(frameloom_error* returned) {
    const CError error(returned);
    if (error) throw std::runtime_error(error->message);
}

// 0 for success.
inline int code_of(frameloom_error* returned) {
    const CError error(returned);
    return error ? error->code : 0;
}

// A chain from texts in memory. The first is the one to load; with no text, it is an effect.
struct CChain {
    explicit CChain(std::initializer_list<std::pair<std::string, std::string>> texts) {
        std::vector<frameloom_file> files;
        std::vector<const frameloom_file*> pointers;
        files.reserve(texts.size());
        for (const auto& [name, text] : texts) {
            if (!text.empty())
                pointers.push_back(
                    &files.emplace_back(frameloom_file{sizeof files[0], name.c_str(), text.data(), text.size()}));
        }
        const frameloom_load_options options{
            .size = sizeof options, .files = pointers.data(), .file_count = pointers.size(), .cache_folder = ""};
        const char* name = texts.begin()->first.c_str();
        must(frameloom_chain_load(&name, 1, &options, &handle));
    }
    ~CChain() { frameloom_chain_free(handle); }
    CChain(const CChain&) = delete;
    CChain& operator=(const CChain&) = delete;

    frameloom_chain* handle = nullptr;
};

// Stored values times `gain`.
inline CChain gain_chain() {
    return CChain({{"shaders/gain.slang", R"(#version 450
#pragma parameter gain "Gain" 1.0 0.0 2.0 0.25
layout(push_constant) uniform Push { float gain; } push;
layout(set = 0, binding = 0) uniform UBO { mat4 MVP; } global;
#include "../shared/vertex.inc"
#pragma stage fragment
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(set = 0, binding = 1) uniform sampler2D Source;
void main() { color = vec4(texture(Source, uv).rgb * push.gain, 1); })"},
                   {"shared/vertex.inc", R"(#pragma stage vertex
layout(location = 0) in vec4 Position;
layout(location = 1) in vec2 TexCoord;
layout(location = 0) out vec2 uv;
void main() { gl_Position = global.MVP * Position; uv = TexCoord; }
)"}});
}

}  // namespace frameloom::test
