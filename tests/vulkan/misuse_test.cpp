#include <cmath>

#include "support/refusal.hpp"
#include "vulkan/fake_fixture.hpp"

namespace frameloom::vulkan {
namespace {

constexpr ImageDescriptor plain_color{{8, 8}, Format::rgba8};
constexpr ImageDescriptor plain_depth{{8, 8}, VK_FORMAT_D32_SFLOAT};
constexpr ImageDescriptor plain_words{{8, 8}, VK_FORMAT_R32_UINT};
constexpr ImageDescriptor four_samples{.extent = {8, 8}, .format = Format::rgba8, .samples = 4};

struct Scene : FakeRig {
    using FakeRig::FakeRig;

    Handle<Image> image(const ImageDescriptor& descriptor) { return graph.create<Image>("image", descriptor); }
    Handle<Image> cleared(const ImageDescriptor& descriptor) { return clear(graph, image(descriptor)); }
    Handle<Buffer> buffer() { return fill(graph, graph.create<Buffer>("buffer", {64})); }

    void pass(const std::function<void(PassBuilder&)>& setup,
              std::function<void(PassContext&)> record = records_nothing) {
        graph.add_pass(
            "user",
            [&](PassBuilder& builder) {
                builder.set_side_effect();
                setup(builder);
            },
            std::move(record));
    }
    template <class R>
    void read(Handle<R> handle, const Access& access) {
        pass([&](PassBuilder& builder) { builder.read(handle, access); });
    }
    template <class R>
    void write(Handle<R> handle, const Access& access) {
        pass([&](PassBuilder& builder) { (void)builder.write(handle, access); });
    }
    void attach(const std::vector<std::pair<ImageDescriptor, Access>>& attachments) {
        pass([&](PassBuilder& builder) {
            for (const auto& [descriptor, access] : attachments)
                (void)builder.write(builder.create<Image>("image", descriptor), access);
        });
    }
    void view(const ViewOptions& options) {
        const auto handle = cleared(plain_color);
        pass([&](PassBuilder& builder) { builder.read(handle, access::sampled); },
             [=](PassContext& context) { (void)context.get(handle).view(options); });
    }
};

struct Mistake {
    const char* said;
    void (*make)(Scene&);
    ErrorCode code = ErrorCode::invalid_argument;
};

void expect_refused(const Mistake& mistake, const BackendOptions& options) {
    Scene scene(options);
    const auto work = [&] {
        mistake.make(scene);
        scene.harness.run();
    };
    EXPECT_TRUE(test::is_refused(work, mistake.code, {mistake.said})) << mistake.said;
    EXPECT_TRUE(scene.device.log.submissions.empty()) << mistake.said;
}

TEST(Misuse, ThatWouldReachTheDriverIsAnError) {
    static constexpr Access drawn = access::color_attachment;
    const std::vector<Mistake> mistakes{
        {"takes 256 bytes", [](Scene& s) { copy(s.graph, s.image(plain_depth), s.buffer()); }},
        {"takes 256 bytes", [](Scene& s) { copy(s.graph, s.image(plain_words), s.buffer()); }},
        {"takes 72 bytes",
         [](Scene& s) {
             copy(s.graph, s.buffer(), s.image({{9, 10}, VK_FORMAT_BC1_RGB_UNORM_BLOCK}));
         }},
        {"takes 96 bytes",
         [](Scene& s) {
             copy(s.graph, s.buffer(), s.image({{17, 10}, VK_FORMAT_ASTC_8x5_SRGB_BLOCK}));
         }},
        {"multiple of 4",
         [](Scene& s) {
             copy(s.graph, s.image({{1, 1}, Format::rgba8}), s.buffer(), {.buffer_offset = 2});
         }},
        {"multisampled", [](Scene& s) { copy(s.graph, s.image(four_samples), s.buffer()); }},
        {"blit() scales",
         [](Scene& s) {
             copy(s.graph, s.image(plain_color), s.image({{8, 8}, Format::rgba16f}));
         }},
        {"its own format",
         [](Scene& s) {
             blit(s.graph, s.image(plain_depth), s.image({{8, 8}, Format::r32f}));
         }},
        {"integers go only", [](Scene& s) { blit(s.graph, s.image(plain_words), s.image(plain_color)); }},
        {"clear_depth()", [](Scene& s) { s.cleared(plain_depth); }},
        {"colour format", [](Scene& s) { clear_depth(s.graph, s.image(plain_color), 1); }},
        {"whole words",
         [](Scene& s) {
             fill(s.graph, s.buffer(), 0, {2, 4});
         }},
        {"maxColorAttachments",
         [](Scene& s) {
             s.attach({9, {plain_color, drawn}});
         }},
        {"its format differs",
         [](Scene& s) {
             s.attach({{four_samples, drawn}, {{{8, 8}, Format::rgba16f}, access::resolve_attachment}});
         }},
        {"reaches beyond",
         [](Scene& s) {
             s.write(s.image(plain_color), drawn.within({4, 4, {5, 4}}));
         }},
        {"two render areas",
         [](Scene& s) {
             s.attach({{plain_color, drawn.within({0, 0, {1, 1}})}, {plain_color, drawn.within({0, 0, {2, 2}})}});
         }},
        {"feature multiview", [](Scene& s) { s.write(s.image(plain_color), drawn.views(1)); }},
        {"only an attachment", [](Scene& s) { s.read(s.cleared(plain_color), access::sampled.views(1)); }},
        {"cannot be in rgba8_srgb", [](Scene& s) { s.view({.format = Format::rgba8_srgb}); }},
        {"type that does not fit", [](Scene& s) { s.view({.type = VK_IMAGE_VIEW_TYPE_CUBE}); }},
        {"aspect that it lacks", [](Scene& s) { s.view({.aspects = VK_IMAGE_ASPECT_DEPTH_BIT}); }},
        {"another size", [](Scene& s) { s.read(s.cleared(plain_color), access::sampled.as(Format::rgba16f)); }},
        {"MUTABLE_FORMAT",
         [](Scene& s) { s.read(s.lasting("fixed").import_into(s.graph), access::sampled.as(Format::r32f)); }},
        {"lacks that aspect", [](Scene& s) { s.write(s.image(plain_depth), access::depth_attachment.stencil_only()); }},
        {"lacks those bytes", [](Scene& s) { s.read(s.buffer(), access::uniform.bytes(32, 64)); }},
        {"no shader runs",
         [](Scene& s) {
             s.read(s.buffer(), access::storage_read.in(VK_PIPELINE_STAGE_2_ACCELERATION_STRUCTURE_BUILD_BIT_KHR));
         }},
        {"needs stages", [](Scene& s) { s.read(s.buffer(), access::custom({})); }},
        {"needs a layout",
         [](Scene& s) { s.read(s.cleared(plain_color), access::custom({VK_PIPELINE_STAGE_2_COPY_BIT})); }},
        {"finalize()",
         [](Scene& s) {
             s.write(s.lasting("kept").import_into(s.graph), access::release_to(VK_QUEUE_FAMILY_EXTERNAL));
         }},
        {"VK_KHR_acceleration_structure", [](Scene& s) { s.read(s.buffer(), access::acceleration_trace); },
         ErrorCode::unsupported},
        {"has no address", [](Scene& s) { (void)s.harness.readback_buffer(1).address(); }},
        {"sparse",
         [](Scene& s) {
             (void)s.backend.create_buffer(
                 "b", {4, VK_BUFFER_USAGE_INDEX_BUFFER_BIT, VK_BUFFER_CREATE_SPARSE_BINDING_BIT}, {});
         }},
        {"borrow it once",
         [](Scene& s) {
             const Buffer own = s.harness.readback_buffer(4);
             fill(s.graph, own.import_into(s.graph));
             fill(s.graph, s.backend.borrow_buffer("again", own.handle(), {16}, {VK_BUFFER_USAGE_TRANSFER_DST_BIT})
                               .import_into(s.graph));
         }},
        {"reset or destroyed",
         [](Scene& s) {
             s.backend.begin_frame();
             auto gone = std::make_unique<Graph>();
             const CompiledGraph& compiled = s.backend.compile(*gone);
             gone.reset();
             s.backend.submit(compiled);
         },
         ErrorCode::wrong_state},
        {"from compile until", [](Scene& s) { (void)s.backend.get(s.buffer()); }, ErrorCode::wrong_state},
        {"1 to 255 parts", [](Scene& s) { s.pass([](PassBuilder& pass) { split_recording(pass, 256); }); }},
        {"needs an executor", [](Scene& s) { s.harness.jobs.emplace(); }},
        {"without running job",
         [](Scene& s) {
             s.read(s.buffer(), access::uniform);
             s.harness.jobs = {[](auto, auto&) {}};
         },
         ErrorCode::wrong_state},
    };
    for (const Mistake& mistake : mistakes) expect_refused(mistake, {});
}

TEST(Misuse, ThatIsSilentIsAnErrorOnlyIfStrict) {
    const std::vector<Mistake> mistakes{
        {"mip 0, layer 1 of 'image', which nothing has written",
         [](Scene& s) {
             auto layers = s.image({.extent = {8, 8}, .format = Format::rgba8, .layers = 2});
             s.pass([&](PassBuilder& pass) { layers = pass.write(layers, access::color_attachment.layer(0)); });
             s.read(layers, access::sampled);
         }},
        {"'history', which nothing",
         [](Scene& s) { s.read(s.lasting("history").import_into(s.graph), access::sampled); }},
        {"'history', which nothing",
         [](Scene& s) {
             s.read(s.graph.finalize(s.lasting("history").import_into(s.graph), access::sampled), access::sampled);
         }},
        {"byte 0 of 'counter'",
         [](Scene& s) { s.write(s.graph.create<Buffer>("counter", {4}), access::storage_read_write); }},
        {"byte 8 of 'half'",
         [](Scene& s) {
             s.read(fill(s.graph, s.graph.create<Buffer>("half", {16}), 0, {0, 8}), access::uniform);
         }},
        {"which nothing", [](Scene& s) { s.write(s.image(plain_depth), access::depth_attachment); }},
        {"declare it with read()", [](Scene& s) { s.write(s.cleared(plain_color), access::sampled); }},
        {"holds integers", [](Scene& s) { s.write(s.image(plain_words), access::color_attachment.cleared({7})); }},
        {"holds integers", [](Scene& s) { s.read(clear(s.graph, s.image(plain_words), {7}), access::sampled); }},
        {"holds no integers",
         [](Scene& s) { s.write(s.image(plain_color), access::color_attachment.cleared_to_integers({7})); }},
    };
    for (const Mistake& mistake : mistakes) {
        expect_refused(mistake, {.strict = true});
        Scene lenient;
        mistake.make(lenient);
        EXPECT_NO_THROW(lenient.harness.run()) << mistake.said;
    }
}

class Poison : public EngineTest {
protected:
    Poison() : EngineTest({.poison = true}) {}

    template <class R>
    Handle<R> forget_to_write(const typename R::Descriptor& descriptor, const Access& access) {
        return graph.add_pass(
            "forget", [&](PassBuilder& pass) { return pass.write(pass.create<R>("forgotten", descriptor), access); },
            records_nothing);
    }
};

TEST_F(Poison, ShowsWhatNoPassWroteInEveryFrame) {
    for (int frame = 0; frame < 4; ++frame) {
        const Buffer floats =
            read_back(forget_to_write<Image>({{1, 1}, Format::r32f}, access::color_attachment.discarding()));
        const Buffer colors = read_back(forget_to_write<Image>({{1, 1}, Format::rgba8}, access::storage_write));
        const Buffer written = read_back(clear(graph, graph.create<Image>("written", {{1, 1}, Format::r32f}), {2}));
        const Buffer bytes = readback_buffer(2);
        const auto half = fill(graph, graph.create<Buffer>("half", {8}), 5, {0, 4}, queue::transfer);
        graph.finalize(copy(graph, half, bytes.import_into(graph)), access::host_read);
        run();
        EXPECT_TRUE(std::isnan(std::bit_cast<float>(words_of(floats)[0])));
        EXPECT_EQ(words_of(colors), Words{0xFFFF00FF});
        EXPECT_EQ(std::bit_cast<float>(words_of(written)[0]), 2);
        EXPECT_EQ(words_of(bytes), (Words{5, 0xFFFFFFFF}));
    }
}

}  // namespace
}  // namespace frameloom::vulkan
