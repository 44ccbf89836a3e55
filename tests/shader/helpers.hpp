#pragma once

#include <filesystem>
#include <fstream>
#include <random>
#include <string>

#include <gtest/gtest.h>

#include "frameloom/core/error.hpp"

#include "core/files.hpp"
#include "shader/compile/compile.hpp"

namespace frameloom::shader {

// A fragment shader's text whose main() is `body`, with `uv`, `color` and `sourceTex`.
inline std::string fragment_text(const std::string& body, const std::string& declarations = "") {
    return declarations + "\nlayout(location = 0) in vec2 uv; layout(location = 0) out vec4 color;" +
           "layout(binding = 0) uniform sampler2D sourceTex;\nvoid main() {" + body + "}";
}

inline Shader fragment(const std::string& body, const std::string& declarations = "") {
    return compile_glsl({.text = fragment_text(body, declarations)}, Cache());
}

inline Shader compile_file(const std::filesystem::path& file, const Cache& cache = Cache()) {
    return compile_glsl({.text = read_file(file), .file = file}, cache);
}

template <class Call>
testing::AssertionResult fails_with(const Call& call, const std::string& words) {
    try {
        call();
    } catch (const Error& error) {
        if (std::string(error.what()).find(words) != std::string::npos) return testing::AssertionSuccess();
        return testing::AssertionFailure() << "'" << words << "' is not in: " << error.what();
    }
    return testing::AssertionFailure() << "no error; expected '" << words << "'";
}

class FolderTest : public testing::Test {
protected:
    ~FolderTest() override { std::filesystem::remove_all(folder); }

    std::filesystem::path write(const std::string& name, std::string_view bytes) {
        std::filesystem::path path = folder / name;
        std::filesystem::create_directories(path.parent_path());
        std::ofstream(path, std::ios::binary) << bytes;
        return path;
    }

    const std::filesystem::path folder =
        std::filesystem::temp_directory_path() / ("frameloom shädér " + std::to_string(std::random_device()()));
};

}  // namespace frameloom::shader
