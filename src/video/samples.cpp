#include "video/samples.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "effects/glue.hpp"

namespace frameloom::video {
namespace {

std::string sampler_name(std::size_t binding) {
    return binding == 0 ? std::string(source_sampler) : concat("image", binding);
}

}  // namespace

std::string sample_macros(const PictureFormat& format) {
    using effects::macro;
    std::string macros = macro("SAMPLE_BYTES", concat(sample_bytes(format.type)));
    if (format.big_endian) macros += macro("BIG_ENDIAN");
    if (is_float(format.type)) return macros + macro("FLOAT_SAMPLES");
    if (format.type == SampleType::uint8) return macros;
    return macros + macro("TOP_CODE", concat((1U << format.bits) - 1, "u")) + macro("SHIFT", concat(format.shift));
}

std::string SamplerList::sampler_of(const std::string& from) {
    const std::size_t binding = std::ranges::find(images_, from) - images_.begin();
    if (binding == images_.size()) images_.push_back(from);
    return sampler_name(binding);
}

void SamplerList::bind(PassSpec& pass) const {
    pass.source = images_.empty() ? std::string(chain_input) : images_.front();
    std::string declarations;
    for (std::size_t binding = 1; binding < images_.size(); ++binding) {
        pass.inputs.push_back({.sampler = sampler_name(binding), .from = images_[binding], .filter = Filter::nearest});
        declarations += concat("layout(binding = ", binding, ") uniform sampler2D ", sampler_name(binding), ";\n");
    }
    std::get<FragmentProgram>(pass.program).code.glsl.insert(0, declarations);
}

}  // namespace frameloom::video
