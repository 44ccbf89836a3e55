#include "viewer/live_chain.hpp"

#include <algorithm>
#include <cmath>

#include "frameloom/effects/convert.hpp"

#include "cli/messages.hpp"
#include "media/color.hpp"
#include "run/gpu.hpp"

namespace frameloom::app {
namespace {

constexpr std::chrono::milliseconds poll_interval{100};
constexpr std::chrono::milliseconds retry_interval{500};
constexpr int retry_idle_ratio = 4;  // The rest after a failed load, in lengths of that load.
constexpr double time_smoothing = 0.1;

Recipe with_output_scaling(const Recipe& recipe) {
    return sequence({recipe, effects::scale({.color = result_color(recipe)})});
}

Recipe planes_to_stored_rgb() {
    const auto nothing = [](const ChainInputs&, const Values&) { return Chain{}; };
    return effects::from_planes({.make = nothing, .input_color = ColorMode::stored});
}

}  // namespace

LiveChain::LiveChain(vulkan::Backend& backend, const ViewOptions& options, const LoadedChain& chain, Playback& playback)
    : backend_(backend),
      options_(options),
      playback_(playback),
      stack_(backend, with_output_scaling(chain.recipe), post_options(options.gpu, chain.settings)) {
    // The first frame may take seconds, and a file that is saved meanwhile must not be missed.
    const FileWatch::Time now = FileWatch::Time::clock::now();
    watch_.watch(chain.recipe.files, now);
    render();
    watch_.watch(stack_.files(), now);
    std::ranges::for_each(stack_.warnings(), print_warning);
}

bool LiveChain::update() {
    const bool was_playing = playback_.is_playing();
    const bool reloaded = reload_if_due();
    const bool works = attempt(run_error_, [this] { advance(); });
    const bool renders = std::exchange(is_stale_, false);
    if (!works || (renders && !attempt(run_error_, [this] { render(); }))) playback_.set_playing(false);
    return reloaded || renders || !works || was_playing != playback_.is_playing();
}

ViewClock::time_point LiveChain::next_update() const {
    return is_stale_ ? ViewClock::now() : std::min(next_poll_, playback_.next_update());
}

void LiveChain::show(std::string name) {
    is_stale_ |= name != shown_;
    shown_ = std::move(name);
}

void LiveChain::set_keeps_input(bool keeps) {
    is_stale_ |= keeps && !keeps_input_;
    keeps_input_ = keeps;
}

void LiveChain::set_pointer(const std::array<float, 4>& pointer) {
    const bool is_or_was_held = pointer[2] != 0 || pointer_[2] != 0;
    is_stale_ |= !playback_.is_playing() && is_or_was_held && pointer != pointer_;
    was_pressed_ |= pointer[2] != 0 && pointer_[2] == 0;
    pointer_ = pointer;
}

void LiveChain::set(const std::string& name, const std::optional<Value>& value) {
    attempt(setting_error_, [&] {
        value ? stack_.set(name, *value) : stack_.unset(name);
        setting_error_.clear();
        is_stale_ = true;
    });
}

const std::string& LiveChain::error() const {
    if (!load_error_.empty()) return load_error_;
    return run_error_.empty() ? setting_error_ : run_error_;
}

bool LiveChain::reload_if_due() {
    const ViewClock::time_point start = ViewClock::now();
    if (start < next_poll_) return false;
    next_poll_ = start + poll_interval;
    // A load that failed cannot list the files that it would have read, so it is tried again unprompted.
    if (!watch_.poll() && (load_error_.empty() || start < next_retry_)) return false;
    attempt(load_error_, [this] { reload(); });
    const ViewClock::time_point end = ViewClock::now();
    next_retry_ = end + std::max<ViewClock::duration>(retry_interval, retry_idle_ratio * (end - start));
    return true;
}

void LiveChain::reload() {
    const FileWatch::Time read_at = FileWatch::Time::clock::now();
    const Recipe recipe = load_chain({.chains = options_.chain.chains}).recipe;
    playback_.set_color(recipe.input_color);
    try {
        stack_.set_recipe(with_output_scaling(recipe));
    } catch (const Error&) {
        playback_.set_color(stack_.recipe().input_color);
        throw;
    }
    watch_.watch(stack_.files(), read_at);
    load_error_.clear();
    setting_error_.clear();
    is_stale_ = true;
    print_note("reloaded");
    std::ranges::for_each(stack_.warnings(), print_warning);
}

void LiveChain::advance() {
    const Playback::Move move = playback_.update();
    if (move == Playback::Move::restart) stack_.reset_state();
    is_stale_ |= move != Playback::Move::none;
}

void LiveChain::render() {
    const FedFrame& frame = playback_.frame();
    if (shown_ != chain_input && !shown_.empty() && stack_.plan().find(shown_) == nullptr) shown_.clear();
    graph_.reset();
    backend_.begin_frame();
    Pictures pictures = add_passes(frame);
    backend_.submit(backend_.compile(graph_));
    backend_.wait_idle();

    note_colors(pictures, *frame.picture);
    pictures_ = std::move(pictures);
    uploaded_ = frame.picture;
    run_error_.clear();
    note_status();
}

Pictures LiveChain::add_passes(const FedFrame& frame) {
    Pictures pictures = pictures_;
    PostInputs inputs = upload(frame);
    if (keeps_input_ || shown_ == chain_input) {
        const ImageHandle input = input_as_rgb(frame, inputs);
        if (keeps_input_) pictures.input.keep(backend_, graph_, input);
        if (shown_ == chain_input) pictures.shown.keep(backend_, graph_, input);
    }
    if (!shown_.empty() && shown_ != chain_input) inputs.taps = {shown_};
    inputs.on_tap = [&](const PlannedPass&, ImageHandle target) { pictures.shown.keep(backend_, graph_, target); };

    const ImageHandle output = stack_.add_to(graph_, inputs);
    if (shown_.empty()) {
        pictures.shown.keep(backend_, graph_, output);
    } else {
        graph_.finalize(output, vulkan::access::sampled);  // So that every pass still runs, and is timed.
    }
    return pictures;
}

void LiveChain::note_colors(Pictures& pictures, const Picture& source) const {
    const Plan& plan = stack_.plan();
    const PlannedPass* pass = shown_.empty() ? &plan.output() : plan.find(shown_);
    pictures.input.color = source.planes ? ColorMode::stored : stack_.recipe().input_color;
    pictures.input.has_alpha = source.has_alpha;
    pictures.shown.color = pass ? pass_colors(stack_.recipe(), plan)[pass - plan.passes.data()] : pictures.input.color;
    // Between passes, alpha may hold anything.
    pictures.shown.has_alpha = source.has_alpha && (pass == nullptr || pass == &plan.output());
}

PostInputs LiveChain::upload(const FedFrame& frame) {
    const bool is_new = std::exchange(uploaded_, nullptr) != frame.picture || frame.motion || frame.depth;
    const auto add = [&](const std::string& name, PixelView pixels) {
        return uploads_[name].add_to(backend_, graph_, name, pixels, is_new);
    };
    const HostInputs host = frame.host_inputs();
    PostInputs inputs{
        .input = add(std::string(chain_input), host.input), .frame = host.frame, .read_only_result = true};
    for (const auto& [name, pixels] : host.externals) {
        (name == "@motion"  ? inputs.motion
         : name == "@depth" ? inputs.depth
                            : inputs.externals[name]) = add(name, pixels);
    }
    inputs.frame.pointer = pointer_;
    if (std::exchange(was_pressed_, false)) inputs.frame.pointer[2] = 1;
    return inputs;
}

ImageHandle LiveChain::input_as_rgb(const FedFrame& frame, const PostInputs& inputs) {
    if (!frame.picture->planes) return inputs.input;
    if (!planes_to_rgb_) planes_to_rgb_.emplace(backend_, planes_to_stored_rgb(), post_options(options_.gpu, {}));
    return planes_to_rgb_->add_to(graph_, inputs);
}

void LiveChain::note_status() {
    const std::vector<PassStatus> before = std::exchange(status_, stack_.status());
    const bool same_passes = std::ranges::equal(before, status_, {}, &PassStatus::name, &PassStatus::name);
    // The first frame also pays for the driver's warming up.
    if (!same_passes || !playback_.is_playing() || playback_.frame().moment.index <= 1) return;
    for (std::size_t pass = 0; pass < status_.size(); ++pass) {
        status_[pass].gpu_ms = std::lerp(before[pass].gpu_ms, status_[pass].gpu_ms, time_smoothing);
    }
}

bool LiveChain::attempt(std::string& error, const std::function<void()>& work) {
    try {
        work();
        return true;
    } catch (const Error& failure) {
        if (failure.code() == ErrorCode::device_lost) throw;
        if (error != failure.what()) print_error(failure.what());
        error = failure.what();
        return false;
    }
}

}  // namespace frameloom::app
