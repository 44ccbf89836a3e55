#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "frameloom/chain/plan.hpp"
#include "frameloom/core/executor.hpp"

#include "shader/compile/cache.hpp"
#include "shader/shader.hpp"
#include "steps/by_digest.hpp"

namespace frameloom::steps {

// A storage image or buffer that a shader uses, and the plan's resource behind it.
struct StorageUse {
    std::size_t resource = 0;
    bool is_buffer = false;
    std::size_t index = 0;  // Among the shader's storage images, or its storage buffers.
    std::uint32_t binding = 0;
    bool read = false;
    bool written = false;
};

// A pass's compiled shader, fitted to the pass's inputs and storage.
struct PassShader {
    std::shared_ptr<const shader::Shader> shader;
    std::vector<std::size_t> inputs;  // For each of the shader's samplers, an index into the pass's inputs.
    std::vector<StorageUse> storage;
    std::optional<std::size_t> target_image;  // Among a compute shader's storage images.

    // A compute shader may write storage alone.
    [[nodiscard]] bool writes_target() const { return shader->kind != shader::ShaderKind::compute || target_image; }
};

struct PlanShaders {
    std::vector<PassShader> passes;
    ByDigest<shader::Shader> compiled;
};

// What compiling works with. It borrows both.
struct Compiler {
    const shader::Cache& cache;
    const Executor& executor;
};

// Compiles what `earlier` lacks. Throws `invalid_shader`.
PlanShaders compile_shaders(const Plan& plan, const ByDigest<shader::Shader>& earlier, const Compiler& compiler);

// How many of a shader's samplers, blocks or images its code refers to.
std::uint32_t count_used(const auto& resources) {
    return static_cast<std::uint32_t>(std::ranges::count(resources, true, &shader::Resource::used));
}

}  // namespace frameloom::steps
