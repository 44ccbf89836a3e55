// Any bytes, as a .cube LUT, either plan or are refused with an `Error`.

#include <cstddef>
#include <cstdint>

#include "frameloom/chain/plan.hpp"

#include "loaders/cube/lut.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace frameloom;
    try {
        const cube::Lut lut = cube::parse({reinterpret_cast<const char*>(data), size}, "fuzz.cube");
        std::ignore = plan_chain(cube::make_recipe(lut, "fuzz.cube"), {.input = {{33, 17}, Format::rgba8}});
        std::ignore = cube::make_texture(lut);
    } catch (const Error&) {
        // A refusal is a correct answer.
    }
    return 0;
}
