#include "post/half_rounding.hpp"

#include "frameloom/post/runner.hpp"

#include "post/pipelines.hpp"

namespace frameloom::post {
namespace {

using shader::HalfRounding;

HalfRounding write_one_texel(const vulkan::DeviceHandles& device) {
    // Three quarters of the way from 1 to the next half. The input's zero keeps a compiler from rounding it.
    constexpr auto glsl = R"(
        layout(binding = 0) uniform sampler2D sourceTex;
        layout(location = 0) out vec4 color;
        void main() { color = texelFetch(sourceTex, ivec2(0), 0) + 1.0 + 0.75 / 1024; })";
    vulkan::Backend backend(device, {.frames_in_flight = 1});
    PostStack stack(backend, fixed_recipe({{.name = "rounding probe", .program = FragmentProgram{{.glsl = glsl}}}}),
                    {.stage = Stage::compute});
    const Pixels written = Runner(backend, stack).run({.input = {{1, 1}, Format::rgba16f}});
    return decode_texels(written)[0][0] > 1 ? HalfRounding::nearest : HalfRounding::toward_zero;
}

HalfRounding find_half_rounding(const vulkan::Backend& backend, const std::filesystem::path& cache_folder) {
    if (backend.options().host_submits) return HalfRounding::toward_zero;
    const shader::Cache cache(cache_folder);
    const std::string key = "half rounding " + device_key(backend.properties());
    if (const auto stored = cache.load(key))
        return *stored == "nearest" ? HalfRounding::nearest : HalfRounding::toward_zero;
    const HalfRounding rounding = write_one_texel(backend.handles());
    cache.store(key, rounding == HalfRounding::nearest ? "nearest" : "toward zero");
    return rounding;
}

}  // namespace

std::function<HalfRounding()> half_rounding_of(const vulkan::Backend& backend,
                                               const std::filesystem::path& cache_folder) {
    return [&backend, cache_folder, known = std::optional<HalfRounding>()]() mutable {
        if (!known) known = find_half_rounding(backend, cache_folder);
        return *known;
    };
}

}  // namespace frameloom::post
