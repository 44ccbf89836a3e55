// Loads any bytes as a .spv fragment shader and lowers it, alone and fused with itself. Start it on a folder of
// .spv files: random bytes seldom pass validation.

#include <cstdlib>

#include "frameloom/core/error.hpp"

#include "shader/compile.hpp"
#include "shader/lower.hpp"
#include "shader/module.hpp"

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
    lower({.passes = {first, second}}, Cache());
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        const Shader fragment = load_spirv(Stage::fragment, {reinterpret_cast<const char*>(data), size}, "fuzz.spv");
        if (find_flaw(fragment.spirv)) std::abort();
        if (fragment.draw_only.empty()) lower_fused(fragment, all_formats()[size / 4 % all_formats().size()].format);
    } catch (const Error& error) {
        // Refusing a shader is fine. Making an invalid kernel of one that was accepted is not.
        if (error.code() == ErrorCode::unsupported) throw;
    }
    return 0;
}
