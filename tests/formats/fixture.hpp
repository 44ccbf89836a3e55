#pragma once

#include "frameloom/loaders/load.hpp"

#include "core/text.hpp"
#include "support/archive.hpp"
#include "support/chains.hpp"
#include "support/refusal.hpp"

namespace frameloom::test {

// What every image file holds. Its texels are exact in 8 bits.
inline Picture image_in_any_file() {
    return noise({2, 2}, 7).encoded(Format::rgba8);
}

inline Recipe load_from(Archive files, const std::string& chain) {
    const auto read_image = [](const std::filesystem::path& file) {
        if (file.stem() == "missing") throw Error(ErrorCode::io, "cannot read missing.png");
        return image_in_any_file().encoded(Format::rgba8);
    };
    return load_chains({&chain, 1}, {.read_image = read_image, .read_file = reader_of(std::move(files))});
}

inline Plan plan_of(Archive files, const std::string& chain, const Values& settings = {}) {
    return plan_chain(load_from(std::move(files), chain),
                      {.input = {{64, 48}, Format::rgba8}, .output_size = Extent{200, 100}}, settings);
}

// Pictures go in as floats, so a result that is shown comes out as floats too.
class FormatPixels : public GpuTest, public testing::WithParamInterface<Stage> {
protected:
    static Rig rig_of(Archive files, const std::string& chain, Values settings = {}) {
        PostOptions options{.stage = GetParam()};
        options.settings = std::move(settings);
        return Rig(load_from(std::move(files), chain), options);
    }

    [[nodiscard]] Picture run(Rig& rig, const FrameInfo& frame = {}) const {
        return rig.runner.run({.input = input, .frame = frame});
    }

    static testing::AssertionResult is(const Picture& actual, const std::function<Texel(int x, int y)>& texel_at,
                                       double tolerance = 1e-4) {
        const Picture expected(actual.extent, texel_at);
        if (max_difference(actual, expected) <= tolerance) return testing::AssertionSuccess();
        return testing::AssertionFailure()
               << testing::PrintToString(actual.texels) << " is not " << testing::PrintToString(expected.texels);
    }

    static testing::AssertionResult is_all(const Picture& actual, const Texel& texel, double tolerance = 1e-4) {
        return is(
            actual, [&](int, int) { return texel; }, tolerance);
    }

    const Picture picture = noise({8, 4}).encoded(Format::rgba8);
    const Pixels input = picture.encoded(Format::rgba32f);
};

inline std::string stage_name(const testing::TestParamInfo<Stage>& stage) {
    return stage.param == Stage::fragment ? "fragment" : "compute";
}

}  // namespace frameloom::test
