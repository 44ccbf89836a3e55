#include "viewer/live_chain.hpp"

#include <algorithm>
#include <cmath>

#include "frameloom/effects/convert.hpp"

#include "cli/messages.hpp"
#include "media/pixel_aspect.hpp"
#include "run/gpu.hpp"

namespace frameloom::app {
namespace {

constexpr std::chrono::milliseconds poll_interval{100};
constexpr std::chrono::milliseconds retry_interval{500};
constexpr int retry_idle_ratio = 4;  // The rest after a failed load, in lengths of that load.
constexpr double time_smoothing = 0.1;

const PlannedResource* find_resource(const Plan& plan, const std::string& name) {
    const auto is_named = [&](const PlannedResource& resource) { return resource.spec.name == name; };
    const auto found = std::ranges::find_if(plan.resources, is_named);
    return found == plan.resources.end() ? nullptr : &*found;
}

bool can_show(const Plan& plan, const std::string& name) {
    return name == chain_input || plan.find(name) != nullptr || find_resource(plan, name) != nullptr;
}

// The chain and the conversions share one measurement.
PostOptions shared_post_options(const vulkan::Backend& backend, const GpuOptions& gpu, Values settings) {
    PostOptions options = post_options(gpu, std::move(settings));
    if (!options.stage) options.profile = measure_device(backend, options);
    return options;
}

Recipe planes_to_stored_rgb() {
    const auto nothing = [](const ChainInputs&, const Values&) { return Chain{}; };
    return effects::from_planes({.make = nothing, .input_color = ColorMode::stored});
}

PostStack srgb_converter(vulkan::Backend& backend, PostOptions options) {
    options.settings.clear();
    return {backend, effects::convert_encoding(Encoding{}.as_stored(), Format::rgba16f), std::move(options)};
}

}  // namespace

LiveChain::LiveChain(vulkan::Backend& backend, const ViewOptions& options, const LoadedChain& chain, Playback& playback)
    : backend_(backend),
      options_(options),
      playback_(playback),
      key_frames_(chain.key_frames),
      post_(shared_post_options(backend, options.gpu, chain.settings)),
      stack_(backend, video::for_pictures(chain.recipe), post_),
      uploader_(backend, post_),
      shown_to_srgb_(srgb_converter(backend, post_)),
      input_to_srgb_(srgb_converter(backend, post_)) {
    post_.settings.clear();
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
    const bool saves = std::exchange(wants_save_, false);
    if (saves) attempt(setting_error_, [this] { save(); });
    return reloaded || saves || renders || !works || was_playing != playback_.is_playing();
}

ViewClock::time_point LiveChain::next_update() const {
    return is_stale_ || wants_save_ ? ViewClock::now() : std::min(next_poll_, playback_.next_update());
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
        key_frames_.forget(name);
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
    stack_.set_recipe(video::for_pictures(load_chain({.chains = options_.chain.chains}).recipe));
    key_frames_.keep_those_of(stack_);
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
    const InputFrame& frame = playback_.frame();
    if (!shown_.empty() && !can_show(stack_.plan(), shown_)) shown_.clear();
    key_frames_.apply(stack_, frame.moment.index, frame.seconds);
    graph_.reset();
    backend_.begin_frame();
    Pictures pictures = add_passes(frame);
    backend_.submit(backend_.compile(graph_));
    backend_.wait_idle();

    pictures_ = std::move(pictures);

    run_error_.clear();
    note_status();
}

void LiveChain::save() {
    const std::string stem = "frameloom-" + std::to_string(playback_.frame().moment.index);
    print_note("saved '" + save_picture(backend_, pictures_.shown, stem) + "'");
    setting_error_.clear();
}

Pictures LiveChain::add_passes(const InputFrame& frame) {
    Pictures pictures = pictures_;
    PostInputs inputs = upload(frame);
    if (keeps_input_ || shown_ == chain_input) {
        const ImageHandle input = input_as_rgb(inputs);
        if (keeps_input_) pictures.input.keep(backend_, graph_, input);
        if (shown_ == chain_input) pictures.shown.keep(backend_, graph_, input);
    }
    if (!shown_.empty() && shown_ != chain_input) inputs.taps = {shown_};
    inputs.on_tap = [&](const PlannedPass&, ImageHandle target) { pictures.shown.keep(backend_, graph_, target); };
    inputs.on_resource_tap = [&](const PlannedResource& resource, ImageOrBuffer tapped) {
        pictures.shown.keep(backend_, graph_, resource, tapped);
    };

    const ImageHandle output = stack_.add_to(graph_, inputs);
    if (shown_.empty()) {
        pictures.shown.keep(backend_, graph_, output);
    } else {
        graph_.finalize(output, vulkan::access::sampled);  // So that every pass still runs, and is timed.
    }
    note_encodings(pictures, frame.picture, inputs.frame.planes.has_value());
    pictures.shown.pixel_aspect = find_resource(stack_.plan(), shown_) != nullptr
                                      ? 1
                                      : scaled_pixel_aspect(frame.pixel_aspect(playback_.files().info()),
                                                            frame.picture.upright_extent(), pictures.shown.extent());
    pictures.shown.prepare(backend_, graph_, shown_to_srgb_);
    if (keeps_input_) pictures.input.prepare(backend_, graph_, input_to_srgb_);
    return pictures;
}

void LiveChain::note_encodings(Pictures& pictures, const Picture& source, bool has_planes) const {
    const Plan& plan = stack_.plan();
    const PlannedPass* pass = shown_.empty() ? &plan.output() : plan.find(shown_);
    pictures.input.encoding = plan.input_encoding;
    if (has_planes) pictures.input.encoding = plan.input_encoding.as_stored();
    pictures.input.has_alpha = source.format.has_alpha();
    const PlannedResource* resource = find_resource(plan, shown_);
    pictures.shown.encoding = pass != nullptr       ? pass->encoding
                              : resource != nullptr ? resource->spec.encoding
                                                    : pictures.input.encoding;
    // Between passes, alpha may hold anything.
    pictures.shown.has_alpha = source.format.has_alpha() && (shown_ == chain_input || pass == &plan.output());
}

PostInputs LiveChain::upload(const InputFrame& frame) {
    PostInputs inputs = uploader_.add_to(graph_, frame.inputs(), stack_.recipe().input_color);
    inputs.read_only_result = true;
    inputs.frame.pointer = pointer_;
    if (std::exchange(was_pressed_, false)) inputs.frame.pointer[2] = 1;
    return inputs;
}

ImageHandle LiveChain::input_as_rgb(const PostInputs& inputs) {
    if (!inputs.frame.planes) return inputs.input;
    if (!planes_to_rgb_) planes_to_rgb_.emplace(backend_, planes_to_stored_rgb(), post_);
    PostInputs stored = inputs;
    if (stored.frame.encoding) stored.frame.encoding = stored.frame.encoding->as_stored();
    return planes_to_rgb_->add_to(graph_, stored);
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
