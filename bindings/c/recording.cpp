#include "frameloom/effects/convert.hpp"

#include "chain.hpp"

namespace frameloom::c {
namespace {

// The host does not say what its next command is, so it may be any.
vulkan::Access final_access(const frameloom_image& image) {
    const VkImageLayout layout = image.final_layout != VK_IMAGE_LAYOUT_UNDEFINED ? image.final_layout : image.layout;
    if (layout == VK_IMAGE_LAYOUT_UNDEFINED) refuse("an image whose layout is UNDEFINED needs a final_layout");
    return vulkan::access::custom(
        {VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT, layout});
}

ColorMode color_of(VkFormat format) {
    const std::optional<Format> known = vulkan::ImageFormat(format).core();
    return known && (format_info(*known).is_srgb || format_info(*known).is_float) ? ColorMode::linear
                                                                                  : ColorMode::stored;
}

// It is borrowed for one frame, since the host may destroy it and get the same handle again.
Handle<vulkan::Image> import_image(HostDevice& host, const char* name, const frameloom_image& image) {
    const vulkan::ResourceState state{image.layout, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, VK_ACCESS_2_MEMORY_WRITE_BIT};
    return host.backend
        ->borrow_image(name, image.image, {{image.width, image.height}, image.format}, {image.usage}, state)
        .import_into(host.graph);
}

void make_stack(frameloom_chain& chain, std::pair<ColorMode, ColorMode> colors) {
    const Recipe& recipe = chain.recipe;
    const bool is_data = recipe.output == OutputKind::data;
    const Recipe whole =
        sequence({effects::convert_color(colors.first, recipe.input_color), video::for_pictures(recipe),
                  effects::convert_color(recipe.output_color, is_data ? recipe.output_color : colors.second)});
    chain.has_run = false;
    chain.host->stack.emplace(*chain.host->backend, whole, chain.options);
    chain.host->colors = colors;
}

void record(frameloom_chain& chain, const frameloom_recording& recording) {
    if (!chain.host) throw Error(ErrorCode::wrong_state, "attach the chain to a device before recording");
    HostDevice& host = *chain.host;
    const frameloom_image source = read(recording.source, "source"), target = read(recording.target, "target");
    if (recording.commands == VK_NULL_HANDLE) refuse("commands is null");
    if (source.layout == VK_IMAGE_LAYOUT_UNDEFINED) refuse("the source's layout is UNDEFINED, so it has no picture");
    if (source.image == target.image) refuse("the source and the target must be two images");
    const vulkan::Access source_access = final_access(source), target_access = final_access(target);
    const std::pair colors{color_of(source.format), color_of(target.format)};
    if (!chain.has_run || colors != host.colors) make_stack(chain, colors);

    vulkan::Backend& backend = *host.backend;
    for (; host.recorded.size() >= backend.options().frames_in_flight; host.recorded.pop_front())
        backend.mark_finished(host.recorded.front());
    host.graph.reset();
    const std::uint64_t frame = backend.begin_frame().number;
    const PostInputs inputs{.input = import_image(host, "source", source),
                            .frame = frame_at(recording.time, recording.frame_rate),
                            .target = import_image(host, "target", target)};
    host.graph.finalize(host.stack->add_to(host.graph, inputs), target_access);
    host.graph.finalize(inputs.input, source_access);
    backend.record(backend.compile(host.graph), recording.commands);
    host.recorded.push_back(frame);
    chain.has_run = true;
}

}  // namespace

HostDevice::HostDevice(const frameloom_device& given) {
    for (const char* name : list(given.features, given.feature_count, "features"))
        feature_texts.push_back(required_text(name, "a feature"));
    for (const std::string& name : feature_texts) features.push_back(name.c_str());
    // An empty list would stand for all that the device offers.
    features.push_back("dynamicRendering");
    const vulkan::DeviceHandles handles{.get_instance_proc_addr = given.get_instance_proc_addr,
                                        .instance = given.instance,
                                        .physical_device = given.physical_device,
                                        .device = given.device,
                                        .graphics = {given.queue, given.queue_family},
                                        .features = {.others = features}};
    backend.emplace(
        handles, vulkan::BackendOptions{.host_submits = true,
                                        .frames_in_flight = given.frames_in_flight > 0 ? given.frames_in_flight : 2});
}

}  // namespace frameloom::c

namespace c = frameloom::c;

frameloom_error* frameloom_chain_attach(frameloom_chain* chain, const frameloom_device* device) {
    return c::guarded([&] {
        if (c::required(chain, "chain").own || chain->host)
            throw frameloom::Error(frameloom::ErrorCode::wrong_state, "the chain has a device already");
        chain->host.emplace(c::read(device, "device"));
    });
}

frameloom_error* frameloom_chain_record(frameloom_chain* chain, const frameloom_recording* recording) {
    return c::guarded([&] { c::record(c::required(chain, "chain"), c::read(recording, "recording")); });
}
