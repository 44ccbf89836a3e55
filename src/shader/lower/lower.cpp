#include "shader/lower/lower.hpp"

#include <algorithm>

#include "frameloom/core/error.hpp"

#include "core/text.hpp"
#include "shader/compile/glsl.hpp"
#include "shader/lower/link.hpp"
#include "shader/lower/wrapper.hpp"
#include "shader/spirv/module.hpp"

namespace frameloom::shader {
namespace {

void check_spec(const KernelSpec& spec) {
    const auto require = [](bool holds, const char* rule) {
        if (!holds) throw Error(ErrorCode::invalid_argument, concat("a kernel ", rule));
    };
    require(std::ranges::any_of(spec.passes, &KernelPass::stored), "must store a result");
    for (std::size_t number = 0; number < spec.passes.size(); ++number) {
        const KernelPass& pass = spec.passes[number];
        require(pass.fragment->kind == ShaderKind::fragment && pass.fragment->draw_only.empty(),
                "cannot stand in for this shader");
        require(!pass.fragment->needs_quads || spec.rows == 1, "with quads shades one row");
        require(pass.reads.size() == pass.fragment->samplers.size(), "needs a read for each sampler");
        for (std::size_t sampler = 0; sampler < pass.reads.size(); ++sampler) {
            const KernelRead& read = pass.reads[sampler];
            if (!read.forwarded || !pass.fragment->samplers[sampler].used) continue;
            require(read.index < number && can_forward(spec.passes[read.index].format) &&
                        pass.fragment->samplers[sampler].own_texel_only,
                    "forwards only the own texel of an earlier pass");
        }
    }
}

// The inputs come first, then each pass's target and other resources.
Kernel lay_out(const KernelSpec& spec) {
    Kernel kernel{.tile = {spec.work_group.width, spec.work_group.height * spec.rows}};
    std::uint32_t binding = static_cast<std::uint32_t>(input_dimensions(spec).size());
    const auto bind = [&](const auto& resources) {
        std::vector<std::uint32_t> numbers;
        numbers.reserve(resources.size());
        for (const Resource& resource : resources) numbers.push_back(resource.used ? binding++ : 0);
        return numbers;
    };
    for (const KernelPass& pass : spec.passes) {
        KernelBindings& bindings = kernel.passes.emplace_back();
        if (pass.stored) bindings.target = binding++;
        bindings.uniform_blocks = bind(pass.fragment->uniform_blocks);
        bindings.storage_images = bind(pass.fragment->storage_images);
        bindings.storage_buffers = bind(pass.fragment->storage_buffers);
        if (const auto& push = pass.fragment->push_constants; push && push->used) {
            bindings.push_offset = push_offset_after(kernel.push_bytes, *push);
            kernel.push_bytes = bindings.push_offset + push->bytes;
        }
    }
    return kernel;
}

BlockLayout loosest_layout(const KernelSpec& spec) {
    BlockLayout layout = BlockLayout::standard;
    for (const KernelPass& pass : spec.passes) layout = std::max(layout, pass.fragment->layout);
    return layout;
}

std::string cache_key(const KernelSpec& spec, const std::string& wrapper) {
    std::string passes;
    for (const KernelPass& pass : spec.passes) {
        passes += concat("\n", pass.fragment->digest);
        for (std::size_t sampler = 0; sampler < pass.reads.size(); ++sampler) {
            if (!pass.fragment->samplers[sampler].used) continue;
            passes += concat(pass.reads[sampler].forwarded ? " pass " : " input ", pass.reads[sampler].index);
        }
    }
    return digest({"kernel", wrapper, passes});
}

}  // namespace

Format storage_format(Format target) {
    return format_info(target).is_srgb || is_bgra(target) ? Format::rgba8 : target;
}

bool is_bgra(Format target) {
    return target == Format::bgra8 || target == Format::bgra8_srgb;
}

bool can_forward(Format target) {
    return target != Format::r11g11b10f;  // Devices differ too much in how they round it.
}

bool can_forward(Format target, const Sampler& reader) {
    // Devices differ in the last bit of a normalized step as a float, and so in `floor(255 * value)`.
    return can_forward(target) && reader.own_texel_only && (format_info(target).is_float || !reader.feeds_decisions);
}

std::uint32_t push_offset_after(std::uint32_t bytes, const Block& next) {
    const bool may_hold_doubles = std::ranges::count(next.members, Scalar::other, &Member::scalar) > 0;
    const std::uint32_t alignment = may_hold_doubles ? 32 : 16;
    return (bytes + alignment - 1) / alignment * alignment;
}

std::optional<std::string> why_not_lowered(const Shader& fragment, const std::vector<bool>& mipped) {
    if (!fragment.draw_only.empty()) return fragment.draw_only;
    for (std::size_t number = 0; number < fragment.samplers.size(); ++number) {
        const Sampler& sampler = fragment.samplers[number];
        if (sampler.implicit_lod && mipped.at(number)) {
            return concat("it samples the mips of '", sampler.name, "' at an implicit level; use textureLod");
        }
    }
    return std::nullopt;
}

Kernel lower(const KernelSpec& spec, const Cache& cache) {
    check_spec(spec);
    Kernel kernel = lay_out(spec);
    const std::string wrapper = write_wrapper(spec, kernel);
    kernel.spirv = as_words(cache.remembered(cache_key(spec, wrapper), [&] {
        const Spirv linked =
            link(translate({.kind = ShaderKind::compute, .text = wrapper, .file = "kernel"}).spirv, spec, kernel);
        // A driver given invalid SPIR-V may do anything, and a .spv file can hold what no compiler would write.
        if (const std::optional<std::string> flaw = find_flaw(linked, loosest_layout(spec))) {
            throw Error(ErrorCode::unsupported, concat("its SPIR-V is not valid as a compute shader: ", *flaw));
        }
        return std::string(as_bytes(linked));
    }));
    return kernel;
}

}  // namespace frameloom::shader
