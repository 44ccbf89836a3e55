// Any bytes must load and plan as a chain file, or be refused with an Error. The part after a last NUL is tried as a
// setting. Seed it with tests/compat/chains, from the repository's root. fuzz/chain_file.dict has its words.

#include <cstdint>
#include <cstdlib>

#include "frameloom/chain/plan.hpp"
#include "frameloom/core/error.hpp"
#include "frameloom/inspect/report.hpp"
#include "frameloom/loaders/load.hpp"
namespace {

using namespace frameloom;

// The length of its name gives its shape, so that strips, grids and misfits all occur.
Pixels blank_image(const std::filesystem::path& file) {
    const auto length = static_cast<std::uint32_t>(file.filename().native().size());
    const Shape shape{{length % 12 + 1, length / 12 % 4 + 1}, length % 2 == 0 ? Format::r8 : Format::rgba16f};
    return {shape.extent, shape.format, std::vector<std::byte>(shape.bytes())};
}

std::string blank_file(const std::filesystem::path&) {
    return "    ";
}

// Every report is made, since each follows the plan's indices.
void report(const Plan& plan) {
    std::ignore = to_text(plan) + to_json(plan) + to_dot(plan) + to_html(plan);
}

void load_and_plan(std::string_view text, std::string_view setting) {
    const Recipe recipe =
        load_chain_text(text, "tests/compat/chains/fuzzed.toml", {.read_image = blank_image, .read_file = blank_file});
    Values settings;
    if (const std::size_t equals = setting.find('='); equals != std::string_view::npos) {
        const std::string name(setting.substr(0, equals));
        settings[name] = parse_setting(recipe, name, setting.substr(equals + 1));
    }
    for (const Recipe& chain : {recipe, sequence({recipe, recipe})}) {
        const Plan plan = plan_chain(chain, {.input = {{101, 61}}}, settings);
        report(plan);
        const PlanBytes& bytes = plan.bytes;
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
