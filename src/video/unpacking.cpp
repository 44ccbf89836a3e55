#include "video/unpacking.hpp"

#include "frameloom/effects/convert.hpp"

#include "core/text.hpp"
#include "effects/glue.hpp"
#include "video/samples.hpp"

namespace frameloom::video {
namespace {

using effects::macro;

constexpr const char* luma_unpacker = "unpack_luma";
constexpr const char* chroma_unpacker = "unpack_chroma";
constexpr const char* rgba_unpacker = "unpack";

std::string turn_macros(Orientation orientation) {
    return (orientation.reverse_x ? macro("REVERSE_X") : "") + (orientation.reverse_y ? macro("REVERSE_Y") : "") +
           (orientation.swap_axes ? macro("SWAP_AXES") : "");
}

bool decodes(const Unpacking& job) {
    return job.color == ColorMode::linear && has_curve(job.format);
}

// Writes one pass of "convert/unpack.frag".
class UnpackWriter {
public:
    explicit UnpackWriter(const Unpacking& job) : job_(job) {}

    // GLSL for a component's value.
    std::string value(std::size_t index) {
        const Component& component = job_.format.components[index];
        const Carrier carrier = job_.carrier(component.plane);
        return concat("value_at(", samplers_.sampler_of(plane_name(component.plane)), ", ", carrier.samples, ", ",
                      carrier.is_split() ? "true" : "false", ", at.x * ", component.step, " + ", component.offset,
                      ", at.y)");
    }

    std::string color_of(const std::string& pass) {
        return concat("clamp(texelFetch(", samplers_.sampler_of(pass), ", ivec2(gl_FragCoord.xy), 0).rgb, 0.0, 1.0)");
    }

    [[nodiscard]] PassSpec pass(const char* name, const Shape& shape, const std::string& texel, bool to_light) const {
        const std::string macros = sample_macros(job_.format) + turn_macros(job_.orientation) +
                                   macro("TEXEL", concat("vec4(", texel, ")")) + (to_light ? macro("DECODE") : "");
        PassSpec spec = effects::glue_pass(name, "unpack", macros, shape.format);
        spec.size = Size::absolute(shape.extent);
        samplers_.bind(spec);
        return spec;
    }

private:
    const Unpacking& job_;
    SamplerList samplers_;
};

PassSpec unpack_luma(const Unpacking& job, const Picture& picture, Format format) {
    UnpackWriter writer(job);
    const std::string texel = concat(writer.value(0), ", 0, 0, 1");
    return writer.pass(luma_unpacker, {picture.upright_extent(), format}, texel, false);
}

PassSpec unpack_chroma(const Unpacking& job, const Picture& picture, Format format) {
    UnpackWriter writer(job);
    const std::string blue = writer.value(1);
    const std::string texel = concat(blue, ", ", writer.value(2), ", 0, 1");
    return writer.pass(chroma_unpacker, {upright_chroma_extent(picture), format}, texel, false);
}

// The pass that a chain would make its own input with.
PassSpec unpacked_planes_to_rgb(const Picture& picture) {
    const Shape rgb{picture.upright_extent(), Format::rgba32f};
    const ChainInputs planes{
        .input = rgb,
        .externals = {{"@luma", rgb}, {"@chroma", Shape{upright_chroma_extent(picture)}}},
        .planes = upright_encoding(picture),
    };
    PassSpec pass = effects::planes_to_rgb(planes, ColorMode::stored);
    pass.name = "unpack_rgb";
    pass.source = luma_unpacker;
    pass.inputs.front().from = chroma_unpacker;
    return pass;
}

Chain unpack_rgba(const Unpacking& job, const Picture& picture) {
    Chain chain;
    UnpackWriter writer(job);
    std::string texel;
    if (job.format.model == ColorModel::yuv) {
        chain.passes = {unpack_chroma(job, picture, Format::rg32f), unpack_luma(job, picture, Format::r32f),
                        unpacked_planes_to_rgb(picture)};
        texel = writer.color_of(chain.passes.back().name);
    } else if (job.format.model == ColorModel::grey) {
        texel = concat("vec3(", writer.value(0), ")");
    } else {
        for (std::size_t channel = 0; channel < 3; ++channel)
            texel += (channel > 0 ? ", " : "") + writer.value(channel);
    }
    texel += ", " + (job.format.has_alpha() ? writer.value(job.format.components.size() - 1) : "1");
    chain.passes.push_back(
        writer.pass(rgba_unpacker, {picture.upright_extent(), job.entry.input}, texel, decodes(job)));
    return chain;
}

Chain unpacking_passes(const Unpacking& job, Extent stored) {
    const Picture picture{.extent = stored, .format = job.format, .orientation = job.orientation};
    if (!enters_as_planes(job.format)) return unpack_rgba(job, picture);
    const std::vector<Unpacking::Target> targets = job.targets();
    Chain chain;
    if (!targets[0].pass.empty()) chain.passes.push_back(unpack_luma(job, picture, job.entry.luma));
    if (!targets[1].pass.empty()) chain.passes.push_back(unpack_chroma(job, picture, job.entry.chroma));
    return chain;
}

}  // namespace

std::string plane_name(std::size_t plane) {
    return plane == 0 ? std::string(chain_input) : concat("@plane", plane);
}

std::vector<Unpacking::Target> Unpacking::targets() const {
    const auto target = [&](std::string_view name, Format image, const char* pass, std::size_t first,
                            bool may_be_plane) {
        const bool is_plane = may_be_plane && orientation == Orientation{} &&
                              is_image_of(format, first, format_info(image).channels, image);
        return Target{std::string(name), image, is_plane ? "" : pass, format.components[first].plane};
    };
    if (enters_as_planes(format)) {
        return {target("@luma", entry.luma, luma_unpacker, 0, true),
                target("@chroma", entry.chroma, chroma_unpacker, 1, true)};
    }
    // An sRGB image is decoded as it is read.
    const bool has_right_curve = decodes(*this) == format_info(entry.input).is_srgb;
    return {target(chain_input, entry.input, rgba_unpacker, 0, format.model == ColorModel::rgb && has_right_curve)};
}

Carrier Unpacking::carrier(std::size_t plane) const {
    for (const Target& target : targets()) {
        if (target.pass.empty() && target.plane == plane) return {target.format, format_info(target.format).channels};
    }
    return carrier_of(format, plane, has_rgba16);
}

Recipe Unpacking::recipe() const {
    return {.make = [job = *this](const ChainInputs& inputs, const Values&) {
        return unpacking_passes(job, inputs.output_size.value());
    }};
}

}  // namespace frameloom::video
