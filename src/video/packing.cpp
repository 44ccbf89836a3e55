#include "video/packing.hpp"

#include <algorithm>

#include "frameloom/effects/convert.hpp"

#include "core/text.hpp"
#include "effects/glue.hpp"
#include "video/entry.hpp"
#include "video/samples.hpp"

namespace frameloom::video {
namespace {

using effects::macro;

// As `effects::to_planes` names them.
constexpr const char* luma_maker = "to_luma";
constexpr const char* chroma_maker = "to_chroma";

bool encodes(const Packing& job) {
    return job.color == ColorMode::linear && has_curve(job.format);
}

std::string packer_name(std::size_t plane) {
    return concat("pack_plane", plane);
}

std::string result_macros(const Packing& job) {
    const FormatInfo& result = format_info(job.result);
    const std::array weights{job.format.yuv.red_weight, job.format.yuv.blue_weight};
    return (result.channels == 1 ? macro("GREY") : "") + (result.is_srgb ? macro("FROM_SRGB") : "") +
           (encodes(job) ? macro("ENCODE") : "") + macro("GREY_WEIGHTS", effects::float_list(weights));
}

// GLSL for a component's value at a place of the row, in terms of "convert/pack.frag".
std::string component_value(const Packing& job, std::size_t index, SamplerList& samplers) {
    const PictureFormat& format = job.format;
    const auto texel_of = [&](std::string_view image) {
        return concat("TEXEL(", samplers.sampler_of(std::string(image)), ", ", format.components[index].step, ")");
    };
    if (format.has_alpha() && index + 1 == format.components.size()) {
        return job.is_opaque ? "1.0" : texel_of(chain_input) + ".a";
    }
    const auto rgb = [&] { return concat("picture_color(", texel_of(chain_input), ".rgb)"); };
    std::string value = format.model == ColorModel::yuv
                            ? concat(texel_of(index == 0 ? luma_maker : chroma_maker), '.', "rrg"[index])
                        : format.model == ColorModel::grey ? concat("grey_of(", rgb(), ")")
                                                           : concat(rgb(), '.', "rgb"[index]);
    if (!job.dithers) return value;
    return concat(value, " + dither_at(index / ", format.components[index].step, ") / ", (1U << code_bits(format)) - 1,
                  ".0");
}

PassSpec pack_plane(const Packing& job, std::size_t plane, Extent extent) {
    const Carrier carrier = carrier_of(job.format, plane, job.has_rgba16);
    SamplerList samplers;
    std::string components;
    bool has_texel_per_pixel = true;
    for (std::size_t index = 0; index < job.format.components.size(); ++index) {
        const Component& component = job.format.components[index];
        if (component.plane != plane) continue;
        components += concat("COMPONENT(", component.offset, ", ", component.step, ", ",
                             component_value(job, index, samplers), ") ");
        has_texel_per_pixel = has_texel_per_pixel && component.step == carrier.samples;
    }
    const std::string macros = sample_macros(job.format) + result_macros(job) + macro("COMPONENTS", components) +
                               macro("SAMPLES", concat(carrier.samples)) + (carrier.is_split() ? macro("SPLIT") : "") +
                               (has_texel_per_pixel ? macro("OWN_TEXEL") : "");
    PassSpec pass = effects::glue_pass(packer_name(plane), "pack", macros, carrier.format);
    pass.size = Size::absolute(carrier_extent(job.format, plane, carrier, extent));
    samplers.bind(pass);
    return pass;
}

Chain yuv_passes(const Packing& job, const ChainInputs& inputs) {
    effects::PlaneOptions options{job.format.yuv, job.format.subsampling, job.color, job.restores_chroma};
    options.encoding.bits = code_bits(job.format);
    Chain chain = effects::to_planes(options).make(inputs, {});
    if (job.format.type == SampleType::uint16 || job.dithers) {
        // Not every device has 16-bit normalized targets, and dither must come before any rounding.
        chain.passes.front().format = Format::r32f;
        chain.passes.back().format = Format::rg32f;
    }
    return chain;
}

Chain packing_passes(const Packing& job, const ChainInputs& inputs) {
    const bool is_yuv = job.format.model == ColorModel::yuv;
    Chain chain = is_yuv ? yuv_passes(job, inputs) : Chain{};
    const std::vector<std::string> carriers = job.carrier_passes();
    for (std::size_t plane = 0; plane < carriers.size(); ++plane) {
        if (carriers[plane] != packer_name(plane)) continue;
        // A plane follows the pass that it packs, so that the two can be fused.
        const auto& components = job.format.components;
        const bool precedes_chroma = is_yuv && components[1].plane != plane && components[2].plane != plane;
        chain.passes.insert(precedes_chroma ? chain.passes.begin() + 1 : chain.passes.end(),
                            pack_plane(job, plane, inputs.input.extent));
    }
    // So each carrier has two images of its own, and one is read back while the next frame writes the other.
    for (PassSpec& pass : chain.passes) pass.persistent = std::ranges::count(carriers, pass.name) > 0;
    return chain;
}

}  // namespace

bool Packing::is_copy() const {
    return format.model == ColorModel::rgb && !is_opaque && encodes(*this) == format_info(result).is_srgb &&
           is_image_of(format, 0, 4, result);
}

std::vector<std::string> Packing::carrier_passes() const {
    std::vector<std::string> passes(plane_count(format));
    for (std::size_t plane = 0; plane < passes.size(); ++plane) passes[plane] = packer_name(plane);
    if (format.model != ColorModel::yuv || dithers) return passes;
    if (is_image_of(format, 0, 1, Format::r8)) passes[format.components[0].plane] = luma_maker;
    if (is_image_of(format, 1, 2, Format::rg8)) passes[format.components[1].plane] = chroma_maker;
    return passes;
}

Recipe Packing::recipe() const {
    return {.make = [job = *this](const ChainInputs& inputs, const Values&) { return packing_passes(job, inputs); }};
}

bool keeps_chroma_grid(const Picture& input, const PictureFormat& output, Extent output_extent) {
    return input.format.model == ColorModel::yuv && output.model == ColorModel::yuv &&
           input.upright_extent() == output_extent &&
           upright_chroma_extent(input) == component_extent(output, 1, output_extent) &&
           upright_encoding(input).chroma_offset == output.yuv.chroma_offset;
}

}  // namespace frameloom::video
