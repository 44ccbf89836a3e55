// A shader as Shadertoy exports it: Common code, up to four buffers and the image, with what each channel reads.

#include <algorithm>

#include "core/glsl_text.hpp"
#include "loaders/foreign.hpp"
#include "loaders/formats.hpp"
#include "loaders/glsl/shadertoy.hpp"
#include "loaders/json.hpp"
#include "loaders/place.hpp"

namespace frameloom {
namespace glsl {
namespace {

constexpr std::size_t max_render_passes = 16;

// What a channel reads, other than a buffer.
struct Medium {
    std::string name;  // For `--texture`.
    std::string path;
    std::string kind;
    std::shared_ptr<const Pixels> pixels;
    std::string note;  // For when the host supplies nothing.
    bool is_upside_down = false;
    bool is_srgb = false;
    bool takes_input = false;
};

struct Toy {
    std::vector<PassSpec> passes;  // They read each medium as "@name".
    std::vector<Medium> media;
    std::vector<std::string> notes;
};

// The site's API and its export spell two keys differently.
const std::string& either(const JsonValue& object, std::string_view key, std::string_view other) {
    return (object[key] ? object[key] : object[other]).text;
}

const JsonValue& find_shader(const JsonValue& root, const Location& place) {
    const JsonValue& list = root["shaders"] ? root["shaders"] : root;
    const bool is_list = list.kind == JsonValue::Kind::array;
    if (is_list && list.items.size() != 1)
        refuse_at(place, "it holds ", list.items.size(), " shaders; export one alone");
    const JsonValue& one = is_list ? list.items.front() : list;
    const JsonValue& passes = (one["Shader"] ? one["Shader"] : one)["renderpass"];
    if (passes.items.empty()) refuse_at(place, "this is no export of Shadertoy's: it has no 'renderpass'");
    if (passes.items.size() > max_render_passes)
        fail_at(place, ErrorCode::limit_exceeded, "the limit is ", max_render_passes, " render passes");
    return passes;
}

class ExportReader {
public:
    ExportReader(const std::filesystem::path& file, Sources& sources)
        : file_(file), place_{file.string()}, sources_(sources) {}

    Toy read(const JsonValue& passes, std::vector<Parameter>& parameters) {
        sort_passes(passes);
        for (const JsonValue* pass : order_) {
            const std::string& name = (*pass)["name"].text;
            toy_.passes.push_back({.name = unused_name(name.empty() ? (*pass)["type"].text : name, toy_.passes),
                                   .size = Size::of_output(),
                                   .format = Format::rgba32f,
                                   .location = place_,
                                   .foreign = true});
        }
        for (std::size_t index = 0; index < order_.size(); ++index) add_parameters(parameters, read_pass(index));
        choose_input();
        return std::move(toy_);
    }

private:
    void sort_passes(const JsonValue& passes) {
        const JsonValue* image = nullptr;
        for (const JsonValue& pass : passes.items) {
            const std::string& type = pass["type"].text;
            if (type == "common") {
                common_ += concat(line_directive(1, concat(place_.file, " (Common)")), pass["code"].text, "\n");
            } else if (type == "buffer") {
                order_.push_back(&pass);
            } else if (type == "image" && image == nullptr) {
                image = &pass;
            } else if (type == "sound") {
                toy_.notes.emplace_back("the shader's Sound pass is not run");
            } else {
                fail_at(place_, ErrorCode::unsupported, "a pass of the type '", type,
                        "' cannot run; Common, buffers and one image can");
            }
        }
        if (image == nullptr) refuse_at(place_, "it has no Image pass");
        std::ranges::stable_sort(order_, {}, [](const JsonValue* pass) { return (*pass)["name"].text; });
        order_.push_back(image);
    }

    std::vector<Parameter> read_pass(std::size_t index) {
        PassSpec& spec = toy_.passes[index];
        const ShaderCode code{.glsl = (*order_[index])["code"].text, .file = concat(place_.file, " (", spec.name, ")")};
        const shader::OpenGlText text =
            read_stage(shader::ShaderKind::fragment, code, sources_, "#define HW_PERFORMANCE 1\n" + common_);
        for (const JsonValue& input : (*order_[index])["inputs"].items) {
            const std::string& kind = either(input, "type", "ctype");
            if ((kind == "cubemap" || kind == "volume") && text.words.contains("iChannel" + input["channel"].text))
                fail_at(place_, ErrorCode::unsupported, "iChannel", input["channel"].text, " of '", spec.name,
                        "' is a ", kind, ", and only 2D channels can run");
        }
        OpenGlProgram linked = link_program(
            shader::compile_opengl(text, shadertoy_surroundings(text, index + 1 == order_.size())), code.file);
        spec.program = std::move(linked.program);
        spec.bind = std::move(linked.bind);
        for (const shader::Sampler& sampler : linked.samplers) spec.inputs.push_back(read_channel(index, sampler.name));
        return std::move(linked.parameters);
    }

    PassInput read_channel(std::size_t reader, const std::string& sampler) {
        const std::vector<JsonValue>& inputs = (*order_[reader])["inputs"].items;
        const auto found = std::ranges::find(inputs, sampler,
                                             [](const JsonValue& input) { return "iChannel" + input["channel"].text; });
        const JsonValue unset;
        const JsonValue& channel = found == inputs.end() ? unset : *found;
        const std::string& filter = channel["sampler"]["filter"].text;
        PassInput input{.sampler = sampler,
                        .filter = filter == "nearest" ? Filter::nearest : Filter::linear,
                        .wrap = channel["sampler"]["wrap"].text == "repeat" ? Wrap::repeat : Wrap::clamp,
                        .mips = filter == "mipmap"};
        for (std::size_t writer = 0; either(channel, "type", "ctype") == "buffer" && writer + 1 < order_.size();
             ++writer) {
            const std::vector<JsonValue>& outputs = (*order_[writer])["outputs"].items;
            if (outputs.empty() || outputs.front()["id"].text != channel["id"].text) continue;
            input.from = toy_.passes[writer].name;
            input.frames_back = writer >= reader ? 1 : 0;
            return input;
        }
        input.from = "@" + medium_for(channel, sampler, toy_.passes[reader].name).name;
        return input;
    }

    const Medium& medium_for(const JsonValue& channel, const std::string& sampler, std::string pass) {
        Medium medium{
            .name = sampler, .path = either(channel, "filepath", "src"), .kind = either(channel, "type", "ctype")};
        const bool is_picture = medium.kind == "texture" || medium.kind == "video" || medium.kind == "webcam";
        medium.is_upside_down = is_picture && channel["sampler"]["vflip"] && !channel["sampler"]["vflip"].is_true();
        medium.is_srgb = is_picture && channel["sampler"]["srgb"].is_true();
        const auto identity = [](const Medium& one) {
            return std::tie(one.kind, one.path, one.is_upside_down, one.is_srgb);
        };
        for (const Medium& known : toy_.media) {
            if (identity(known) == identity(medium)) return known;
        }
        std::erase(pass, ' ');
        if (std::ranges::count(toy_.media, sampler, &Medium::name) > 0) medium.name = concat(pass, ".", sampler);
        if (medium.kind == "texture") {
            const std::filesystem::path beside = sources_.locate(medium.path.substr(medium.path.rfind('/') + 1), file_);
            if (sources_.exists(beside)) medium.pixels = at_place(place_, [&] { return sources_.image(beside); });
        } else if (medium.kind == "keyboard") {
            medium.pixels = plain_rows(256, {{}, {}, {}});
            medium.note = concat(medium.name, " is a keyboard, on which no key is pressed");
        } else if (medium.kind.starts_with("music") || medium.kind == "mic") {
            medium.pixels = plain_rows(512, {{0.5F, 0, 0, 1}, {0, 0, 0, 1}});
            medium.note = concat(medium.name, " is sound, and gets silence");
        } else if (!is_picture) {
            medium.pixels = plain_rows(1, {{0, 0, 0, 0}});  // As on the site, where a channel is empty.
        }
        return toy_.media.emplace_back(std::move(medium));
    }

    // The first video or camera, or else a texture in iChannel0 that is not at hand.
    void choose_input() {
        auto input = std::ranges::find_if(
            toy_.media, [](const Medium& medium) { return medium.kind == "video" || medium.kind == "webcam"; });
        if (input == toy_.media.end()) {
            input = std::ranges::find_if(
                toy_.media, [](const Medium& medium) { return !medium.pixels && medium.name.ends_with('0'); });
            if (input == toy_.media.end()) return;
            input->note = concat("the input stands in for the texture '", input->path, "'; --texture ", input->name,
                                 "=FILE supplies another");
        }
        input->takes_input = true;
    }

    std::filesystem::path file_;
    Location place_;
    Sources& sources_;
    std::string common_;
    std::vector<const JsonValue*> order_;  // The buffers, then the image.
    Toy toy_;
};

// Adds what the medium needs to the chain, and returns the name to read it by.
std::string provide(const Medium& medium, const ChainInputs& inputs, const Location& place, Chain& chain) {
    std::string from = "@" + medium.name;
    if (!is_supplied(medium.name, inputs)) {
        if (!medium.pixels && !medium.takes_input)
            refuse_missing_image(place, concat("the ", medium.kind, " '", medium.path, "'"), medium.name);
        if (medium.pixels) chain.textures.emplace(from, medium.pixels);
        if (medium.takes_input) from = chain_input;
        if (!medium.note.empty()) chain.notes.push_back(medium.note);
    }
    if (!medium.is_upside_down && !medium.is_srgb) return from;
    const std::string texel =
        medium.is_upside_down ? "texture(sourceTex, vec2(uv.x, 1.0 - uv.y))" : "texture(sourceTex, uv)";
    const std::string light = concat("vec4(mix(", texel, " / 12.92, pow((", texel,
                                     " + 0.055) / 1.055, vec4(2.4)), step(0.04045, ", texel, ")).rgb, ", texel, ".a)");
    PassSpec& prepared = chain.passes.emplace_back(simple_pass(medium.name, medium.is_srgb ? light : texel));
    prepared.source = from;
    prepared.filter = Filter::nearest;
    if (medium.is_srgb) prepared.format = Format::rgba16f;
    return prepared.name;
}

Chain make_chain(const Toy& toy, const ChainInputs& inputs) {
    Chain chain{.notes = toy.notes};
    std::map<std::string, std::string> images;
    for (const Medium& medium : toy.media)
        images["@" + medium.name] = provide(medium, inputs, toy.passes.back().location, chain);
    for (const PassSpec& declared : toy.passes) {
        PassSpec& pass = chain.passes.emplace_back(declared);
        pass.source = chain_input;
        for (PassInput& input : pass.inputs) {
            if (images.contains(input.from)) input.from = images.at(input.from);
        }
    }
    chain.passes.back().format = shown_format(inputs);
    return chain;
}

}  // namespace
}  // namespace glsl

Recipe load_shadertoy_export(const std::filesystem::path& file, Sources& sources) {
    const JsonValue root = parse_json(sources.text(file), {file.string(), 1});
    Recipe recipe = foreign_recipe(file);
    recipe.make =
        [toy = glsl::ExportReader(file, sources).read(glsl::find_shader(root, {file.string()}), recipe.parameters)](
            const ChainInputs& inputs, const Values&) { return glsl::make_chain(toy, inputs); };
    return recipe;
}

}  // namespace frameloom
