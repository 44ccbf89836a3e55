#include "loaders/mpv/storage.hpp"

#include <fmt/format.h>

#include "core/text.hpp"

namespace frameloom::mpv {
namespace {

// A line, or a volume of one slice, lies in a 2D image. Its name is a constant for which the functions are overloaded.
constexpr std::string_view flat_overloads = R"(struct {name}_type {{ int unused; }};
vec4 imageLoad({name}_type image, {index} at) {{ return imageLoad({name}_image, {flat}); }}
void imageStore({name}_type image, {index} at, vec4 texel) {{ imageStore({name}_image, {flat}, texel); }}
{index} imageSize({name}_type image) {{ return {index}(ivec3(imageSize({name}_image), 1)); }}
#define {name} {name}_type(0)
)";

}  // namespace

StorageDeclaration declare_storage(const Table& table) {
    const std::string variable = concat(table.name, "_image");
    const bool is_deep = table.storage->form == ResourceForm::volume;
    std::string glsl = concat("coherent uniform ", is_deep ? "image3D " : "image2D ", variable, ";\n");
    if (is_deep || table.size.size() == 2) {
        glsl += concat("#define ", table.name, " ", variable, "\n");
    } else {
        const bool is_line = table.size.size() == 1;
        glsl += fmt::format(flat_overloads, fmt::arg("name", table.name), fmt::arg("index", is_line ? "int" : "ivec3"),
                            fmt::arg("flat", is_line ? "ivec2(at, 0)" : "at.xy"));
    }
    return {variable, std::string(to_string(table.storage->format)), glsl};
}

// A chain's uniform blocks hold values, so a uniform buffer becomes storage that is laid out as one and only read.
StorageDeclaration declare_storage(const Buffer& buffer) {
    const std::string block = concat(buffer.name, "_block");
    const bool is_storage = buffer.resource.persistent;
    return {block, is_storage ? "std430" : "std140",
            concat(is_storage ? "coherent" : "readonly", " buffer ", block, " { ", buffer.members, "};\n")};
}

}  // namespace frameloom::mpv
