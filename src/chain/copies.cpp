#include "chain/copies.hpp"

#include <algorithm>
#include <map>

namespace frameloom {
namespace {

const Shape* supplied_shape(const ChainInputs& inputs, std::string_view name) {
    if (name == chain_input) return &inputs.input;
    const auto external = inputs.externals.find(name);
    return external != inputs.externals.end() && external->second ? &*external->second : nullptr;
}

std::string name_for_copy(const Chain& chain, const std::string& image) {
    std::string name = image.substr(1) + "_copy";
    while (std::ranges::count(chain.passes, name, &PassSpec::name) > 0) name += '_';
    return name;
}

}  // namespace

PassSpec copy_pass(std::string name, std::string source) {
    constexpr auto glsl = R"(
        layout(binding = 0) uniform sampler2D sourceTex;
        layout(location = 0) out vec4 color;
        void main() { color = texelFetch(sourceTex, ivec2(gl_FragCoord.xy), 0); })";
    return {.name = std::move(name), .program = FragmentProgram{{.glsl = glsl}}, .source = std::move(source)};
}

bool is_replaced(std::string_view texture, const ChainInputs& inputs) {
    return texture != chain_input && supplied_shape(inputs, texture) != nullptr;
}

bool is_replaced(const ResourceSpec& resource, const ChainInputs& inputs) {
    return resource.form == ResourceForm::image && resource.data && !resource.persistent &&
           is_replaced(resource.name, inputs);
}

void drop_replaced_textures(Chain& chain, const ChainInputs& inputs) {
    std::erase_if(chain.textures, [&](const auto& texture) { return is_replaced(texture.first, inputs); });
    std::erase_if(chain.resources, [&](const ResourceSpec& resource) { return is_replaced(resource, inputs); });
}

void copy_supplied_images(Chain& chain, const ChainInputs& inputs, const Encoding& input_encoding) {
    std::map<std::string, std::string> copies;
    const auto redirect = [&](std::string& from, std::uint32_t frames_back, bool wants_mips) {
        if (frames_back == 0 && !wants_mips) return;
        const Shape* shape = supplied_shape(inputs, from);
        if (shape == nullptr || (frames_back == 0 && shape->mips == full_mip_count(shape->extent))) return;
        const auto [copy, is_new] = copies.try_emplace(from);
        if (is_new) copy->second = name_for_copy(chain, from);
        from = copy->second;
    };

    PassSpec& first = chain.passes.front();
    const bool has_default_source = first.source.empty() && !first.source_previous_frame;
    if (has_default_source) first.source = chain_input;
    for (PassSpec& pass : chain.passes) {
        redirect(pass.source, pass.source_frames_back, pass.source_mips);
        for (PassInput& input : pass.inputs) redirect(input.from, input.frames_back, input.mips);
    }
    if (has_default_source && copies.empty()) first.source.clear();

    for (const auto& [image, name] : copies) {
        PassSpec copy = copy_pass(name, image);
        copy.encoding = image == chain_input ? input_encoding : Encoding{.kind = OutputKind::data};
        // A foreign pass is offered images that it may not read.
        copy.foreign = std::ranges::any_of(chain.passes, &PassSpec::foreign);
        copy.owner = name;  // Keeps the recipe's parameters away from it.
        chain.passes.insert(chain.passes.begin(), std::move(copy));
    }
}

}  // namespace frameloom
