#include <array>

#include "bindings/c_chain.hpp"

namespace frameloom::test {
namespace {

using Bytes = std::vector<std::uint8_t>;
using CResult =
    std::unique_ptr<frameloom_result, decltype([](frameloom_result* result) { frameloom_result_free(result); })>;

frameloom_picture one_pixel(const Bytes& rgb) {
    return {.size = sizeof(frameloom_picture),
            .layout = "rgb",
            .width = 1,
            .height = 1,
            .planes = {rgb.data()},
            .strides = {3}};
}

CResult receive(const CChain& chain) {
    frameloom_result* result = nullptr;
    must(frameloom_chain_receive(chain.handle, &result));
    return CResult(result);
}

CResult run(const CChain& chain, const frameloom_picture& input, const frameloom_picture* output = nullptr) {
    const frameloom_frame frame{.size = sizeof frame, .input = &input, .output = output};
    must(frameloom_chain_submit(chain.handle, &frame));
    return receive(chain);
}

Bytes row_of(const CResult& result, std::size_t bytes, int y = 0, int plane = 0) {
    const auto* row =
        static_cast<const std::uint8_t*>(result->output->planes[plane]) + y * result->output->strides[plane];
    return {row, row + bytes};
}

TEST(CFrames, RowsMayBePaddedOrRunUpwardsAndTheOutputMayHaveAnotherLayout) {
    const Bytes rows{1, 2, 3, 4, 5, 6, 99, 99, 7, 8, 9, 10, 11, 12, 99, 99};
    const frameloom_picture input{
        .size = sizeof input, .layout = "bgr", .width = 2, .height = 2, .planes = {&rows[8]}, .strides = {-8}};
    const frameloom_picture output{.size = sizeof output, .layout = "rgba"};
    const CResult result = run(CChain({{"copy", ""}}), input, &output);
    EXPECT_STREQ(result->output->layout, "rgba");
    EXPECT_EQ(row_of(result, 8, 0), (Bytes{9, 8, 7, 255, 12, 11, 10, 255}));
    EXPECT_EQ(row_of(result, 8, 1), (Bytes{3, 2, 1, 255, 6, 5, 4, 255}));
}

// BT.601's pure red is 81, 90, 240 in the limited range.
TEST(CFrames, PlanesGoInAndComeOutByTheirMatrix) {
    const Bytes luma(4, 81), chroma{90, 240};
    const frameloom_picture input{.size = sizeof input,
                                  .layout = "nv12",
                                  .width = 2,
                                  .height = 2,
                                  .planes = {luma.data(), chroma.data()},
                                  .strides = {2, 2},
                                  .matrix = "bt601"};
    const CChain chain({{"copy", ""}});
    const frameloom_picture rgb{.size = sizeof rgb, .layout = "rgb"},
        planar{.size = sizeof planar, .layout = "yuv420p", .matrix = "bt601"};
    EXPECT_EQ(row_of(run(chain, input, &rgb), 3), (Bytes{254, 0, 0}));
    const CResult result = run(chain, input, &planar);
    EXPECT_EQ((std::array{row_of(result, 1, 0, 0)[0], row_of(result, 1, 0, 1)[0], row_of(result, 1, 0, 2)[0]}),
              (std::array<std::uint8_t, 3>{81, 90, 240}));
}

TEST(CFrames, FramesComeBackInOrderWithTheSettingsOfTheirSubmission) {
    const CChain chain = gain_chain();
    const Bytes pixel{100, 40, 20};
    const frameloom_picture input = one_pixel(pixel);
    const frameloom_frame frame{.size = sizeof frame, .input = &input};
    for (const double gain : {0.5, 1.0, 2.0}) {
        must(frameloom_chain_set(chain.handle, "gain", &gain, 1));
        must(frameloom_chain_submit(chain.handle, &frame));
    }
    EXPECT_EQ(code_of(frameloom_chain_submit(chain.handle, &frame)), FRAMELOOM_ERROR_WRONG_STATE);
    for (const Bytes& expected : {Bytes{50, 20, 10}, pixel, Bytes{200, 80, 40}})
        EXPECT_EQ(row_of(receive(chain), 3), expected);
    frameloom_result* none = nullptr;
    EXPECT_EQ(code_of(frameloom_chain_receive(chain.handle, &none)), FRAMELOOM_ERROR_WRONG_STATE);
}

TEST(CParameters, AreListedAndARefusedSettingLeavesTheOldValue) {
    const CChain chain = gain_chain();
    const frameloom_parameter* gain = frameloom_chain_parameter(chain.handle, 0);
    ASSERT_NE(gain, nullptr);
    EXPECT_EQ(frameloom_chain_parameter(chain.handle, 1), nullptr);
    EXPECT_EQ((std::array{gain->defaults[0], gain->min, gain->max, gain->step}), (std::array{1.0, 0.0, 2.0, 0.25}));
    const Bytes pixel{100, 40, 20};
    for (int frames = 0; frames < 2; ++frames) {
        must(frameloom_chain_set_text(chain.handle, "gain", "0.5"));
        for (const auto& [name, text] : {std::pair{"gain", "3"}, {"gain", "1,1"}, {"gain", "loud"}, {"gian", "1"}})
            EXPECT_EQ(code_of(frameloom_chain_set_text(chain.handle, name, text)), FRAMELOOM_ERROR_INVALID_ARGUMENT)
                << name << text;
        EXPECT_EQ(gain->values[0], 0.5);
        EXPECT_EQ(row_of(run(chain, one_pixel(pixel)), 3), (Bytes{50, 20, 10}));
    }
}

TEST(CErrors, HaveACodeAFileALineAndAPass) {
    const CChain chain({{"a.toml", "version = 1\n[[pass]]\nname = 'bad'\nfragment = 'b.frag'\n"},
                        {"b.frag", "layout(location = 0) out vec4 color;\nvoid main() {\n    color = missing;\n}\n"}});
    const Bytes pixel(3);
    const frameloom_picture input = one_pixel(pixel);
    const frameloom_frame frame{.size = sizeof frame, .input = &input};
    const CError error(frameloom_chain_submit(chain.handle, &frame));
    ASSERT_TRUE(error);
    EXPECT_EQ(error->code, FRAMELOOM_ERROR_INVALID_SHADER);
    EXPECT_STREQ(error->file, "b.frag");
    EXPECT_EQ(error->line, 3U);
    EXPECT_STREQ(error->pass, "bad");
}

TEST(CErrors, AStructOfAnEarlierOrALaterReleaseIsReadByItsSize) {
    const CChain chain({{"copy", ""}});
    const Bytes pixel(3);
    const frameloom_picture input = one_pixel(pixel);
    struct {
        frameloom_frame frame;
        std::uint64_t later = 0;
    } grown{{.input = &input}};
    const auto plan_with_size = [&](std::size_t size) {
        const char* text = nullptr;
        grown.frame.size = size;
        return code_of(frameloom_chain_plan(chain.handle, &grown.frame, FRAMELOOM_PLAN_JSON, &text));
    };
    EXPECT_EQ(plan_with_size(0), FRAMELOOM_ERROR_INVALID_ARGUMENT);
    EXPECT_EQ(plan_with_size(sizeof grown), 0);
    grown.later = 1;
    EXPECT_EQ(plan_with_size(sizeof grown), FRAMELOOM_ERROR_UNSUPPORTED);
    grown.frame.tap_count = 5;
    EXPECT_EQ(plan_with_size(sizeof grown.frame), FRAMELOOM_ERROR_INVALID_ARGUMENT);
    EXPECT_EQ(plan_with_size(offsetof(frameloom_frame, taps)), 0);
}

TEST(CErrors, NullsAndBadPicturesAreRefused) {
    const CChain chain({{"copy", ""}});
    const Bytes pixel(3);
    const auto submit_with = [&](const auto& change) {
        frameloom_picture input = one_pixel(pixel);
        change(input);
        const frameloom_frame frame{.size = sizeof frame, .input = &input};
        return code_of(frameloom_chain_submit(chain.handle, &frame));
    };
    const int refused = FRAMELOOM_ERROR_INVALID_ARGUMENT;
    EXPECT_EQ(code_of(frameloom_chain_submit(nullptr, nullptr)), refused);
    EXPECT_EQ(code_of(frameloom_chain_set(chain.handle, nullptr, nullptr, 1)), refused);
    EXPECT_EQ(submit_with([](auto& input) { input.planes[0] = nullptr; }), refused);
    EXPECT_EQ(submit_with([](auto& input) { input.layout = "yuv420p"; }), refused);
    EXPECT_EQ(submit_with([](auto& input) { input.layout = "cmyk"; }), refused);
    EXPECT_EQ(submit_with([](auto& input) { input.sample = -1; }), refused);
    EXPECT_EQ(submit_with([](auto& input) { input.width = 0; }), refused);
    EXPECT_EQ(submit_with([](auto& input) { input.color = "vivid"; }), refused);
    EXPECT_EQ(submit_with([](auto&) {}), 0);
}

}  // namespace
}  // namespace frameloom::test
