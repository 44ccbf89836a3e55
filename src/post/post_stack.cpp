#include "frameloom/post/post_stack.hpp"

#include <set>

#include "chain/configuration.hpp"
#include "core/text.hpp"
#include "post/built_chain.hpp"
#include "post/clock.hpp"
#include "post/measure.hpp"

namespace frameloom {

struct PostStack::State {
    State(vulkan::Backend& borrowed, Recipe recipe, PostOptions options)
        : backend(borrowed),
          step_options(post::choose_step_options(borrowed, options)),
          cache(options.cache_folder),
          executor(std::move(options.executor)),
          configuration(std::move(recipe), std::move(options.settings)) {}
    ~State() { backend.retire(std::move(chain)); }
    State(const State&) = delete;
    State& operator=(const State&) = delete;

    [[nodiscard]] post::BuiltChain& planned() const {
        if (!chain) throw Error(ErrorCode::wrong_state, "the post stack has no plan before its first frame");
        return *chain;
    }

    [[nodiscard]] post::Reusable reusable() const { return chain ? chain->reusable() : post::Reusable{}; }

    // Nothing changes until the new chain and its targets are all there.
    void rebuild(Configuration changed, Plan plan, post::InputLayout layout, const post::Reusable& earlier) {
        auto built = std::make_shared<post::BuiltChain>(backend, std::move(plan), std::move(layout), step_options,
                                                        earlier, steps::Compiler{cache, executor});
        kept = kept_for(*built, changed.edits());
        configuration = std::move(changed);
        if (chain) backend.retire(std::move(chain));
        chain = std::move(built);
    }

    void fit_to(post::InputLayout layout) {
        Configuration fitted = configuration;
        try {
            Plan plan = fitted.plan(layout.chain_inputs());
            rebuild(std::move(fitted), std::move(plan), std::move(layout), reusable());
        } catch (const UnknownPass& unknown) {
            // An edit from before the first frame, which the host has no way to take back.
            configuration.edits().forget(unknown.name);
            throw;
        }
    }

    void change(Configuration changed, const post::Reusable& earlier) {
        if (!chain) {
            configuration = std::move(changed);
            return;
        }
        post::InputLayout layout = chain->layout();
        Plan plan = changed.plan(layout.chain_inputs());
        // The taps were the last frame's, and must not keep their passes from going.
        std::erase_if(layout.taps, [&](const std::string& tap) { return plan.find(tap) == nullptr; });
        rebuild(std::move(changed), std::move(plan), std::move(layout), earlier);
    }

    void change_setting(std::string_view name, std::optional<Value> value) {
        Configuration changed = configuration;
        const bool is_structural = changed.set(name, std::move(value));
        if (is_structural || !chain) return change(std::move(changed), reusable());
        chain->update_settings(changed.recipe(), changed.settings());
        changed.confirm();
        configuration = std::move(changed);
    }

    template <class Edit>
    void edit(const Edit& make_edit) {
        Configuration changed = configuration;
        make_edit(changed.edits());
        change(std::move(changed), reusable());
    }

    post::KeptResources kept_for(const post::BuiltChain& built, const Edits& edits) {
        post::KeptResources next;
        for (const auto& entry : kept) {
            if (edits.is_disabled(entry.first)) next.insert(entry);
        }
        bool all_hold_last_frame = true;
        for (const post::KeptSpec& spec : built.kept_specs()) {
            const auto old = kept.find(spec.name);
            const bool serves = old != kept.end() && old->second->serves(spec);
            next[spec.name] = serves ? old->second : std::make_shared<post::KeptResource>(backend, spec);
            if (spec.frames_kept > 0 && (!serves || configuration.edits().is_disabled(spec.name)))
                all_hold_last_frame = false;
        }
        if (!all_hold_last_frame) clock.invalidate();
        return next;
    }

    // The output's if the input's may change under a history that is kept at the output's.
    [[nodiscard]] Extent history_size() const {
        const Plan& plan = chain->plan();
        const auto keeps_output = [](const PlannedPass& pass) {
            return pass.spec.persistent && pass.spec.size == Size::of_output();
        };
        const bool follows_output = chain->layout().size_varies || std::ranges::any_of(plan.passes, keeps_output);
        return follows_output ? chain->layout().output_size.value_or(plan.input.extent) : plan.input.extent;
    }

    steps::FrameValues begin_frame(const FrameInfo& frame) {
        const steps::FrameValues values = clock.begin(frame, chain->plan().input.extent, history_size());
        last_backend_frame = backend.frame().number;
        for (const post::KeptSpec& spec : chain->kept_specs()) {
            if (spec.frames_kept == 0) continue;
            const std::shared_ptr<post::KeptResource>& resource = kept.at(spec.name);
            resource->begin_frame(values.index, *last_backend_frame);
            clock.advance_with(resource);
        }
        return values;
    }

    vulkan::Backend& backend;
    steps::StepOptions step_options;
    shader::Cache cache;
    Executor executor;
    Configuration configuration;
    std::shared_ptr<post::BuiltChain> chain;
    post::KeptResources kept;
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
    if (!state.chain || !state.chain->layout().matches(graph, inputs)) state.fit_to(post::InputLayout(graph, inputs));
    return state.chain->declare(graph, inputs, state.begin_frame(inputs.frame), state.kept);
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
    post::Reusable earlier = state_->reusable();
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
    const auto found = state_->kept.find(name);
    if (found == state_->kept.end() || !found->second->spec().is_state ||
        found->second->spec().description.buffer_bytes > 0) {
        throw Error(ErrorCode::invalid_argument, concat("the chain has no persistent pass or image '", name, "'",
                                                        state_->chain ? "" : " before its first frame"));
    }
    return found->second->latest(graph).image;
}

void PostStack::reset_state() {
    post::KeptResources fresh = state_->kept;
    for (auto& [name, resource] : fresh) {
        if (resource->spec().is_state)
            resource = std::make_shared<post::KeptResource>(state_->backend, resource->spec());
    }
    state_->kept = std::move(fresh);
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
    for (const auto& [key, compiled] : state_->reusable().shaders) {
        files.insert(compiled->files.begin(), compiled->files.end());
    }
    return {files.begin(), files.end()};
}

std::uint64_t PostStack::persistent_bytes() const {
    std::uint64_t bytes = 0;
    for (const auto& [name, resource] : state_->kept) bytes += resource->spec().is_state ? resource->bytes() : 0;
    return bytes;
}

}  // namespace frameloom
