// Any bytes must load and plan as a chain file, or be refused with an Error. The part after a last NUL is tried as a
// setting. Seed it with tests/compat/chains, from the repository's root.

#include <cstdint>
#include <cstdlib>

#include "frameloom/chain/plan.hpp"
#include "frameloom/core/error.hpp"
#include "frameloom/loaders/load.hpp"

namespace {

using namespace frameloom;

void load_and_plan(std::string_view text, std::string_view setting) {
    const auto one_texel = [](const std::filesystem::path&) { return Pixels{{1, 1}, Format::r8, {std::byte{}}}; };
    const Recipe recipe = load_chain_text(text, "tests/compat/chains/fuzzed.toml", {.read_image = one_texel});
    Values settings;
    if (const std::size_t equals = setting.find('='); equals != std::string_view::npos) {
        const std::string name(setting.substr(0, equals));
        settings[name] = parse_setting(recipe, name, setting.substr(equals + 1));
    }
    for (const Recipe& chain : {recipe, sequence({recipe, recipe})}) {
        const PlanBytes bytes = plan_chain(chain, {.input = {{101, 61}}}, settings).bytes;
        if (bytes.peak_live > bytes.heap || bytes.heap > bytes.planned || bytes.planned > bytes.unshared) std::abort();
    }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view bytes(reinterpret_cast<const char*>(data), size);
    const std::size_t split = bytes.rfind('\0');
    try {
        load_and_plan(bytes.substr(0, split), split == std::string_view::npos ? "" : bytes.substr(split + 1));
    } catch (const Error&) {
        // A refusal is a correct answer.
    }
    return 0;
}
