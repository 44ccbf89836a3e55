#include <algorithm>
#include <map>

#include "frameloom/loaders/load.hpp"

#include "core/text.hpp"
#include "support/chains.hpp"
#include "support/refusal.hpp"

namespace frameloom::test {
namespace {

Recipe load_from(const std::map<std::string, std::string>& files, const std::string& chain) {
    return load_chains(std::array{chain},
                       {.read_file = [files](const std::filesystem::path& file) { return files.at(file.string()); }});
}

Recipe lut(const std::string& text) {
    return load_from({{"look.CUBE", text}}, "look.CUBE");
}

Texel looked_up(const Recipe& recipe, const Texel& color) {
    return Picture(Rig(recipe).run(encode_texels(std::vector<Texel>{color}, {1, 1}, Format::rgba32f))).texels[0];
}

double distance(const Texel& a, const Texel& b) {
    return max_difference(encode_texels(std::vector<Texel>{a}, {1, 1}, Format::rgba32f),
                          encode_texels(std::vector<Texel>{b}, {1, 1}, Format::rgba32f));
}

// Its corners hold r * g * b, the largest of the three, and blue. Tetrahedra make the first the least of the three
// inside, and keep the second, where trilinear mixing would do neither.
const std::string corners = "0 0 0\n0 1 0\n0 1 0\n0 1 0\n0 1 1\n0 1 1\n0 1 1\n1 1 1\n";

using Luts = GpuTest;

TEST_F(Luts, ACubeIsMixedByTetrahedraInEveryOrderOfTheChannels) {
    Picture colors = noise({16, 16});
    colors.texels[0] = {0.5, 0.5, 0.5, 0.25};
    colors.texels[1] = {0.25, 0.75, 0.75, 1};
    const Picture expected(colors.extent, [&](int x, int y) {
        const auto [r, g, b, a] = colors.at(x, y);
        return Texel{std::min({r, g, b}), std::max({r, g, b}), b, a};
    });
    EXPECT_LT(max_difference(Rig(lut("LUT_3D_SIZE 2\n" + corners)).run(colors.encoded(Format::rgba32f)), expected),
              1e-6);
}

TEST_F(Luts, AFileAsEditorsWriteItGivesTheSameColours) {
    const std::string saved =
        "\xEF\xBB\xBF# Made in a studio\r\nTITLE \"Warm #2\"\r\n\r\n#LUT size\r\nLUT_3D_SIZE\t2\r\nDOMAIN_MIN 0.0 0.0 "
        "0.0\r\n"
        "DOMAIN_MAX 1.0 1.0 1.0\r\n\r\n -0.000000 0 0\r\n0 +1. 0 # red\r\n0 1E0 0\r\n0\t1\t0\r\n0 1 1\r\n0 1 1\r\n0 1 "
        "1\r\n1 1 1";
    EXPECT_LT(distance(looked_up(lut(saved), {0.2, 0.6, 0.4, 1}), {0.2, 0.6, 0.4, 1}), 1e-6);
}

TEST_F(Luts, DomainsRangesAndCurvesComeBeforeTheCube) {
    const std::string squares = "0 0 0\n0.25 0.25 0.25\n1 1 1\n";
    const std::pair<std::string, Texel> cases[] = {
        {"LUT_1D_SIZE 3\n" + squares, {0.125, 0.625, 1, 1}},
        {"LUT_1D_SIZE 3\nDOMAIN_MIN -1 0 0\nDOMAIN_MAX 1 3 4\n" + squares, {0.4375, 0.125, 0.25, 1}},
        {"LUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 4\n" + corners, {0.0625, 0.5, 0.5, 1}},
        {"LUT_1D_SIZE 3\nLUT_1D_INPUT_RANGE 0 4\nLUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 0.5\n" + squares + corners,
         {0.0625, 0.5, 0.5, 1}},
        {"LUT_IN_VIDEO_RANGE\nLUT_1D_SIZE 2\n0 0 0\n1023 1023 1023\n", {283, 721, 1023, 1}},
    };
    for (const auto& [text, expected] : cases)
        EXPECT_LT(distance(looked_up(lut(text), {0.25, 0.75, 2, 1}), expected), 1e-4) << text;
}

TEST_F(Luts, CurvesLongerThanAnImageIsWideAreWhole) {
    std::string text = "LUT_1D_SIZE 10001\n";
    for (int index = 0; index <= 10000; ++index) text += concat(index, " ", 2 * index, " 7\n");
    EXPECT_LT(distance(looked_up(lut(text), {0.40955, 0.9, 1, 1}), {4095.5, 18000, 7, 1}), 0.01);
}

TEST_F(Luts, ServeAsTextures) {
    const std::string chain = R"(
        color = "stored"
        textures = { grade = "grade.cube", curve = "curve.cube" }
        [[pass]]
        name = "show"
        inputs = [{ sampler = "grade", from = "@grade" }, { sampler = "curve", from = "@curve" }]
        glsl = '''
        layout(binding = 1) uniform sampler3D grade;
        layout(binding = 2) uniform sampler2D curve;
        layout(location = 0) out vec4 color;
        void main() { color = vec4(texelFetch(grade, ivec3(0, 0, 1), 0).rgb, texelFetch(curve, ivec2(1, 0), 0).g); }''')";
    std::map<std::string, std::string> files{{"a.toml", chain},
                                             {"grade.cube", "LUT_3D_SIZE 2\n" + corners},
                                             {"curve.cube", "LUT_1D_SIZE 2\n1 2 3\n4 5 6\n"}};
    EXPECT_EQ(looked_up(load_from(files, "a.toml"), {}), (Texel{0, 1, 1, 5}));
    files["grade.cube"].insert(0, "DOMAIN_MAX 2 2 2\n");
    EXPECT_TRUE(
        is_refused([&] { load_from(files, "a.toml"); }, ErrorCode::invalid_chain, {"a.toml:3", "range of its own"}));
}

TEST(Lut, ThatIsShortOrMalformedIsRefusedWithItsLine) {
    const std::string head = "# look\nLUT_1D_SIZE 2\n";
    const std::tuple<std::string, int, std::string> misfits[] = {
        {head + "0 0 0\n", 3, "1 of its 2"},
        {head + "0 0 0\n1 1 1\n1 1 1\n", 5, "more than the 2"},
        {head + "0 0 0\n1 1\n", 4, "3 numbers"},
        {head + "0 0 0 0\n", 3, "more than 3"},
        {head + "0,5 0 0\n", 3, "points"},
        {head + "nan 0 0\n", 3, "'nan'"},
        {head + "1e39 0 0\n", 3, "'1e39'"},
        {head + "0 0 0\nTITLE x\n", 4, "before the table"},
        {head + "LUT_1D_SIZE 2\n", 3, "twice"},
        {head + "DOMAIN_MAX 1 0 1\n0 0 0\n", 4, "domain"},
        {"LUT_3D_SIZ 2\n", 1, "mean 'LUT_3D_SIZE'"},
        {"LUT_3D_SIZE 1\n", 1, "from 2"},
        {"\n0 0 0\n", 2, "LUT_3D_SIZE"},
        {"", 1, "no LUT"},
    };
    for (const auto& [text, line, words] : misfits) {
        EXPECT_TRUE(is_refused([&text = text] { lut(text); }, ErrorCode::invalid_chain,
                               {concat("look.CUBE:", line, ":"), words}));
    }
    EXPECT_TRUE(is_refused([] { lut("LUT_3D_SIZE 257\n"); }, ErrorCode::limit_exceeded, {"look.CUBE:1", "256"}));
}

}  // namespace
}  // namespace frameloom::test
