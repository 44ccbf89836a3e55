// Loads any bytes as a .spv shader, and runs it symbolically. A layer that is found must give a kernel that compiles.
// Start it on a folder of .spv files: random bytes seldom pass validation.

#include "frameloom/core/error.hpp"

#include "shader/compile/compile.hpp"
#include "shader/matrix/kernel/kernel.hpp"
#include "shader/matrix/recognise/recognise.hpp"
#include "spirv_mutator.hpp"

namespace {

using namespace frameloom;
using namespace frameloom::shader;

std::optional<Shader> load(ShaderKind kind, std::string_view bytes) {
    try {
        return load_spirv(kind, bytes, "fuzz.spv");
    } catch (const Error&) {
        return std::nullopt;
    }
}

void make_kernel(const Shader& shader) {
    constexpr Extent extent{24, 16};
    const Extent groups = Kernel{.tile = {shader.work_group[0], shader.work_group[1]}}.groups(extent);
    const std::vector<matrix::Source> sources(shader.samplers.size(), {extent});
    const matrix::Recognition found = matrix::recognise(shader, {extent, groups, sources}, Cache());
    if (!found.layer) return;
    const Extent cell = found.layer->cell;
    const matrix::Spec spec{{{&*found.layer, std::vector<KernelRead>(sources.size())}},
                            {{extent}},
                            {extent.width / cell.width, extent.height / cell.height}};
    const matrix::Cores cores{{{16, 8, 16}}, 32};
    if (has_kernel(spec, cores)) make_dispatch(spec, cores, Cache());
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    for (const ShaderKind kind : {ShaderKind::fragment, ShaderKind::compute}) {
        const std::optional<Shader> shader = load(kind, {reinterpret_cast<const char*>(data), size});
        if (!shader || std::ranges::any_of(shader->work_group, [](std::uint32_t side) { return side > 16; })) continue;
        if (shader->storage_buffers.empty() && shader->storage_images.size() == (kind == ShaderKind::compute ? 1 : 0))
            make_kernel(*shader);
    }
    return 0;
}
