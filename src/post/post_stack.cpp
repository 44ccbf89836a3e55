#include "frameloom/post/post_stack.hpp"

#include <set>

#include "chain/configuration.hpp"
#include "core/text.hpp"
#include "post/built_chain.hpp"
#include "post/clock.hpp"
#include "post/half_rounding.hpp"

namespace frameloom {
namespace {

constexpr double default_frame_rate = 30;

Stage choose_stage(const vulkan::Backend& backend, const PostOptions& options) {
    if (options.stage) return *options.stage;
    if (!backend.options().host_submits) return measure_faster_stage(backend.handles(), options.cache_folder);
    return backend.properties().deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ? Stage::fragment : Stage::compute;
}

}  // namespace

struct PostStack::State {
    State(vulkan::Backend& borrowed, Recipe recipe, PostOptions options)
        : backend(borrowed),
          build_options{.stage = choose_stage(borrowed, options),
                        .fuse = options.fuse,
                        .half_rounding = post::half_rounding_of(borrowed, options.cache_folder)},
          cache(options.cache_folder),
          configuration(std::move(recipe), std::move(options.settings)) {}
    ~State() { backend.retire(std::move(chain)); }
    State(const State&) = delete;
    State& operator=(const State&) = delete;

    [[nodiscard]] post::BuiltChain& planned() const {
        if (!chain) throw Error(ErrorCode::wrong_state, "the post stack has no plan before its first frame");
        return *chain;
    }

    [[nodiscard]] post::Inheritance inheritance() const { return chain ? chain->inheritance() : post::Inheritance{}; }

    // Nothing changes until the new chain and its targets are all there.
    void rebuild(Configuration changed, Plan plan, post::Feed feed, const post::Inheritance& earlier) {
        auto built = std::make_shared<post::BuiltChain>(backend, std::move(plan), std::move(feed), build_options,
                                                        earlier, cache);
        pairs = pairs_for(built->plan(), changed.edits());
        configuration = std::move(changed);
        if (chain) backend.retire(std::move(chain));
        chain = std::move(built);
    }

    void fit_to(post::Feed feed) {
        Configuration fitted = configuration;
        try {
            Plan plan = fitted.plan(feed.chain_inputs());
            rebuild(std::move(fitted), std::move(plan), std::move(feed), inheritance());
        } catch (const UnknownPass& unknown) {
            // An edit from before the first frame, which the host has no way to take back.
            configuration.edits().forget(unknown.name);
            throw;
        }
    }

    void change(Configuration changed, const post::Inheritance& earlier) {
        if (!chain) {
            configuration = std::move(changed);
            return;
        }
        post::Feed feed = chain->feed();
        Plan plan = changed.plan(feed.chain_inputs());
        // The taps were the last frame's, and must not keep their passes from going.
        std::erase_if(feed.taps, [&](const std::string& tap) { return plan.find(tap) == nullptr; });
        rebuild(std::move(changed), std::move(plan), std::move(feed), earlier);
    }

    void change_setting(std::string_view name, std::optional<Value> value) {
        Configuration changed = configuration;
        const bool is_structural = changed.set(name, std::move(value));
        if (is_structural || !chain) return change(std::move(changed), inheritance());
        chain->update_settings(changed.recipe(), changed.settings());
        changed.confirm();
        configuration = std::move(changed);
    }

    template <class Edit>
    void edit(const Edit& make_edit) {
        Configuration changed = configuration;
        make_edit(changed.edits());
        change(std::move(changed), inheritance());
    }

    post::PersistentPairs pairs_for(const Plan& plan, const Edits& edits) {
        post::PersistentPairs kept;
        for (const auto& pair : pairs) {
            if (edits.is_disabled(pair.first)) kept.insert(pair);
        }
        bool all_hold_last_frame = true;
        for (const PlannedPass* pass : plan.persistent_passes()) {
            const std::string& name = pass->spec.name;
            const auto old = pairs.find(name);
            const bool fits = old != pairs.end() && old->second->shape() == pass->shape;
            kept[name] = fits ? old->second : std::make_shared<post::PersistentPair>(backend, name, pass->shape);
            all_hold_last_frame = all_hold_last_frame && fits && !configuration.edits().is_disabled(name);
        }
        if (!all_hold_last_frame) clock.invalidate();
        return kept;
    }

    post::FrameValues begin_frame(const FrameInfo& frame) {
        const std::uint64_t index = clock.begin(frame, chain->plan().input.extent);
        last_backend_frame = backend.frame().number;
        for (const auto& [name, pair] : pairs) {
            if (configuration.edits().is_disabled(name)) continue;
            pair->begin_frame(index, *last_backend_frame);
            clock.expect_write(pair->target_image(), *last_backend_frame);
        }
        return {
            .index = index,
            .time = frame.time.value_or(static_cast<double>(index) / default_frame_rate),
            .pointer = frame.pointer,
            .far_depth = frame.reversed_depth ? 0.0F : 1.0F,
            .reprojection = clock.history().reprojection(),
            .history_params = clock.history().params(),
        };
    }

    vulkan::Backend& backend;
    post::BuildOptions build_options;
    shader::Cache cache;
    Configuration configuration;
    std::shared_ptr<post::BuiltChain> chain;
    post::PersistentPairs pairs;
    post::Clock clock;
    std::optional<std::uint64_t> last_backend_frame;
};

PostStack::PostStack(vulkan::Backend& backend, Recipe recipe, PostOptions options)
    : state_(std::make_unique<State>(backend, std::move(recipe), std::move(options))) {}
PostStack::~PostStack() = default;
PostStack::PostStack(PostStack&&) noexcept = default;
PostStack& PostStack::operator=(PostStack&&) noexcept = default;

Handle<vulkan::Image> PostStack::add_to(vulkan::Graph& graph, const PostInputs& inputs) {
    State& state = *state_;
    if (state.backend.frame().number == state.last_backend_frame) {
        throw Error(ErrorCode::wrong_state,
                    "a post stack was added twice in one frame; begin a frame first, or use a stack for each view");
    }
    if (!state.chain || !state.chain->feed().matches(graph, inputs)) state.fit_to(post::Feed(graph, inputs));
    return state.chain->declare(graph, inputs, state.begin_frame(inputs.frame), state.pairs);
}

void PostStack::set(std::string_view name, Value value) {
    state_->change_setting(name, std::move(value));
}

void PostStack::unset(std::string_view name) {
    state_->change_setting(name, std::nullopt);
}

void PostStack::set_recipe(Recipe recipe) {
    Configuration changed = state_->configuration;
    changed.set_recipe(std::move(recipe));
    post::Inheritance earlier = state_->inheritance();
    earlier.shaders.clear();  // The same text may now include something else.
    state_->change(std::move(changed), earlier);
}

void PostStack::insert_before(std::string_view name, PassSpec pass) {
    state_->edit([&](Edits& edits) { edits.insert_before(name, std::move(pass)); });
}

void PostStack::insert_after(std::string_view name, PassSpec pass) {
    state_->edit([&](Edits& edits) { edits.insert_after(name, std::move(pass)); });
}

void PostStack::replace(std::string_view name, PassSpec pass) {
    state_->edit([&](Edits& edits) { edits.replace(name, std::move(pass)); });
}

void PostStack::remove(std::string_view name) {
    state_->edit([&](Edits& edits) { edits.remove(name); });
}

void PostStack::set_enabled(std::string_view name, bool enabled) {
    state_->edit([&](Edits& edits) { edits.set_enabled(name, enabled); });
}

Handle<vulkan::Image> PostStack::state(vulkan::Graph& graph, std::string_view name) {
    const auto pair = state_->pairs.find(name);
    if (pair == state_->pairs.end()) {
        throw Error(ErrorCode::invalid_argument, concat("the chain has no persistent pass '", name, "'",
                                                        state_->chain ? "" : " before its first frame"));
    }
    return pair->second->latest(graph);
}

void PostStack::reset_state() {
    post::PersistentPairs fresh;
    for (const auto& [name, pair] : state_->pairs) {
        fresh[name] = std::make_shared<post::PersistentPair>(state_->backend, name, pair->shape());
    }
    state_->pairs = std::move(fresh);
    invalidate_history();
}

void PostStack::invalidate_history() {
    state_->clock.invalidate();
}

const Recipe& PostStack::recipe() const {
    return state_->configuration.recipe();
}

const Values& PostStack::settings() const {
    return state_->configuration.settings();
}

const Plan& PostStack::plan() const {
    return state_->planned().plan();
}

std::vector<PassStatus> PostStack::status() const {
    return state_->planned().status();
}

const std::vector<std::string>& PostStack::warnings() const {
    return state_->planned().warnings();
}

std::vector<std::filesystem::path> PostStack::files() const {
    std::set<std::filesystem::path> files(recipe().files.begin(), recipe().files.end());
    for (const auto& [key, compiled] : state_->inheritance().shaders) {
        files.insert(compiled->files.begin(), compiled->files.end());
    }
    return {files.begin(), files.end()};
}

std::uint64_t PostStack::persistent_bytes() const {
    std::uint64_t bytes = 0;
    for (const auto& [name, pair] : state_->pairs) bytes += pair->bytes();
    return bytes;
}

}  // namespace frameloom
