#include <OpenEXR/ImfChannelList.h>
#include <OpenEXR/ImfFrameBuffer.h>
#include <OpenEXR/ImfHeader.h>
#include <OpenEXR/ImfMultiPartOutputFile.h>
#include <OpenEXR/ImfOutputPart.h>
#include <OpenEXR/ImfPartType.h>
#include <OpenEXR/ImfStdIO.h>
#include <OpenEXR/ImfStringAttribute.h>

#include "stills/samples.hpp"

namespace frameloom::test {
namespace {

// A part's name and its channels, which hold 1, 2, 3 and so on through the whole file, in one pixel at the origin.
using ExrPart = std::pair<std::string, std::vector<std::string>>;

std::string exr_file(const std::vector<ExrPart>& parts, const Imath::Box2i& shown = {{0, 0}, {0, 0}}) {
    std::vector<Imf::Header> headers;
    for (const auto& [name, channels] : parts) {
        Imf::Header& header = headers.emplace_back(shown, Imath::Box2i({0, 0}, {0, 0}));
        header.setName(name);
        header.setType(Imf::SCANLINEIMAGE);
        header.insert("owner", Imf::StringAttribute("Some Owner"));
        for (const std::string& channel : channels) header.channels().insert(channel, Imf::Channel(Imf::FLOAT));
    }
    Imf::StdOSStream stream;
    {
        Imf::MultiPartOutputFile file(stream, headers.data(), static_cast<int>(headers.size()));
        std::array<float, 16> values{};
        std::size_t count = 0;
        for (int index = 0; index < file.parts(); ++index) {
            Imf::FrameBuffer slices;
            for (const std::string& channel : parts[index].second) {
                float& value = values.at(count);
                value = static_cast<float>(++count);
                slices.insert(channel, Imf::Slice(Imf::FLOAT, reinterpret_cast<char*>(&value), 4, 4));
            }
            Imf::OutputPart part(file, index);
            part.setFrameBuffer(slices);
            part.writePixels(1);
        }
    }
    return stream.str();
}

Texel texel_in(const std::string& file, const std::string& layer) {
    return texels_of(decoded(file, layer).picture).at(0);
}

TEST(Exr, ALayerOrAChannelIsChosenByName) {
    const std::string file =
        exr_file({{"main",
                   {"View.Combined.R", "View.Combined.G", "View.Combined.B", "View.Combined.A", "View.Depth.Z",
                    "View.Vector.X", "View.Vector.Y", "View.Vector.Z", "View.Vector.W", "flow.u", "flow.v", "Z"}}});
    EXPECT_EQ(texel_in(file, "View.Combined"), (Texel{1, 2, 3, 4}));
    EXPECT_EQ(texel_in(file, "View.Combined.G"), (Texel{2, 2, 2, 1}));
    EXPECT_EQ(texel_in(file, "View.Depth"), (Texel{5, 5, 5, 1}));
    EXPECT_EQ(texel_in(file, "View.Vector"), (Texel{6, 7, 8, 1}));
    EXPECT_EQ(texel_in(file, "flow"), (Texel{10, 11, 0, 1}));
    EXPECT_EQ(texel_in(file, "Z"), (Texel{12, 12, 12, 1}));
    for (const char* layer : {"", "View"}) {
        for (const char* word : {"--layer", "View.Depth (Z)"}) EXPECT_TRUE(mentions({refusal_of(file, layer)}, word));
    }
    EXPECT_TRUE(mentions({refusal_of(sample_file("tagged.png"), "Z")}, "only EXR"));
}

TEST(Exr, APartIsALayerAndThoseLeftOutAreNamed) {
    const std::string file = exr_file({{"depth", {"Z"}}, {"beauty", {"R", "G", "B"}}, {"right", {"R", "G", "B"}}});
    EXPECT_EQ(texel_in(file, ""), (Texel{2, 3, 4, 1}));
    EXPECT_EQ(texel_in(file, "right"), (Texel{5, 6, 7, 1}));
    EXPECT_EQ(texel_in(file, "Z"), (Texel{1, 1, 1, 1}));
    EXPECT_TRUE(mentions(decoded(file).metadata.notes, "depth (Z), right (B, G, R)"));
}

TEST(Exr, ThePictureIsTheDisplayWindow) {
    const std::string file = exr_file({{"main", {"Y", "A"}}}, {{-1, 0}, {1, 0}});
    EXPECT_EQ(texels_of(decoded(file).picture), (std::vector<Texel>{{}, {1, 1, 1, 2}, {}}));
    EXPECT_TRUE(mentions(decoded(exr_file({{"main", {"Y"}}}, {{1, 1}, {2, 2}})).metadata.notes, "display window"));
}

TEST(Exr, AttributesPassToExrAndAreNamedElsewhere) {
    const app::Still still = decoded(exr_file({{"main", {"R", "G", "B"}}}));
    const auto write = [&](const char* extension) {
        const app::StillFormat& format = *app::find_still_format(extension);
        const app::Picture picture =
            video::to_picture(video::to_pixels(still.picture), {}, app::samples_for(format, {}, false));
        return app::encode_still(format, picture, still.metadata, {});
    };
    EXPECT_NE(write(".exr").bytes.find("Some Owner"), std::string::npos);
    EXPECT_EQ(write(".png").lost, std::vector<std::string>{"EXR attributes (owner)"});
}

}  // namespace
}  // namespace frameloom::test
