// Loads any bytes as a .spv shader. A fragment shader is lowered, fused with itself; a compute shader is fitted to a
// target's format. Start it on a folder of .spv files: random bytes seldom pass validation.

#include <cstdlib>

#include "frameloom/core/error.hpp"

#include "shader/compile/compile.hpp"
#include "shader/lower/lower.hpp"
#include "shader/lower/retarget.hpp"
#include "shader/spirv/module.hpp"
#include "spirv_mutator.hpp"

namespace {

using namespace frameloom;
using namespace frameloom::shader;

void lower_fused(const Shader& fragment, Format format) {
    KernelPass first{.fragment = &fragment, .format = format};
    KernelPass second = first;
    for (const Sampler& sampler : fragment.samplers) {
        first.reads.push_back({.index = sampler.binding});
        second.reads.push_back({.forwarded = sampler.own_texel_only && can_forward(format)});
    }
    lower({.passes = {first, second}, .rows = 2, .extent = Extent{8, 8}}, Cache());
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view bytes(reinterpret_cast<const char*>(data), size);
    const Format format = all_formats()[size / 4 % all_formats().size()].format;
    try {
        const Shader compute = load_spirv(ShaderKind::compute, bytes, "fuzz.spv");
        if (!compute.storage_images.empty()) retarget(compute, 0, format);
    } catch (const Error&) {
        // A compute shader may use its target in ways that only some formats allow.
    }
    try {
        const Shader fragment = load_spirv(ShaderKind::fragment, bytes, "fuzz.spv");
        if (find_flaw(fragment.spirv)) std::abort();
        if (fragment.draw_only.empty()) lower_fused(fragment, format);
    } catch (const Error& error) {
        // Refusing a shader is fine. Making an invalid kernel of one that was accepted is not.
        if (error.code() == ErrorCode::unsupported) throw;
    }
    return 0;
}
