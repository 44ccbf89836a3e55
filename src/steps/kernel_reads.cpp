#include "steps/kernel_reads.hpp"

#include <algorithm>

namespace frameloom::steps {
namespace {

bool same_input(const Step::Read& a, const Step::Read& b) {
    return a.image == b.image && a.filter == b.filter && a.wrap == b.wrap && a.levels == b.levels &&
           a.blend_mips == b.blend_mips;
}

std::uint32_t input_for(Step::Read read, std::vector<Step::Read>& inputs) {
    const auto known = std::ranges::find_if(inputs, [&](const Step::Read& input) { return same_input(input, read); });
    read.binding = static_cast<std::uint32_t>(known - inputs.begin());
    if (known == inputs.end()) inputs.push_back(read);
    return read.binding;
}

}  // namespace

std::optional<std::uint32_t> member_that_writes(const ImageTable& images, std::size_t first, ImageId image) {
    const std::optional<std::size_t> writer = images.writer_of(image);
    if (!writer || *writer < first) return std::nullopt;
    return static_cast<std::uint32_t>(*writer - first);
}

std::vector<shader::KernelRead> kernel_reads(const CompiledPass& pass, const ImageTable& images, std::size_t first,
                                             std::vector<Step::Read>& inputs) {
    std::vector<shader::KernelRead> reads(pass.reads.size());
    for (std::size_t sampler = 0; sampler < reads.size(); ++sampler) {
        if (!pass.shader().samplers[sampler].used) continue;
        const auto member = member_that_writes(images, first, pass.reads[sampler].image);
        reads[sampler] = {member.has_value(), member ? *member : input_for(pass.reads[sampler], inputs)};
    }
    return reads;
}

}  // namespace frameloom::steps
