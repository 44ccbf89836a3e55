#pragma once

#include <cmath>
#include <random>
#include <string>
#include <vector>

#include "frameloom/chain/spec.hpp"

#include "core/text.hpp"

// Convolutional networks with random weights, written out as people do.
namespace frameloom::test {

enum class Activation { none, relu, leaky, prelu, clamp };

enum class Spelling {
    matrices,  // A fragment pass for each four channels, with a mat4 for each texel offset.
    loops,     // Likewise, with a table of weights, dot products and fetches that it clamps itself.
    uv,        // Likewise, with offsets from a uniform size, and choices for maxima.
    tiles,     // One compute pass, with a shared tile, a test for the edge, and a pixel's channels side by side.
    halves,    // Likewise, in half floats, with gathers and with the channels one below the other.
};

struct NetworkLayer {
    int planes = 1;  // Of four channels each.
    int radius = 1;
    Activation after = Activation::relu;
    bool splits = false;    // It weighs max(x, 0) and max(-x, 0) of each input apart.
    bool residual = false;  // It adds its input, which has as many planes, to the result.
    Wrap wrap = Wrap::clamp;
    Format format = Format::rgba16f;
};

class Network {
public:
    explicit Network(std::initializer_list<NetworkLayer> chosen, unsigned seed = 1) : layers(chosen) {
        std::mt19937 random(seed);
        for (std::size_t layer = 0; layer < layers.size(); ++layer) {
            const int count = 4 * features(layer) * side(layer) * side(layer);
            std::vector<float>& weights = weights_.emplace_back(4 * layers[layer].planes * (count + 1));
            // In 64ths, which both decimals and halves hold exactly.
            const auto most = static_cast<int>(96 / std::sqrt(count));
            for (float& weight : weights)
                weight = static_cast<float>(static_cast<int>(random() % (2 * most + 1)) - most) / 64;
        }
    }

    [[nodiscard]] int inputs(std::size_t layer) const { return layer == 0 ? 1 : layers[layer - 1].planes; }
    [[nodiscard]] int features(std::size_t layer) const { return inputs(layer) * (layers[layer].splits ? 2 : 1); }
    [[nodiscard]] int side(std::size_t layer) const { return 2 * layers[layer].radius + 1; }
    [[nodiscard]] float bias(std::size_t layer, int output) const { return weights_[layer][output]; }
    [[nodiscard]] static float slope(int channel) { return 0.125F * static_cast<float>(channel % 4) - 0.125F; }

    // `tap` counts the window's texels row by row. Split inputs have all their positive parts first.
    [[nodiscard]] float weight(std::size_t layer, int output, int channel, int tap) const {
        return weights_[layer][(1 + tap * 4 * features(layer) + channel) * 4 * layers[layer].planes + output];
    }

    // The passes of layer l are named "l_p" for plane p, or "l" if one has all.
    [[nodiscard]] std::vector<PassSpec> passes(Spelling spelling, Extent extent) const {
        std::vector<PassSpec> made;
        for (std::size_t layer = 0; layer < layers.size(); ++layer) {
            if (spelling >= Spelling::tiles) {
                made.push_back(compute_pass(layer, spelling == Spelling::halves, extent));
                continue;
            }
            for (int plane = 0; plane < layers[layer].planes; ++plane)
                made.push_back(fragment_pass(layer, plane, spelling));
        }
        return made;
    }

    std::vector<NetworkLayer> layers;

private:
    static std::string four(const auto& number_at) {
        std::string text = "vec4(";
        for (int index = 0; index < 4; ++index) text += concat(index > 0 ? ", " : "", std::to_string(number_at(index)));
        return text + ")";
    }

    [[nodiscard]] std::string matrix(std::size_t layer, int plane, int feature, int tap) const {
        std::string text = "mat4(";
        for (int column = 0; column < 4; ++column) {
            text += concat(column > 0 ? ", " : "",
                           four([&](int row) { return weight(layer, 4 * plane + row, 4 * feature + column, tap); }));
        }
        return text + ")";
    }

    [[nodiscard]] std::string biases(std::size_t layer, int plane) const {
        return four([&](int channel) { return bias(layer, 4 * plane + channel); });
    }

    // `read` gives an input plane at an offset.
    [[nodiscard]] std::string weighted_sum(std::size_t layer, int plane, const std::string& type,
                                           const auto& read) const {
        std::string text = concat(type, "vec4 sum = ", type, "vec4(", biases(layer, plane), ");\n");
        for (int feature = 0; feature < features(layer); ++feature) {
            for (int tap = 0; tap < side(layer) * side(layer); ++tap) {
                const int radius = layers[layer].radius;
                std::string value = read(feature % inputs(layer), concat("ivec2(", tap % side(layer) - radius, ", ",
                                                                         tap / side(layer) - radius, ")"));
                if (layers[layer].splits)
                    value = concat("max(", feature < inputs(layer) ? "" : "-", value, ", ", type, "vec4(0))");
                text += concat("sum += ", type, "mat4(", matrix(layer, plane, feature, tap), ") * ", value, ";\n");
            }
        }
        return text;
    }

    [[nodiscard]] std::string looped_sum(std::size_t layer, int plane) const {
        std::string text = concat("vec4 sum = ", biases(layer, plane), ";\n");
        for (int feature = 0; feature < features(layer); ++feature) {
            text += "{ const mat4 table[] = {";
            for (int tap = 0; tap < side(layer) * side(layer); ++tap) text += matrix(layer, plane, feature, tap) + ",";
            text += concat(
                "};\nfor (int tap = 0; tap < table.length(); tap++) { vec4 x = clamped(input", feature % inputs(layer),
                ", ivec2(tap % ", side(layer), ", tap / ", side(layer), ") - ", layers[layer].radius, ");",
                layers[layer].splits ? concat("x = 0.5 * (abs(x) ", feature < inputs(layer) ? "+" : "-", " x);") : "",
                "for (int c = 0; c < 4; ++c) sum[c] += dot(transpose(table[tap])[c], x); } }\n");
        }
        return text;
    }

    [[nodiscard]] std::string activated(std::size_t layer, bool by_choice) const {
        const std::string slopes = four(slope);
        switch (layers[layer].after) {
            case Activation::relu:
                return by_choice ? "x * step(0.0, x)" : "max(x, 0.0)";
            case Activation::leaky:
                return by_choice ? "mix(x, x / 8, lessThan(x, vec4(0)))" : "max(x, 0.125 * x)";
            case Activation::prelu:
                return by_choice ? concat("mix(", slopes, " * x, x, step(0.0, x))")
                                 : concat("max(x, 0.0) + ", slopes, " * min(x, 0.0)");
            case Activation::clamp:
                return "clamp(x, 0.0, 0.5)";
            default:
                return "x";
        }
    }

    [[nodiscard]] PassSpec fragment_pass(std::size_t layer, int plane, Spelling spelling) const {
        PassSpec pass{.name = concat("l", layer, "_", plane), .format = layers[layer].format};
        std::string glsl = R"(layout(location = 0) in vec2 uv; layout(location = 0) out vec4 color;
            layout(push_constant) uniform Sizes { vec2 flTargetSize; };
            vec4 clamped(sampler2D image, ivec2 offset) {
                return texelFetch(image, clamp(ivec2(gl_FragCoord.xy) + offset, ivec2(0), textureSize(image, 0) - 1), 0);
            })";
        for (int input = 0; input < inputs(layer); ++input) {
            glsl += concat("layout(binding = ", input + 1, ") uniform sampler2D input", input, ";\n");
            pass.inputs.push_back({.sampler = concat("input", input),
                                   .from = layer == 0 ? "@input" : concat("l", layer - 1, "_", input),
                                   .wrap = layers[layer].wrap});
        }
        const auto read = [spelling](int input, const std::string& offset) {
            if (spelling == Spelling::uv)
                return concat("texture(input", input, ", uv + vec2(", offset, ") / flTargetSize)");
            return concat("textureOffset(input", input, ", uv, ", offset, ")");
        };
        glsl += concat("void main() {",
                       spelling == Spelling::loops ? looped_sum(layer, plane) : weighted_sum(layer, plane, "", read),
                       "vec4 x = sum; color = ", activated(layer, spelling == Spelling::uv),
                       layers[layer].residual ? " + " + read(plane, "ivec2(0)") : "", "; }");
        pass.source = "@input";
        pass.program = FragmentProgram{{.glsl = glsl}};
        return pass;
    }

    [[nodiscard]] PassSpec compute_pass(std::size_t layer, bool in_halves, Extent extent) const {
        const NetworkLayer& own = layers[layer];
        const std::string type = in_halves ? "f16" : "";
        const auto gathered = [](int channel) {
            return concat("textureGather(sourceTex, (texel + 1.0) / textureSize(sourceTex, 0), ", channel, ").w");
        };
        std::string glsl = concat(
            in_halves ? "#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require\n" : "",
            "layout(local_size_x = 4, local_size_y = 2) in; layout(binding = 0) uniform sampler2D sourceTex;",
            "layout(binding = 1, ", to_string(own.format), ") writeonly uniform image2D target;",
            "const int inputs = ", inputs(layer), ", planes = ", own.planes, ", radius = ", own.radius,
            "; const ivec2 axis = ivec2(", in_halves ? "0, 1" : "1, 0", ");", "shared ", type,
            R"(vec4 tile[inputs][2 + 2 * radius][4 + 2 * radius];
            void main() {
                const ivec2 size = imageSize(target) / (1 + axis * (planes - 1)), local = ivec2(gl_LocalInvocationID) + radius;
                for (uint i = gl_LocalInvocationIndex; i < tile[0].length() * tile[0][0].length(); i += 8) {
                    const ivec2 at = ivec2(i % tile[0][0].length(), i / tile[0][0].length());
                    ivec2 pixel = ivec2(gl_WorkGroupID.xy * gl_WorkGroupSize.xy) + at - radius;)",
            own.wrap == Wrap::clamp ? "pixel = clamp(pixel, ivec2(0), size - 1);" : "",
            "for (int p = 0; p < inputs; ++p) { const ivec2 texel = pixel * (1 + axis * (inputs - 1)) + axis * p;",
            "tile[p][at.y][at.x] = ",
            in_halves ? concat("f16vec4(", gathered(0), ",", gathered(1), ",", gathered(2), ",", gathered(3), ")")
                      : "texelFetch(sourceTex, texel, 0)",
            "; } }\nbarrier(); if (any(greaterThanEqual(gl_GlobalInvocationID.xy, uvec2(size)))) return;");
        const auto read = [](int input, const std::string& offset) {
            return concat("tile[", input, "][local.y + ", offset, ".y][local.x + ", offset, ".x]");
        };
        for (int plane = 0; plane < own.planes; ++plane) {
            glsl +=
                concat("{", weighted_sum(layer, plane, type, read), "vec4 x = sum;",
                       "imageStore(target, ivec2(gl_GlobalInvocationID) * (1 + axis * (planes - 1)) + axis * ", plane,
                       ", ", activated(layer, false), own.residual ? " + " + read(plane, "ivec2(0)") : "", "); }");
        }
        const auto packed = [&](Extent pixels) {
            return in_halves ? Extent{pixels.width, pixels.height * own.planes}
                             : Extent{pixels.width * own.planes, pixels.height};
        };
        PassSpec pass{.name = concat("l", layer), .program = ComputeProgram{{.glsl = glsl + "}"}, packed({4, 2})}};
        pass.size = Size::absolute(packed(extent));
        pass.format = own.format;
        pass.wrap = own.wrap;
        return pass;
    }

    std::vector<std::vector<float>> weights_;
};

}  // namespace frameloom::test
