#include <algorithm>
#include <cmath>

#include "frameloom/chain/plan.hpp"

#include "core/glsl_text.hpp"
#include "loaders/foreign.hpp"
#include "loaders/formats.hpp"
#include "loaders/glsl/program.hpp"
#include "loaders/isf/header.hpp"
#include "loaders/isf/size_expression.hpp"
#include "loaders/place.hpp"

namespace frameloom {
namespace isf {
namespace {

constexpr std::uint32_t audio_samples = 256;

constexpr std::string_view image_functions = R"(
uniform int flPassIndex;
#define IMG_SIZE(image) vec2(textureSize(image, 0))
vec4 IMG_NORM_PIXEL(sampler2D image, vec2 at) { return textureLod(image, at, 0.0); }
vec4 IMG_PIXEL(sampler2D image, vec2 at) { return textureLod(image, at / IMG_SIZE(image), 0.0); }
#define IMG_THIS_NORM_PIXEL(image) IMG_NORM_PIXEL(image, isf_FragNormCoord)
#define IMG_THIS_PIXEL IMG_THIS_NORM_PIXEL
#define vv_FragNormCoord isf_FragNormCoord
#define vv_vertShaderInit isf_vertShaderInit
)";

constexpr std::string_view vertex_start = R"(
layout(location = 0) in vec2 flCorner;
out vec2 isf_FragNormCoord;
vec4 flPosition;
#define gl_Position flPosition
vec4 ftransform() { return vec4(flUp(flCorner) * 2.0 - 1.0, 0.0, 1.0); }
void isf_vertShaderInit() { gl_Position = ftransform(); isf_FragNormCoord = flUp(flCorner); }
#define main flMain
)";

constexpr std::string_view vertex_end = R"(
#undef main
#undef gl_Position
void main() { isf_vertShaderInit(); flMain(); gl_Position = vec4(flPosition.x, -flPosition.y, 0.0, flPosition.w); }
)";

shader::OpenGlShader compile_stage(shader::ShaderKind kind, const ShaderCode& code, const Header& header,
                                   std::string_view start, Sources& sources) {
    const std::string declarations = line_directive(header.place.line, header.place.file) + header.declarations;
    return shader::compile_opengl(glsl::read_stage(kind, code, sources, declarations),
                                  {.supplied = {{"PASSINDEX", "int", "flPassIndex"},
                                                {"RENDERSIZE", "vec2", "flTargetSize"},
                                                {"TIME", "float", "flTime"},
                                                {"TIMEDELTA", "float", "flTimeDelta"},
                                                {"FRAMEINDEX", "int", "flFrame"},
                                                {"DATE", "vec4", std::string(glsl::date_value)}},
                                   .before = concat(image_functions, start),
                                   .after = std::string(kind == shader::ShaderKind::vertex ? vertex_end : "")});
}

glsl::OpenGlProgram compile_program(const ShaderCode& code, const Header& header, Sources& sources) {
    using shader::ShaderKind;
    for (const char* extension : {".vs", ".VS"}) {
        const std::filesystem::path file = std::filesystem::path(code.file).replace_extension(extension);
        if (!sources.exists(file)) continue;
        return glsl::link_program(
            compile_stage(ShaderKind::fragment, code, header, "in vec2 isf_FragNormCoord;", sources), code.file,
            compile_stage(ShaderKind::vertex, {.glsl = sources.text(file), .file = file}, header, vertex_start,
                          sources),
            file);
    }
    return glsl::link_program(compile_stage(ShaderKind::fragment, code, header,
                                            "vec2 isf_FragNormCoord = gl_FragCoord.xy / flTargetSize.xy;", sources),
                              code.file);
}

struct IsfShader {
    Header header;
    glsl::OpenGlProgram linked;
    Textures imported;
    std::string input;  // The image that the chain's input goes to.
};

std::string name_of_input(const std::vector<Image>& images) {
    for (const std::string_view name : {"inputImage", "startImage", ""}) {
        for (const Image& image : images) {
            if (image.kind == Image::Kind::input && (name.empty() || image.name == name)) return image.name;
        }
    }
    return "";
}

// A parameter that a size depends on replans the chain.
void mark_structural(Header& header) {
    const auto mark = [&](std::string_view name) {
        const auto found = std::ranges::find(header.parameters, name, &Parameter::name);
        if (found != header.parameters.end()) {
            found->structural = true;
        } else if (name != "WIDTH" && name != "HEIGHT") {
            refuse_at(header.place, "a size uses '$", name, "', which is neither $WIDTH, $HEIGHT nor an input");
        }
        return 1.0;
    };
    for (const Target& target : header.passes) {
        for (const std::string* size : {&target.width, &target.height}) {
            if (!size->empty()) evaluate_size(*size, mark, header.place);
        }
    }
}

class ChainMaker {
public:
    ChainMaker(const IsfShader& shader, const ChainInputs& inputs, const Values& structural)
        : shader_(shader), header_(shader.header), inputs_(inputs), structural_(structural) {}

    Chain make() && {
        chain_.textures = shader_.imported;
        for (const Target& target : header_.passes) add_pass(target);
        for (const shader::Sampler& sampler : shader_.linked.samplers) bind(sampler.name);
        if (!header_.passes.back().name.empty()) {
            PassSpec shown = simple_pass(unused_name("output", chain_.passes), "texture(sourceTex, uv)");
            shown.size = Size::of_output();
            shown.format = shown_format(inputs_);
            chain_.passes.push_back(std::move(shown));
        }
        return std::move(chain_);
    }

private:
    [[nodiscard]] Length length_of(const std::string& expression) const {
        if (expression.empty()) return {.anchor = Anchor::output};
        const Extent output = inputs_.output_size.value_or(inputs_.input.extent);
        const auto variable = [&](std::string_view name) -> double {
            if (name == "WIDTH" || name == "HEIGHT") return name == "WIDTH" ? output.width : output.height;
            return structural_.find(name)->second.numbers.at(0);
        };
        const double texels = evaluate_size(expression, variable, header_.place);
        if (!(texels <= max_image_side)) {
            fail_at(header_.place, ErrorCode::limit_exceeded, "the size '", expression, "' is past the limit of ",
                    max_image_side, " texels a side");
        }
        return {.anchor = Anchor::texel, .numerator = static_cast<std::uint32_t>(std::max(1.0, texels))};
    }

    void add_pass(const Target& target) {
        Values push = structural_;
        push["flPassIndex"] = chain_.passes.size();
        chain_.passes.push_back({.name = unused_name(target.name.empty() ? "output" : target.name, chain_.passes),
                                 .program = shader_.linked.program,
                                 .size = {length_of(target.width), length_of(target.height)},
                                 .format = target.is_float ? Format::rgba32f : shown_format(inputs_),
                                 .push = std::move(push),
                                 .bind = shader_.linked.bind,
                                 .location = header_.place,
                                 .foreign = true});
    }

    std::string blank() {
        chain_.textures.try_emplace("@no-image", glsl::plain_rows(1, {{0, 0, 0, 0}}));
        return "@no-image";
    }

    std::string provide(const Image& image) {
        std::string name = texture_name(image.name);
        if (image.kind == Image::Kind::imported || is_supplied(image.name, inputs_)) return name;
        if (image.name == shader_.input) return std::string(chain_input);
        if (image.kind == Image::Kind::input) {
            chain_.notes.push_back(
                concat("the image '", image.name, "' is blank; supply one with --texture ", image.name, "=FILE"));
            return blank();
        }
        const float level = image.kind == Image::Kind::waveform ? 0.5F : 0;
        chain_.textures.emplace(name, glsl::plain_rows(audio_samples, {{level, level, level, 1}}));
        chain_.notes.push_back(concat("the input '", image.name, "' is sound, and gets silence"));
        return name;
    }

    // A pass sees what was last drawn into a target, which for a persistent one may be in the frame before.
    PassInput read_of_target(const std::string& name, std::size_t reader) {
        const std::size_t count = header_.passes.size();
        for (std::size_t back = 1; back <= count; ++back) {
            const std::size_t writer = (reader + count - back) % count;
            if (header_.passes[writer].name != name || (writer >= reader && !header_.passes[writer].is_persistent))
                continue;
            return {.sampler = name, .from = chain_.passes[writer].name, .frames_back = writer >= reader ? 1U : 0U};
        }
        return {name, blank()};
    }

    void bind(const std::string& sampler) {
        const auto image = std::ranges::find(header_.images, sampler, &Image::name);
        const bool is_target = std::ranges::count(header_.passes, sampler, &Target::name) > 0;
        const std::string from = is_target ? "" : provide(image != header_.images.end() ? *image : Image{sampler});
        for (std::size_t index = 0; index < header_.passes.size(); ++index)
            chain_.passes[index].inputs.push_back(is_target ? read_of_target(sampler, index)
                                                            : PassInput{sampler, from});
    }

    const IsfShader& shader_;
    const Header& header_;
    const ChainInputs& inputs_;
    const Values& structural_;
    Chain chain_;
};

}  // namespace
}  // namespace isf

Recipe load_isf(const std::filesystem::path& file, Sources& sources) {
    const ShaderCode code{.glsl = sources.text(file), .file = file};
    auto shader = std::make_shared<isf::IsfShader>();
    isf::Header& header = shader->header = isf::read_header(code.glsl, file.string());
    isf::mark_structural(header);
    shader->linked = isf::compile_program(code, header, sources);
    at_place(header.place, [&] {
        sources.count_shader_bytes(header.passes.size() * shader->linked.program.code.spirv.size() *
                                   sizeof(std::uint32_t));
    });
    shader->input = isf::name_of_input(header.images);
    for (const isf::Image& image : header.images) {
        if (image.kind != isf::Image::Kind::imported || !shader->linked.samples(image.name)) continue;
        shader->imported[texture_name(image.name)] =
            at_place(header.place, [&] { return sources.image(sources.locate(image.path, file)); });
    }

    Recipe recipe = foreign_recipe(file);
    recipe.parameters = header.parameters;
    glsl::add_parameters(recipe.parameters, shader->linked.parameters);
    recipe.make = [shader](const ChainInputs& inputs, const Values& structural) {
        return isf::ChainMaker(*shader, inputs, structural).make();
    };
    return recipe;
}

}  // namespace frameloom
