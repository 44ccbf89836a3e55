#version 450
#include "depth.glsl"

layout(binding = 2) uniform sampler2D albedos;
layout(binding = 3) uniform sampler2D normals;
layout(binding = 4) uniform sampler2D occlusion;
layout(binding = 5) uniform sampler2DShadow shadow_map;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

const vec3 sunlight = vec3(4.2, 2.5, 1.3);
const float lamp_power = 3.0;
const float lamp_brightness = 40.0;

struct Surface {
    vec3 normal;
    vec3 to_eye;
    vec3 diffuse;
    vec3 specular;
    float roughness;
};

// An evening sky over dark ground, the more blurred the rougher the surface that mirrors it.
vec3 sky(vec3 direction, float blur) {
    float sunward = 0.5 + 0.5 * dot(direction, to_sun);
    vec3 horizon = mix(vec3(0.2, 0.17, 0.27), vec3(1.3, 0.55, 0.2), pow(sunward, 3.0));
    vec3 above = mix(horizon, vec3(0.03, 0.075, 0.2), 1.0 - exp(-max(direction.y, 0.0) * (5.0 - 3.0 * blur)));
    above += 0.5 * sunlight * pow(sunward, 120.0);
    return mix(above, vec3(0.11, 0.085, 0.08), smoothstep(0.0, 1.0, -direction.y / (0.1 + blur)));
}

// Lambert, and GGX with Schlick's Fresnel term and Kelemen's visibility.
vec3 reflected(Surface surface, vec3 to_light) {
    vec3 halfway = normalize(to_light + surface.to_eye);
    float facing = max(dot(to_light, halfway), 0.1);
    float alpha2 = pow(surface.roughness, 4.0);
    float aligned = dot(surface.normal, halfway);
    float spread = aligned * aligned * (alpha2 - 1.0) + 1.0;
    vec3 fresnel = mix(surface.specular, vec3(1), pow(max(1.0 - facing, 0.0), 5.0));
    vec3 highlight = fresnel * min(alpha2 / (4.0 * spread * spread * facing * facing), 60.0);
    return (surface.diffuse + highlight) / pi * max(dot(surface.normal, to_light), 0.0);
}

vec3 ambient(Surface surface) {
    float grazing = pow(1.0 - clamp(dot(surface.normal, surface.to_eye), 0.0, 1.0), 5.0);
    vec3 fresnel = mix(surface.specular, max(vec3(0.8 - surface.roughness), surface.specular), grazing);
    vec3 mirrored = sky(reflect(-surface.to_eye, surface.normal), surface.roughness);
    return surface.diffuse * sky(surface.normal, 1.0) + fresnel * mirrored;
}

float sun_visibility(vec3 position, vec3 normal) {
    const int samples = 6;
    vec3 at = (sun_camera * vec4(position + 0.035 * normal, 1)).xyz;
    if (any(greaterThan(abs(at), vec3(1)))) return 1.0;
    float lit = 0.0;
    for (int index = 0; index < samples; ++index) {
        vec2 offset = 0.0012 * disc_sample(index, samples, gl_FragCoord.xy);
        lit += textureLod(shadow_map, vec3(0.5 + 0.5 * at.xy + offset, at.z - 0.0004), 0.0);
    }
    return lit / samples;
}

vec3 shade(ivec2 texel, vec3 position, vec3 to_eye) {
    vec4 albedo = texelFetch(albedos, texel, 0);
    vec4 normal = texelFetch(normals, texel, 0);
    if (normal.w < 0.0) return lamp_brightness * albedo.rgb;
    float metal = normal.w;
    Surface surface =
        Surface(normalize(normal.xyz), to_eye, albedo.rgb * (1.0 - metal), mix(vec3(0.04), albedo.rgb, metal), albedo.a);

    vec3 light = ambient(surface);
    for (int lamp = 0; lamp < lamp_count; ++lamp) {
        vec3 to_lamp = instances[lamp].placement[3].xyz - position;
        light += reflected(surface, normalize(to_lamp)) * lamp_power * instances[lamp].color / dot(to_lamp, to_lamp);
    }
    light *= texelFetch(occlusion, texel, 0).r;
    return light + reflected(surface, to_sun) * sunlight * sun_visibility(position, surface.normal);
}

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    vec3 position = surface_at(texel);
    vec3 view = normalize(position - eye);
    color = vec4(sky(vec3(view.x, max(view.y, 0.0), view.z), 0.0), 1);
    if (texelFetch(depths, texel, 0).r == 1.0) return;

    float clearness = exp(-pow(distance(position, eye) / 55.0, 2.0));
    color.rgb = mix(color.rgb, shade(texel, position, -view), clearness);
}
