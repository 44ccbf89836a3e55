#include "resident_chain.hpp"

#include <cstring>
#include <random>

#include "frameloom/vulkan/passes.hpp"

namespace frameloom::benchmarks {
namespace {

PostOptions with_cache(PostOptions options, const Bench& bench) {
    options.cache_folder = bench.cache_folder;
    return options;
}

}  // namespace

ResidentChain::ResidentChain(const Bench& bench, const ChainSetup& setup, const ChainInput& input)
    : round_ms_(bench.round_ms),
      backend_(bench.device.handles(), setup.backend),
      stack_(backend_, setup.recipe, with_cache(setup.post, bench)),
      input_(upload(input.rgb)) {
    inputs_.frame.output_size = setup.output_size;
    inputs_.frame.planes = input.planes;
    if (input.planes) planes_ = {{"@luma", upload(input.luma)}, {"@chroma", upload(input.chroma)}};
}

vulkan::Image ResidentChain::upload(PixelView pixels) {
    vulkan::Image image =
        backend_.create_image("input", {.extent = pixels.extent, .format = pixels.format},
                              {.usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    const vulkan::Buffer staging =
        backend_.create_buffer("upload", {pixels.bytes.size()},
                               {.usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT, .host = vulkan::HostAccess::upload});
    std::memcpy(staging.bytes().data(), pixels.bytes.data(), pixels.bytes.size());
    backend_.begin_frame();
    graph_.reset();
    graph_.finalize(vulkan::copy(graph_, staging.import_into(graph_), image.import_into(graph_)),
                    vulkan::access::sampled);
    backend_.submit(backend_.compile(graph_));
    finish();
    return image;
}

Handle<vulkan::Image> ResidentChain::begin() {
    backend_.begin_frame();
    graph_.reset();
    inputs_.input = input_.import_into(graph_);
    for (const auto& [name, plane] : planes_) inputs_.externals[name] = plane.import_into(graph_);
    inputs_.read_only_result = true;
    return stack_.add_to(graph_, inputs_);
}

void ResidentChain::render() {
    graph_.finalize(begin(), vulkan::access::sampled);
    backend_.submit(backend_.compile(graph_));
}

FrameTimes ResidentChain::time() {
    return time_frames([this] { render(); }, [this] { finish(); }, round_ms_);
}

Pixels ResidentChain::download() {
    const Handle<vulkan::Image> output = begin();
    const Shape shape = stack_.plan().output().shape;
    const vulkan::Buffer readback = backend_.create_buffer(
        "readback", {shape.bytes()}, {.usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT, .host = vulkan::HostAccess::readback});
    graph_.finalize(vulkan::copy(graph_, output, readback.import_into(graph_)), vulkan::access::host_read);
    backend_.submit(backend_.compile(graph_));
    finish();
    return {shape.extent, shape.format, {readback.bytes().begin(), readback.bytes().end()}};
}

Pixels noise_picture(Extent extent, Format format) {
    std::minstd_rand engine(1);
    std::uniform_real_distribution<float> value;
    std::vector<Texel> texels(std::size_t{extent.width} * extent.height);
    for (Texel& texel : texels) texel = {value(engine), value(engine), value(engine), 1};
    return encode_texels(texels, extent, format);
}

}  // namespace frameloom::benchmarks
