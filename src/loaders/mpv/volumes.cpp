#include "loaders/mpv/volumes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"

namespace frameloom::mpv {
namespace {

constexpr std::string_view volume_type = R"(
struct flVolume { int index; ivec3 size; bool linear; bool repeat; bool mirror; };
struct flLine { flVolume volume; };
#define sampler3D flVolume
#define sampler1D flLine
)";

constexpr std::string_view volume_overloads = R"(
vec4 flWrapped(flVolume v, vec3 at) {
    vec3 size = vec3(v.size);
    if (v.repeat) at = mod(at + 0.5, size);
    if (v.mirror) at = size - abs(mod(at + 0.5, 2.0 * size) - size);
    return flFetch(v, clamp(ivec3(at), ivec3(0), v.size - 1));
}
vec4 flFiltered(flVolume v, vec3 position) {
    vec3 at = position * vec3(v.size);
    if (!v.linear) return flWrapped(v, floor(at));
    vec3 first = floor(at - 0.5);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 8; ++i) {
        vec3 corner = first + vec3(i & 1, i >> 1 & 1, i >> 2);
        vec3 weight = 1.0 - abs(at - 0.5 - corner);
        sum += weight.x * weight.y * weight.z * flWrapped(v, corner);
    }
    return sum;
}
vec4 texture(flVolume v, vec3 position) { return flFiltered(v, position); }
vec4 texture(flLine l, float position) { return flFiltered(l.volume, vec3(position, 0.5, 0.5)); }
vec4 textureLod(flVolume v, vec3 position, float lod) { return texture(v, position); }
vec4 textureLod(flLine l, float position, float lod) { return texture(l, position); }
vec4 textureLod(sampler2D s, vec2 position, int lod) { return textureLod(s, position, float(lod)); }
vec4 texelFetch(flVolume v, ivec3 at, int lod) { return flFetch(v, at); }
vec4 texelFetch(flLine l, int at, int lod) { return flFetch(l.volume, ivec3(at, 0, 0)); }
ivec3 textureSize(flVolume v, int lod) { return v.size; }
int textureSize(flLine l, int lod) { return l.volume.size.x; }
)";

}  // namespace

std::string volume_functions(std::span<const std::string> samplers) {
    if (samplers.empty()) return {};
    std::string fetch =
        "vec4 flFetch(flVolume v, ivec3 at) {\n    ivec2 flat_at = ivec2(at.x, at.y + at.z * v.size.y);\n";
    for (std::size_t index = 0; index < samplers.size(); ++index) {
        fetch += concat("    if (v.index == ", index, ") return texelFetch(", samplers[index], ", flat_at, 0);\n");
    }
    return concat(volume_type, fetch, "    return vec4(0.0);\n}", volume_overloads);
}

std::string volume_constant(const Table& table, std::size_t index) {
    std::vector<std::uint32_t> size = table.size;
    size.resize(3, 1);
    const std::string volume =
        fmt::format("flVolume({}, ivec3({}), {}, {}, {})", index, fmt::join(size, ", "), table.filter == Filter::linear,
                    table.wrap == Wrap::repeat, table.wrap == Wrap::mirror);
    return table.size.size() == 1 ? concat("flLine(", volume, ")") : volume;
}

}  // namespace frameloom::mpv
