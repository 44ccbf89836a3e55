// Any bytes, as an mpv user shader, either plan or are refused with an `Error`. fuzz/mpv.dict has its words.

#include "frameloom/loaders/mpv.hpp"

#include <cstddef>
#include <cstdint>

#include "frameloom/chain/plan.hpp"

namespace {

using namespace frameloom;

ChainInputs video_inputs() {
    ChainInputs inputs{.input = {{33, 17}, Format::rgba8}, .planes = PlaneEncoding{.chroma_offset = {-0.5, 0}}};
    inputs.externals["@luma"] = Shape{{33, 17}, Format::r8};
    inputs.externals["@chroma"] = Shape{{17, 9}, Format::rg8};
    return inputs;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const ShaderText shader{std::string(reinterpret_cast<const char*>(data), size), "fuzz.glsl"};
    try {
        const Recipe recipe = load_mpv_texts({&shader, 1});
        std::ignore = plan_chain(recipe, {.input = {{33, 17}, Format::rgba8}, .output_size = Extent{66, 35}});
        std::ignore = plan_chain(recipe, video_inputs());
    } catch (const Error&) {
        // A refusal is a correct answer.
    }
    return 0;
}
