#include "shader/spirv/interface.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "shader/spirv/analysis.hpp"
#include "shader/spirv/blocks.hpp"

namespace frameloom::shader {
namespace {

constexpr std::pair<Format, spv::ImageFormat> image_formats[] = {
    {Format::r8, spv::ImageFormatR8},
    {Format::rg8, spv::ImageFormatRg8},
    {Format::rgba8, spv::ImageFormatRgba8},
    {Format::rgb10a2, spv::ImageFormatRgb10A2},
    {Format::r11g11b10f, spv::ImageFormatR11fG11fB10f},
    {Format::r16, spv::ImageFormatR16},
    {Format::rg16, spv::ImageFormatRg16},
    {Format::rgba16, spv::ImageFormatRgba16},
    {Format::r16f, spv::ImageFormatR16f},
    {Format::rg16f, spv::ImageFormatRg16f},
    {Format::rgba16f, spv::ImageFormatRgba16f},
    {Format::r32f, spv::ImageFormatR32f},
    {Format::rg32f, spv::ImageFormatRg32f},
    {Format::rgba32f, spv::ImageFormatRgba32f},
};

std::optional<Format> format_declared_as(Word declared) {
    for (const auto& [format, name] : image_formats) {
        if (name == declared) return format;
    }
    return std::nullopt;
}

class InterfaceReader {
public:
    InterfaceReader(const Index& index, Inputs inputs, Shader& shader)
        : index_(index), inputs_(inputs), shader_(shader) {}

    void read(const Instruction& variable) {
        const Instruction& type = index_.pointee(variable);
        const Resource resource = describe(variable, type);
        if (read_resource(variable, type, resource) || !resource.used) return;
        if (variable[0] == spv::StorageClassInput || variable[0] == spv::StorageClassOutput) {
            read_varying(variable, type, resource.name);
        } else if (variable[0] != spv::StorageClassPrivate && variable[0] != spv::StorageClassWorkgroup) {
            refuse(concat("a pass cannot bind '", resource.name,
                          "'; it offers single sampler2Ds, sampler3Ds and samplerCubes, uniform blocks and push "
                          "constants, and outside a vertex stage buffers, image2Ds and image3Ds; images hold floats"));
        }
    }

    Interface found;

private:
    [[nodiscard]] Resource describe(const Instruction& variable, const Instruction& type) const {
        const std::string name = index_.name(variable.result);
        return {.name = name.empty() ? index_.name(type.result) : name,
                .declared_set = index_.decoration(variable.result, spv::DecorationDescriptorSet).value_or(0),
                .declared_binding = index_.decoration(variable.result, spv::DecorationBinding).value_or(0),
                .used = !index_.uses(variable.result).empty()};
    }

    Resource bind(const Instruction& variable, Resource resource) {
        if (resource.used) {
            resource.binding = static_cast<Word>(found.bindings.size());
            found.bindings.emplace(variable.result, resource.binding);
        }
        return resource;
    }

    Accesses note_accesses(const Instruction& variable, const Resource& resource) {
        const Accesses accesses = find_accesses(index_, variable.result);
        if (resource.used && !accesses.written) found.unwritten.push_back(variable.result);
        return accesses;
    }

    // False if the variable is nothing that a pass can bind.
    bool read_resource(const Instruction& variable, const Instruction& type, const Resource& resource) {
        const Word storage = variable[0];
        const bool is_block = index_.decoration(type.result, spv::DecorationBlock).has_value();
        if (storage == spv::StorageClassUniformConstant) {
            return type.op == spv::OpTypeSampledImage ? read_sampler(variable, index_[type[0]], resource)
                                                      : read_image(variable, type, resource);
        }
        if ((storage == spv::StorageClassStorageBuffer && is_block) ||
            (storage == spv::StorageClassUniform && index_.decoration(type.result, spv::DecorationBufferBlock))) {
            return read_buffer(variable, type, resource);
        }
        if (storage == spv::StorageClassUniform && is_block) {
            reflect_members(index_, variable, shader_.uniform_blocks.emplace_back(Block{bind(variable, resource)}));
            return true;
        }
        if (storage != spv::StorageClassPushConstant || !is_block) return false;
        if (!shader_.push_constants || !shader_.push_constants->used) {
            reflect_members(index_, variable, shader_.push_constants.emplace(Block{resource}));
        } else if (resource.used) {
            refuse("it has two blocks of push constants; merge them");
        }
        return true;
    }

    bool read_sampler(const Instruction& variable, const Instruction& image, const Resource& resource) {
        const std::optional<Dimension> dimension = dimension_of(image);
        // A pass must have an input for every listed sampler, and shared headers declare cubes that it never reads.
        if (!dimension || (!resource.used && dimension != Dimension::flat)) return false;
        shader_.samplers.push_back({bind(variable, resource), *dimension});
        return true;
    }

    bool read_image(const Instruction& variable, const Instruction& image, const Resource& resource) {
        const std::optional<Dimension> dimension = dimension_of(image);
        if (!dimension || dimension == Dimension::cube || image[5] != 2 || shader_.kind == ShaderKind::vertex)
            return false;
        const auto [read, written] = note_accesses(variable, resource);
        shader_.storage_images.push_back(
            {bind(variable, resource), *dimension, format_declared_as(image[6]), read, written});
        return true;
    }

    bool read_buffer(const Instruction& variable, const Instruction& type, const Resource& resource) {
        if (shader_.kind == ShaderKind::vertex) return false;
        const auto [read, written] = note_accesses(variable, resource);
        StorageBuffer buffer{{bind(variable, resource)}, read, written};
        buffer.name = index_.name(type.result);
        if (buffer.used) reflect_buffer(index_, variable, buffer);
        shader_.storage_buffers.push_back(std::move(buffer));
        return true;
    }

    // The operands are the texel's type, dimension, depth, arrayed and multisampled.
    [[nodiscard]] std::optional<Dimension> dimension_of(const Instruction& image) const {
        if (image.op != spv::OpTypeImage || index_.float_components(index_[image[0]]) != 1 || image[2] == 1 ||
            image[3] != 0 || image[4] != 0) {
            return std::nullopt;
        }
        if (image[1] == spv::Dim2D) return Dimension::flat;
        if (image[1] == spv::Dim3D) return Dimension::volume;
        return image[1] == spv::DimCube ? std::optional(Dimension::cube) : std::nullopt;
    }

    void read_varying(const Instruction& variable, const Instruction& type, const std::string& name) {
        if (shader_.kind == ShaderKind::compute || index_.decoration(variable.result, spv::DecorationBuiltIn)) return;
        const auto is_zero = [&](spv::Decoration kind) {
            return index_.decoration(variable.result, kind).value_or(0) == 0;
        };
        const bool is_whole = is_zero(spv::DecorationComponent) && is_zero(spv::DecorationIndex);
        const Word location =
            is_whole ? index_.decoration(variable.result, spv::DecorationLocation).value_or(~0U) : ~0U;
        const Word components = index_.float_components(type);
        const bool is_input = variable[0] == spv::StorageClassInput;
        if (shader_.kind == ShaderKind::vertex) {
            if (!is_input || (location <= 1 && components >= 1 && components <= 4)) return;
            refuse(concat("nothing feeds its input '", name,
                          "'; a vertex stage gets floats: the quad's position at location 0 and its UV at location 1"));
        }
        if (is_input) {
            if (inputs_ == Inputs::varyings || (location == 0 && components == 2)) return;
            refuse(concat("nothing feeds its input '", name,
                          "'; a pass gives only the UV, as 'layout(location = 0) in vec2'"));
        }
        if (location != 0 || components == 0 || components > 4 || found.output != 0) {
            refuse(concat("nothing takes its output '", name,
                          "'; a pass has one target, 'layout(location = 0) out vec4'"));
        }
        found.output = variable.result;
        found.output_components = components;
    }

    const Index& index_;
    Inputs inputs_;
    Shader& shader_;
};

}  // namespace

Interface read_interface(const Module& module, const Index& index, Inputs inputs, Shader& shader) {
    InterfaceReader reader(index, inputs, shader);
    for (const Instruction& global : module.globals) {
        if (global.op == spv::OpVariable) reader.read(global);
    }
    return std::move(reader.found);
}

spv::ImageFormat image_format_of(Format format) {
    for (const auto& [candidate, name] : image_formats) {
        if (candidate == format) return name;
    }
    return spv::ImageFormatUnknown;
}

}  // namespace frameloom::shader
