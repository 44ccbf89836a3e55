#include "loaders/mpv/player.hpp"

#include <cmath>

#include "core/text.hpp"
#include "effects/glue.hpp"
#include "loaders/mpv/hooks.hpp"

namespace frameloom::mpv {
namespace {

// The curve that mpv scales through by default, with its centre at 0.75 and a slope of 6.5.
constexpr std::string_view sigmoid_functions = R"(
vec3 logistic(vec3 x) { return 1.0 / (1.0 + exp(6.5 * (0.75 - x))); }
vec4 unsigmoidize(vec4 color) {
    vec3 low = logistic(vec3(0.0)), high = logistic(vec3(1.0));
    return vec4((logistic(clamp(color.rgb, 0.0, 1.0)) - low) / (high - low), color.a);
}
vec4 sigmoidize(vec4 color) {
    vec3 share = mix(logistic(vec3(0.0)), logistic(vec3(1.0)), clamp(color.rgb, 0.0, 1.0));
    return vec4(0.75 - log(1.0 / share - 1.0) / 6.5, color.a);
}
)";

constexpr std::string_view hooked_texel = "HOOKED_tex(HOOKED_pos)";
constexpr std::string_view merged_texel = "vec4(LUMA_tex(LUMA_pos).x, CHROMA_tex(CHROMA_pos).xy, 1.0)";

// RGB input is split as full-range BT.709, with chroma at full size.
constexpr PlaneEncoding derived_encoding{.full_range = true, .bits = 16};

std::string hook_returning(std::string_view expression) {
    return concat("vec4 hook() { return ", expression, "; }");
}

// GLSL for a texel's first three channels through a colour matrix.
std::string through(const auto& matrix, std::string_view texel) {
    return concat("vec4(vec4(vec3(", texel, "), 1.0) * ", effects::to_glsl(matrix), ", 1.0)");
}

// Chroma is subsampled by a whole factor, and its size rounded up.
Window chroma_window(Extent luma, Extent chroma, Pair siting) {
    Window window;
    for (const std::size_t axis : {0U, 1U}) {
        const double factor = std::max(std::round(sides_of(luma)[axis] / sides_of(chroma)[axis]), 1.0);
        window.corner[axis] = -siting[axis] / factor;
        window.size[axis] = sides_of(luma)[axis] / factor;
    }
    return window;
}

// The way of a picture through a video player, past each hook point.
class Player {
public:
    Player(const ShaderFiles& files, const ChainInputs& inputs, const Values& structural)
        : inputs_(inputs),
          input_{"@input", inputs.input.extent},
          encoding_(inputs.planes.value_or(derived_encoding)),
          globals_{input_.window, inputs.output_size.value_or(input_.extent), encoding_.chroma_offset, &structural,
                   own_encoding(inputs)},
          passes_(inputs),
          hooks_(files, globals_, passes_) {}

    Chain run() && {
        Image picture = inputs_.planes ? input_ : hooks_.fire("RGB", input_);
        picture = wants_planes() ? hook_planes(picture) : hook_native_rgb(picture);
        picture = hooks_.fire("MAIN", picture);
        picture = hook_scaler(picture);
        hooks_.report_unfired();
        return std::move(passes_).finish(picture, alpha_);
    }

private:
    [[nodiscard]] bool wants_planes() const {
        return inputs_.planes || hooks_.wants("LUMA") || hooks_.wants("CHROMA") || hooks_.wants("CHROMA_SCALED");
    }

    Image hook_native_rgb(const Image& picture) {
        hook_alpha(picture);
        globals_.reference = picture.window;
        return hooks_.fire("NATIVE", picture);
    }

    Image hook_planes(const Image& picture) {
        const auto [own_luma, own_chroma] = inputs_.planes ? video_planes() : derive_planes(picture);
        const Image luma = hooks_.fire("LUMA", own_luma);
        const Image chroma = hook_scaled("CHROMA_SCALED", hooks_.fire("CHROMA", own_chroma), luma);
        hook_alpha(luma);

        globals_.reference = luma.window;
        const Image merged = merge("native", luma, chroma, merged_texel);
        const Image native = hooks_.fire("NATIVE", merged);
        const auto to_rgb = effects::planes_to_rgb_matrix(encoding_);
        if (native.from != merged.from) return convert("to_rgb", native, through(to_rgb, hooked_texel));
        if (luma.from == own_luma.from && chroma.from == own_chroma.from) return picture;
        return merge("to_rgb", luma, chroma, through(to_rgb, merged_texel));
    }

    [[nodiscard]] std::pair<Image, Image> video_planes() const {
        const auto extent_of = [this](const char* name) {
            const auto found = inputs_.externals.find(name);
            if (found == inputs_.externals.end() || !found->second) {
                throw Error(ErrorCode::invalid_argument, concat("the inputs have planes, but no shape for ", name));
            }
            return found->second->extent;
        };
        const Extent luma = extent_of("@luma");
        const Extent chroma = extent_of("@chroma");
        return {{"@luma", luma, 1}, {"@chroma", chroma, 2, chroma_window(luma, chroma, encoding_.chroma_offset)}};
    }

    std::pair<Image, Image> derive_planes(const Image& picture) {
        const std::string planes = through(effects::rgb_to_planes_matrix(encoding_), hooked_texel);
        Image luma = passes_.convert("luma", picture, 1, hook_returning(planes));
        return {std::move(luma), passes_.convert("chroma", picture, 2, hook_returning(planes + ".yzzz"))};
    }

    void hook_alpha(const Image& luma) {
        if (inputs_.planes) return;
        const Image own = passes_.convert("alpha", input_, 1, hook_returning(concat(hooked_texel, ".aaaa")));
        const Image alpha = hook_scaled("ALPHA_SCALED", hooks_.fire("ALPHA", own), luma);
        alpha_ = alpha.from == own.from ? Alpha{input_, 3} : Alpha{alpha, 0};
    }

    // Shows `plane` to the hooks at the size of `luma`. If they leave it alone, it stays as small as it was.
    Image hook_scaled(std::string_view point, const Image& plane, const Image& luma) {
        if (plane.on_grid_of(luma)) return hooks_.fire(point, plane);
        PassWriter writer(luma.extent, plane.components);
        writer.bind("HOOKED", plane, map_between(luma, plane));
        const Image scaled{passes_.add_glue(point, std::move(writer), hook_returning(hooked_texel)), luma.extent,
                           plane.components, luma.window};
        const Image hooked = hooks_.fire(point, scaled);
        return hooked.from == scaled.from ? plane : hooked;
    }

    Image merge(std::string_view name, const Image& luma, const Image& chroma, std::string_view expression) {
        PassWriter writer(luma.extent, 3);
        writer.bind("LUMA", luma);
        writer.bind("CHROMA", chroma, map_between(luma, chroma));
        return {passes_.add_glue(name, std::move(writer), hook_returning(expression)), luma.extent, 3, luma.window};
    }

    Image convert(std::string_view name, const Image& picture, std::string_view expression) {
        return passes_.convert(name, picture, 3, hook_returning(expression));
    }

    // Applies one of the transfer functions.
    Image transfer(std::string_view function, const Image& picture) {
        const std::string hook = hook_returning(concat(function, "(", hooked_texel, ")"));
        return passes_.convert(function, picture, 3, concat(sigmoid_functions, hook));
    }

    // As in libplacebo, a shader that asks for linear or sigmoidized light has the picture scaled in it.
    Image hook_scaler(Image picture) {
        const bool linear = hooks_.wants("SIGMOID") || hooks_.wants("LINEAR");
        // The sigmoid ends at SDR white.
        const bool sigmoid = hooks_.wants("SIGMOID") && !globals_.encoding.is_hdr();
        if (linear) picture = hooks_.fire("LINEAR", transfer("linearize", picture));
        if (sigmoid) picture = hooks_.fire("SIGMOID", transfer("sigmoidize", picture));
        const Image unscaled = hooks_.fire("PREKERNEL", picture);

        globals_.output = inputs_.output_size.value_or(unscaled.extent);
        const Image scaled = passes_.scale(unscaled, globals_.output);
        picture = hooks_.fire("POSTKERNEL", scaled);
        if (sigmoid) picture = transfer("unsigmoidize", picture);
        picture = hooks_.fire("SCALED", picture);
        if (linear) picture = transfer("delinearize", picture);
        picture = hooks_.fire("OUTPUT", hooks_.fire("PREOUTPUT", picture));

        // Scaling alone is the host's to do, after any chains that follow. Only we know of an offset.
        return picture.from == scaled.from && unscaled.window.corner == Pair{} ? unscaled : picture;
    }

    const ChainInputs& inputs_;
    Image input_;
    PlaneEncoding encoding_;
    Globals globals_;
    PassList passes_;
    Hooks hooks_;
    std::optional<Alpha> alpha_;  // Planes are opaque.
};

}  // namespace

Chain make_chain(const ShaderFiles& files, const ChainInputs& inputs, const Values& structural) {
    return Player(files, inputs, structural).run();
}

}  // namespace frameloom::mpv
