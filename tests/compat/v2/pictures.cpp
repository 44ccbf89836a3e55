// The video and icc modules, chains from memory, a loader of one's own, and a device's profile.

#include <array>
#include <cmath>
#include <cstring>

#include <frameloom/chain/builder.hpp>
#include <frameloom/core/error_handler.hpp>
#include <frameloom/effects/effects.hpp>
#include <frameloom/icc/profile.hpp>
#include <frameloom/loaders/load.hpp>
#include <frameloom/loaders/mpv.hpp>
#include <frameloom/video/processor.hpp>

#include "../require.hpp"

namespace {

using namespace frameloom;

Recipe own_format() {
    return {.make = [](const ChainInputs& inputs, const Values& structural) {
        ChainBuilder builder(inputs);
        builder.add_resource({.name = "@scratch", .form = ResourceForm::buffer, .bytes = 4});
        builder.splice(effects::copy(), structural, {.feed = "@input", .prefix = "inner."});
        PassSpec pass{.name = "own", .program = FragmentProgram{{.glsl = "void main() {}"}}};
        pass.source_frames_back = 2;
        pass.storage = {{"Scratch", "@scratch"}};
        pass.bind = {{.member = "tick", .meaning = Meaning::frame, .modulus = 8}};
        builder.add(pass);
        return std::move(builder).finish();
    }};
}

void plan_and_fail() {
    const Plan plan = plan_chain(own_format(), {.input = {{8, 4}}, .encoding = find_encoding("pq")});
    REQUIRE(plan.output().inputs[0].age == 2 && plan.resources[0].bytes == 4 && plan.output().encoding.is_hdr());

    const FileReader nonsense = [](const std::filesystem::path&) { return "\nnonsense = 1"; };
    const auto error = try_call([&] { (void)load_chain_file("a.toml", {.read_file = nonsense}); });
    REQUIRE(error && error->location() == Location{"a.toml", 2});
}

void convert() {
    const Encoding p3 = icc::read_profile(icc::write_profile(*find_encoding("display-p3")));
    REQUIRE(p3.primaries.is_near(display_p3_primaries));
    std::vector<Texel> grey(1, {0.5, 0.5, 0.5, 1});
    convert_colors(grey, p3, Encoding{});
    REQUIRE(std::abs(grey[0][1] - 0.214) < 1e-3);
}

void run_planes(vulkan::Backend& backend, const PostOptions& options) {
    const ShaderText invert[] = {
        {"//!HOOK LUMA\n//!BIND HOOKED\nvec4 hook() { return 251.0 / 255 - HOOKED_tex(HOOKED_pos); }", "a.glsl"}};
    const std::array<std::uint8_t, 6> black{16, 16, 16, 16, 128, 128};
    const auto* bytes = reinterpret_cast<const std::byte*>(black.data());
    const video::Picture nv12{{2, 2}, video::semiplanar_yuv_format(), {{{bytes, 2}, {bytes + 4, 2}}}};
    video::Processor processor(backend, load_mpv_texts(invert), {.post = options});
    processor.submit({.picture = nv12}, {.output = video::interleaved_format("bgr")});
    REQUIRE(decode_texels(video::to_pixels(*processor.receive().output))[3] == Texel{1, 1, 1, 1});
    REQUIRE(!processor.stack().status()[0].matrix);
}

void run_resources(vulkan::Backend& backend, const PostOptions& options) {
    video::Processor processor(backend, load_chain_file("resources.toml"), {.post = options});
    const video::PictureFormat floats = video::interleaved_format("rgba", video::SampleType::float32);
    for (int frame = 0; frame < 3; ++frame) {
        processor.submit({.picture = {{2, 2}, floats}}, {.output = floats, .taps = {"@count"}});
        const video::FrameResults results = processor.receive();
        REQUIRE(decode_texels(video::to_pixels(*results.output))[3] ==
                Texel{frame + 1.0F, frame == 2 ? 1.0F : 0.0F, 0.5, 1});
    }
}

}  // namespace

int main() {
    plan_and_fail();
    convert();
    const vulkan::Device device(vkGetInstanceProcAddr);
    vulkan::Backend backend(device.handles());
    const Executor in_turn = [](std::size_t count, const auto& job) {
        for (std::size_t index = 0; index < count; ++index) job(index);
    };
    const PostOptions options{.profile = parse_device_profile(to_string(measure_device(backend))),
                              .executor = in_turn,
                              .matrix_cores = MatrixCores::off};
    REQUIRE(options.profile);
    run_planes(backend, options);
    run_resources(backend, options);
}
