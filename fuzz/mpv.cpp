// Any bytes, as an mpv user shader, either plan or are refused with an `Error`.

#include <cstddef>
#include <cstdint>

#include "frameloom/chain/plan.hpp"

#include "loaders/mpv/player.hpp"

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
    const std::string_view bytes(reinterpret_cast<const char*>(data), size);
    try {
        const Recipe recipe = mpv::make_recipe({std::make_shared<mpv::ShaderFile>("fuzz.glsl", bytes, "fuzz")});
        std::ignore = plan_chain(recipe, {.input = {{33, 17}, Format::rgba8}, .output_size = Extent{66, 35}});
        std::ignore = plan_chain(recipe, video_inputs());
    } catch (const Error&) {
        // A refusal is a correct answer.
    }
    return 0;
}
