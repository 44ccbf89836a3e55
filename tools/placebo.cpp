#include "placebo.hpp"

#include <deque>
#include <utility>
#include <vector>

#include <libplacebo/renderer.h>
#include <libplacebo/vulkan.h>

#include "frameloom/core/error.hpp"
#include "frameloom/core/text.hpp"

namespace frameloom::tools {
namespace {

// A user shader whose requests for targets are added up.
struct CountedHook {
    const pl_hook* parsed = nullptr;
    pl_hook counted{};
    std::uint64_t* bytes = nullptr;
    const pl_hook_params* call = nullptr;  // The one in progress.

    static pl_tex get_target(void* self, int width, int height) {
        const auto& hook = *static_cast<CountedHook*>(self);
        pl_tex target = hook.call->get_tex(hook.call->priv, width, height);
        if (target != nullptr) *hook.bytes += target->params.format->texel_size * width * height;
        return target;
    }

    static pl_hook_res run(void* self, const pl_hook_params* call) {
        auto& hook = *static_cast<CountedHook*>(self);
        hook.call = call;
        pl_hook_params counting = *call;
        counting.get_tex = get_target;
        counting.priv = self;
        return hook.parsed->hook(hook.parsed->priv, &counting);
    }

    static void reset(void* self) {
        const auto& hook = *static_cast<CountedHook*>(self);
        hook.parsed->reset(hook.parsed->priv);
    }
};

pl_plane plane_of(pl_tex texture, int first_channel, int channels) {
    pl_plane plane{.texture = texture, .components = channels};
    for (int channel = 0; channel < channels; ++channel) plane.component_mapping[channel] = first_channel + channel;
    return plane;
}

pl_color_space color_space_of(const Encoding& encoding) {
    pl_color_space space = pl_color_space_srgb;
    if (encoding.transfer == TransferFunction::bt1886) space = pl_color_space_bt709;
    if (encoding.transfer == TransferFunction::pq) space = pl_color_space_hdr10;
    if (encoding.transfer == TransferFunction::hlg) space = pl_color_space_bt2020_hlg;
    space.hdr.min_luma = PL_COLOR_HDR_BLACK;  // Or linear light has the raised black of a display.
    return space;
}

pl_frame rgb_frame(pl_tex texture, const Encoding& encoding) {
    pl_frame frame{.num_planes = 1, .planes = {plane_of(texture, 0, 3)}, .repr = pl_color_repr_rgb};
    frame.repr.alpha = PL_ALPHA_NONE;
    frame.color = color_space_of(encoding);
    return frame;
}

}  // namespace

struct Placebo::State {
    Format output_format = Format::rgba16;
    Encoding encoding = Encoding{}.as_stored();
    std::string first_error;
    pl_log log = nullptr;
    pl_vulkan vulkan = nullptr;
    pl_renderer renderer = nullptr;
    std::deque<CountedHook> shaders;
    std::vector<const pl_hook*> hooks;
    unsigned stages = 0;
    std::uint64_t target_bytes = 0;
    std::array<pl_tex, 2> planes{};
    pl_tex output = nullptr;
    pl_frame source{};

    ~State() {
        if (vulkan != nullptr) {
            unload();
            for (pl_tex& plane : planes) pl_tex_destroy(vulkan->gpu, &plane);
            pl_tex_destroy(vulkan->gpu, &output);
        }
        pl_vulkan_destroy(&vulkan);
        pl_log_destroy(&log);
    }

    void unload() {
        pl_renderer_destroy(&renderer);
        for (CountedHook& shader : shaders) pl_mpv_user_shader_destroy(&shader.parsed);
        shaders.clear();
        hooks.clear();
        stages = 0;
        first_error.clear();
    }

    void require(bool succeeded, std::string_view step) {
        if (succeeded) return;
        throw Error(ErrorCode::unsupported,
                    "libplacebo cannot " + std::string(step) + ": " + std::exchange(first_error, {}));
    }

    // `usage` lacks its size and format.
    void create(pl_tex& texture, Extent extent, Format format, pl_tex_params usage) {
        std::string name(to_string(format));
        if (name.ends_with("16f")) name.insert(name.size() - 1, "h");
        usage.w = static_cast<int>(extent.width);
        usage.h = static_cast<int>(extent.height);
        usage.format = pl_find_named_fmt(vulkan->gpu, name.c_str());
        require(usage.format != nullptr && pl_tex_recreate(vulkan->gpu, &texture, &usage), "make a texture");
    }

    pl_tex upload(std::size_t plane, PixelView pixels) {
        create(planes[plane], pixels.extent, pixels.format, {.sampleable = true, .host_writable = true});
        const pl_tex_transfer_params transfer{.tex = planes[plane], .ptr = const_cast<std::byte*>(pixels.bytes.data())};
        require(pl_tex_upload(vulkan->gpu, &transfer), "upload");
        return planes[plane];
    }
};

Placebo::Placebo(const PlaceboOptions& options) : state_(std::make_unique<State>()) {
    state_->output_format = options.output_format;
    const pl_log_params logging{
        .log_cb =
            [](void* first_error, pl_log_level, const char* message) {
                // A shader that fails is logged whole, as numbered lines, before the cause.
                auto& kept = *static_cast<std::string*>(first_error);
                if (kept.empty() && message[0] != '[' && !std::string_view(message).ends_with("source:"))
                    kept = message;
            },
        .log_priv = &state_->first_error,
        .log_level = PL_LOG_ERR,
    };
    state_->log = pl_log_create(PL_API_VER, &logging);

    pl_vulkan_params device = pl_vulkan_default_params;
    device.allow_software = true;
    if (!options.device.empty()) device.device_name = options.device.c_str();
    state_->vulkan = pl_vulkan_create(state_->log, &device);
    state_->require(state_->vulkan != nullptr, "create a device");
    if (options.prefer_compute) {
        pl_gpu_limits& limits = const_cast<pl_gpu_t*>(state_->vulkan->gpu)->limits;
        limits.compute_queues = limits.fragment_queues + 1;
    }
    load({});
}

Placebo::~Placebo() = default;

void Placebo::load(std::span<const std::filesystem::path> files) {
    std::vector<std::string> texts;
    for (const std::filesystem::path& file : files) texts.push_back(read_text(file));
    load_texts(texts);
}

void Placebo::load_texts(std::span<const std::string> texts) {
    state_->unload();
    state_->renderer = pl_renderer_create(state_->log, state_->vulkan->gpu);
    for (const std::string& text : texts) {
        const pl_hook* parsed = pl_mpv_user_shader_parse(state_->vulkan->gpu, text.data(), text.size());
        state_->require(parsed != nullptr, "read the shader");
        CountedHook& shader = state_->shaders.emplace_back(CountedHook{parsed, *parsed, &state_->target_bytes});
        shader.counted.priv = &shader;
        shader.counted.hook = CountedHook::run;
        shader.counted.reset = CountedHook::reset;
        state_->hooks.push_back(&shader.counted);
        state_->stages |= parsed->stages;
    }
}

bool Placebo::wants_planes() const {
    return (state_->stages & (PL_HOOK_LUMA_INPUT | PL_HOOK_CHROMA_INPUT | PL_HOOK_CHROMA_SCALED)) != 0;
}

void Placebo::set_parameter(std::string_view name, double value) {
    for (const pl_hook* hook : state_->hooks) {
        for (const pl_hook_par& parameter : std::span(hook->parameters, hook->num_parameters)) {
            if (parameter.name != name) continue;
            if (parameter.type == PL_VAR_FLOAT) parameter.data->f = static_cast<float>(value);
            if (parameter.type == PL_VAR_SINT) parameter.data->i = static_cast<int>(value);
            if (parameter.type == PL_VAR_UINT) parameter.data->u = static_cast<unsigned>(value);
        }
    }
}

void Placebo::set_encoding(const Encoding& encoding) {
    state_->encoding = encoding;
}

void Placebo::upload(PixelView rgb) {
    state_->source = rgb_frame(state_->upload(0, rgb), state_->encoding);
}

void Placebo::upload(PixelView luma, PixelView chroma, const PlaneEncoding& encoding) {
    if (encoding.red_weight != PlaneEncoding{}.red_weight) {
        throw Error(ErrorCode::unsupported, "the reference takes BT.709 planes only");
    }
    pl_frame& source = state_->source = rgb_frame(nullptr, state_->encoding);
    source.num_planes = 2;
    source.planes[0] = plane_of(state_->upload(0, luma), 0, 1);
    source.planes[1] = plane_of(state_->upload(1, chroma), 1, 2);
    source.planes[1].shift_x = static_cast<float>(encoding.chroma_offset[0]);
    source.planes[1].shift_y = static_cast<float>(encoding.chroma_offset[1]);
    set_parameter("chroma_offset_x", source.planes[1].shift_x);
    set_parameter("chroma_offset_y", source.planes[1].shift_y);
    source.repr.sys = PL_COLOR_SYSTEM_BT_709;
    source.repr.levels = encoding.full_range ? PL_COLOR_LEVELS_FULL : PL_COLOR_LEVELS_LIMITED;
    source.repr.bits.sample_depth = source.repr.bits.color_depth = static_cast<int>(encoding.bits);
}

void Placebo::render(Extent output_size) {
    State& state = *state_;
    if (state.output == nullptr || std::cmp_not_equal(state.output->params.w, output_size.width) ||
        std::cmp_not_equal(state.output->params.h, output_size.height)) {
        state.create(state.output, output_size, state.output_format,
                     {.renderable = true, .storable = true, .blit_dst = true, .host_readable = true});
    }
    pl_render_params params = pl_render_fast_params;
    params.upscaler = params.downscaler = &pl_filter_catmull_rom;
    params.plane_upscaler = params.plane_downscaler = &pl_filter_bilinear;
    params.correct_subpixel_offsets = true;
    params.disable_linear_scaling = (state.stages & (PL_HOOK_LINEAR | PL_HOOK_SIGMOID)) == 0;
    params.hooks = state.hooks.data();
    params.num_hooks = static_cast<int>(state.hooks.size());

    state.target_bytes = 0;
    const pl_frame target = rgb_frame(state.output, state.encoding);
    const bool rendered = pl_render_image(state.renderer, &state.source, &target, &params);
    state.require(rendered && pl_renderer_get_errors(state.renderer).errors == PL_RENDER_ERR_NONE, "run the shader");
    pl_gpu_flush(state.vulkan->gpu);
}

void Placebo::finish() {
    pl_gpu_finish(state_->vulkan->gpu);
}

Pixels Placebo::download() {
    const pl_tex_params& shape = state_->output->params;
    Pixels pixels{{static_cast<std::uint32_t>(shape.w), static_cast<std::uint32_t>(shape.h)}, state_->output_format};
    pixels.bytes.resize(shape.format->texel_size * shape.w * shape.h);
    const pl_tex_transfer_params transfer{.tex = state_->output, .ptr = pixels.bytes.data()};
    state_->require(pl_tex_download(state_->vulkan->gpu, &transfer), "download");
    return pixels;
}

std::uint64_t Placebo::target_bytes() const {
    return state_->target_bytes;
}

}  // namespace frameloom::tools
