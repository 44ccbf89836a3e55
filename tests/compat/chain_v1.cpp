// The chain, effects, loaders and inspect modules: everything about chains that needs no GPU.

#include <cmath>
#include <string>
#include <vector>

#include <frameloom/chain/history.hpp>
#include <frameloom/chain/plan.hpp>
#include <frameloom/effects/catalog.hpp>
#include <frameloom/effects/convert.hpp>
#include <frameloom/effects/effects.hpp>
#include <frameloom/graph/graph.hpp>
#include <frameloom/inspect/report.hpp>
#include <frameloom/loaders/load.hpp>
#include <frameloom/loaders/mpv.hpp>

#include "require.hpp"

namespace {

using namespace frameloom;

const ChainInputs full_hd{.input = {.extent = {1920, 1080}, .format = Format::rgba8_srgb, .mips = 1},
                          .output_size = Extent{3840, 2160}};

Chain make_passes(const ChainInputs&, const Values& structural) {
    const ShaderCode code{.glsl = "void main() {}", .spirv = {}, .file = "own.frag", .first_line = 1};
    const PassSpec state{
        .name = "state",
        .program = ComputeProgram{.code = code, .block = Extent{8, 8}},
        .size =
            Size::of_input(1, static_cast<std::uint32_t>(structural.at("own.divisor").numbers[0]), Rounding::nearest),
        .format = Format::r16f,
        .source = "state",
        .source_previous_frame = true,
        .filter = Filter::nearest,
        .wrap = Wrap::repeat,
        .inputs = {{.sampler = "noise",
                    .from = "@noise",
                    .previous_frame = false,
                    .filter = Filter::linear,
                    .wrap = Wrap::mirror}},
        .push = {{"tint", {1, 0.5, 0}}, {"on", true}, {"cells", Value(ValueType::integer, {2, 3})}},
        .mips = 2,
        .persistent = true,
        .frame_history = true,
        .owner = "own",
        .origin = "own.cpp:1",
    };
    Chain chain{.passes = {state},
                .textures = {{"@noise", std::make_shared<Pixels>(Pixels{{1, 1}, Format::r8, {std::byte{}}})}},
                .skipped = {{.name = "extra", .reason = "it is not needed"}}};
    const Length third{
        .anchor = Anchor::named, .name = "state", .numerator = 1, .denominator = 3, .rounding = Rounding::down};
    for (const Size& size : {Size::half(), Size::quarter(), Size::of_source(2), Size::of_pass("state"),
                             Size::absolute({5, 5}), Size{.width = third, .height = third}, Size::of_output()}) {
        chain.passes.push_back(
            {.name = std::to_string(chain.passes.size()), .program = FragmentProgram{code}, .size = size});
    }
    return chain;
}

void plan_own_recipe() {
    const Recipe recipe{
        .name = "own",
        .parameters = {{.name = "divisor",
                        .value = 2,
                        .min = 1,
                        .max = 8,
                        .description = "Of the size",
                        .structural = true,
                        .owner = "own"},
                       {.name = "look", .value = 0, .choices = {"plain", "fancy"}, .owner = "own"}},
        .make = make_passes,
        .input_color = ColorMode::stored,
        .output_color = ColorMode::linear,
        .output = OutputKind::data,
        .files = {"own.frag"},
    };
    REQUIRE(qualified_name(*find_parameter(recipe, "look")) == "own.look");
    const Plan plan = plan_chain(recipe, full_hd, {{"divisor", 4}, {"look", parse_setting(recipe, "look", "fancy")}});

    const PlannedPass& state = *plan.find("state");
    REQUIRE(state.shape.extent == Extent{480, 270} && to_string(state.values.at("look")) == "1" &&
            state.spec.persistent);
    REQUIRE(state.inputs[0].sampler == source_sampler && state.inputs[0].pass == 0 && state.last_consumer == 8);
    const Slot& slot = plan.slots[state.slot];
    REQUIRE(slot.persistent && slot.images() == 2 && slot.bytes() == 2 * slot.shape.bytes() && slot.passes.size() == 1);
    REQUIRE(plan.passes_on(state.slot) == plan.persistent_passes() && plan.history_passes().size() == 1);
    REQUIRE(plan.output().shape.extent == Extent{3840, 2160} && plan.input == full_hd.input &&
            !to_string(plan.input).empty());
    const PlanBytes& bytes = plan.bytes;
    REQUIRE(bytes.peak_live <= bytes.heap && bytes.heap <= bytes.planned && bytes.planned <= bytes.unshared);
    REQUIRE(bytes.naive == 8 * plan.input.bytes() && state.offset < bytes.heap);
    REQUIRE(plan.textures.size() == 1 && plan.skipped.size() == 1 && plan.passes.size() <= max_chain_passes);
    REQUIRE(max_image_side >= 32'768 && max_chain_numbers >= 1'000'000);

    for (const std::string& report :
         {to_text(plan, {.title = "Own"}), to_json(plan), to_dot(plan), to_html(plan, {.title = "Own"})}) {
        REQUIRE(report.find("state") != std::string::npos);
    }
}

void report_a_graph() {
    BasicGraph<> graph;
    graph.add_pass(
        "lonely", [](BasicGraph<>::Builder& pass) { pass.set_side_effect(); }, [](PassResources&) {});
    graph.compile();
    const Snapshot snapshot = take_snapshot(graph);
    const ReportOptions options{.title = "Frame", .queue_names = {"graphics"}};
    for (const std::string& report :
         {to_text(snapshot, options), to_json(snapshot), to_dot(snapshot, options), to_html(snapshot, options)}) {
        REQUIRE(report.find("lonely") != std::string::npos);
    }
}

void use_effects() {
    using namespace effects;
    const Recipe all = sequence({taa(), motion_blur(), aperture(), blur(), bloom(), tonemap(), fxaa(), sharpen(),
                                 fluid(), distance_field(), pyramid()});
    REQUIRE(plan_chain(all, full_hd, {{"bloom.threshold", 1}, {"pyramid.levels", 2}}).output().shape.extent ==
            Extent{480, 270});
    const Effect& first = all_effects().front();
    REQUIRE(find_effect(first.name) == &first && first.recipe().name == first.name && !first.description.empty());
    REQUIRE(std::abs(taa_jitter(3)[0]) <= 0.5F);

    const PlaneEncoding encoding{
        .red_weight = 0.299, .blue_weight = 0.114, .full_range = true, .bits = 8, .chroma_offset = {-0.5, 0}};
    const ChainInputs video{
        .input = {{64, 32}, Format::rgba16f},
        .externals = {{"@luma", Shape{{64, 32}, Format::r8}}, {"@chroma", Shape{{32, 16}, Format::rg8}}},
        .planes = encoding};
    const Recipe ends = sequence({
        from_planes(fixed_recipe({{.name = "own", .source = std::string(chain_input)}})),
        convert_color(ColorMode::linear, ColorMode::stored),
        scale({.size = Extent{32, 32}, .offset = {0.5, 0}, .format = Format::rgba16f, .color = ColorMode::stored}),
        convert_format(Format::rgba16),
        to_planes({.encoding = encoding, .subsampling = {2, 2}, .color = ColorMode::stored, .restore_chroma = false}),
    });
    REQUIRE(plan_chain(ends, video).output().shape == Shape{{16, 16}, Format::rg8});
}

void load_files() {
    const LoadOptions options{.read_image = [](const std::filesystem::path&) {
        return Pixels{{1, 1}, Format::r8, {std::byte{}}};
    }};
    REQUIRE(!plan_chain(load_chain_file("chains/features_v1.toml", options), full_hd).passes.empty());
    const std::vector<std::filesystem::path> shaders{"chains/double_v1.hook"};
    REQUIRE(plan_chain(load_mpv_shaders(shaders), full_hd).output().shape.extent == Extent{3840, 2160});
    const std::vector<std::string> chains{"bloom", "chains/double_v1.hook"};
    REQUIRE(load_chains(chains, options).output_color == ColorMode::stored);
}

void keep_history() {
    FrameHistory history;
    const Matrix camera = identity_matrix;
    history.capture(0, {4, 2});
    history.capture(1, {4, 2}, camera);
    REQUIRE(history.available() && history.reprojection() == identity_matrix && history.params()[0] == 4);
    history.invalidate();
    REQUIRE(!history.available());
}

}  // namespace

int main() {
    plan_own_recipe();
    report_a_graph();
    use_effects();
    load_files();
    keep_history();
}
