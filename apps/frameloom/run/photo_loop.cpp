#include "run/photo_loop.hpp"

#include <algorithm>
#include <deque>

#include "cli/messages.hpp"
#include "media/interrupt.hpp"
#include "media/ordered_work.hpp"
#include "run/destination.hpp"
#include "run/dither.hpp"
#include "run/gpu.hpp"
#include "run/overwrites.hpp"

namespace frameloom::app {
namespace {

// Whether a run of a still would be no more than one frame into one image.
bool is_one_frame_to_an_image(const RunOptions& options) {
    const FilePattern output(options.output.file);
    const RangeOptions& range = options.frames;
    const ProbeOptions& probes = options.probes;
    return is_image_name(output.path()) && !output.is_numbered() && range.start == Position{} && !range.end &&
           range.count.value_or(1) == 1 && !range.part && probes.dumps.empty() && probes.dump_folder.empty() &&
           !probes.find_nan && !options.timings && options.output.encoder.container.empty() &&
           options.stats_file.empty();
}

// A file on its way. After a failure it only keeps its place in the order.
struct Photograph {
    const FileJob* job = nullptr;
    std::exception_ptr failure;
    std::optional<InputFrame> frame;  // None, and no failure, if the file is no still.
    Recipe recipe;
    Plan plan;
    std::unique_ptr<Destination> destination;
    std::unique_ptr<FrameSink> sink;
};

void open_photograph(Photograph& photograph, const RunOptions& options, LoadedChain chain) {
    std::error_code unknown;
    // A pipe could not be opened again.
    if (options.input.file.empty() || options.input.file == "-" ||
        std::filesystem::is_other(options.input.file, unknown))
        return;
    InputFiles inputs(options.input, options.chain, {.end = 1, .gives_notes = false});
    if (!inputs.info().is_endless) return;
    const Opening opening = open_range(options.frames, inputs, options.input.file);
    InputFrame& frame = photograph.frame.emplace(opening.frames.front());
    chain.fit_to_files(frame.picture, options.output.file);
    photograph.plan = chain.plan(frame.inputs());
    inputs.check_supplies(photograph.plan);
    refuse_overwrites(options, chain.recipe.files, {});
    photograph.recipe = std::move(chain.recipe);
    photograph.destination = std::make_unique<Destination>(options.output);
    OpenOutput output = photograph.destination->open(photograph.plan, opening, inputs.info(), false);
    frame.info.output_encoding = output.color.conversion_of(photograph.plan.output().encoding, frame.picture);
    photograph.sink = std::move(output.sink);
}

// The device, and the photographs that are on it or are being encoded from its memory.
class PhotoRenderer {
public:
    PhotoRenderer(const RunOptions& options, const Recipe& recipe, const Values& settings, const FileEnded& on_end)
        : on_end_(on_end),
          dither_(options.output.encoder.dither),
          device_(vkGetInstanceProcAddr, device_options(options.gpu)),
          backend_(device_.handles(), backend_options(options.gpu, false)),
          processor_(backend_, recipe, {post_options(options.gpu, settings)}) {}

    void add(Photograph photograph) {
        if (processor_.full()) receive();
        if (!photograph.failure) photograph.failure = failure_of([&] { submit(photograph); });
        on_device_.push_back(std::move(photograph));
    }

    void finish() {
        while (!on_device_.empty()) receive();
        while (writing_.pending() > 0) end_oldest();
    }

private:
    void submit(Photograph& photograph) {
        PostStack& stack = processor_.stack();
        if (stack.recipe().input_color != photograph.recipe.input_color)
            stack.set_recipe(video::for_pictures(photograph.recipe));
        stack.reset_state();
        InputFrame& frame = *photograph.frame;
        const bool has_alpha =
            frame.picture.format.has_alpha() && format_info(photograph.plan.output().shape.format).channels == 4;
        video::FrameRequest request = photograph.sink->request(has_alpha);
        request.dither = dithers(dither_, frame.picture.format, request.output.value());
        processor_.submit(frame.inputs(), request);
        if (!std::exchange(has_warned_, true)) std::ranges::for_each(stack.warnings(), print_warning);
        frame = {.moment = frame.moment};
    }

    // Passes on the oldest that was submitted, and the failures before it.
    void receive() {
        for (bool is_failed = true; is_failed && !on_device_.empty(); on_device_.pop_front()) {
            is_failed = on_device_.front().failure != nullptr;
            write(std::move(on_device_.front()), is_failed ? Picture{} : processor_.receive().output.value());
        }
        fail_on_findings(device_);
    }

    void write(Photograph photograph, Picture result) {
        at_once_ = std::min(at_once_, threads_for_images(result));
        while (writing_.pending() > at_once_) end_oldest();
        writing_.start([kept = std::move(photograph), picture = std::move(result)]() -> Ending {
            const auto save = [&] {
                kept.sink->write(picture, kept.frame->moment);
                kept.sink->finish(true);
                kept.destination->staging()->commit();
            };
            return {kept.job, kept.failure ? kept.failure : failure_of(save)};
        });
    }

    void end_oldest() {
        const Ending ending = writing_.take();
        on_end_(ending.job->input, ending.failure);
    }

    struct Ending {
        const FileJob* job = nullptr;
        std::exception_ptr failure;
    };

    const FileEnded& on_end_;
    Dither dither_;
    vulkan::Device device_;
    vulkan::Backend backend_;
    video::Processor processor_;
    bool has_warned_ = false;
    std::deque<Photograph> on_device_;
    std::size_t at_once_ = threads_for_images({});  // For the largest result so far.
    OrderedWork<Ending> writing_{at_once_};
};

}  // namespace

std::vector<FileJob> run_photographs(const std::vector<FileJob>& jobs, const RunOptions& options,
                                     const LoadedChain& chain, const FileEnded& on_end) {
    if (!is_one_frame_to_an_image(options)) return jobs;
    std::vector<FileJob> others;
    std::optional<PhotoRenderer> renderer;
    OrderedWork<Photograph> reading(threads_for_images({}));
    std::size_t at_once = reading.threads();  // For the largest picture so far, once there is one.
    for (auto next = jobs.begin(); (next != jobs.end() || reading.pending() > 0) && !interrupted();) {
        for (; next != jobs.end() && reading.pending() <= (renderer ? at_once : 1); ++next) {
            reading.start([&, job = &*next] {
                Photograph photograph{job};
                photograph.failure = failure_of([&] { open_photograph(photograph, job->apply_to(options), chain); });
                return photograph;
            });
        }
        Photograph photograph = reading.take();
        if (photograph.frame) at_once = std::min(at_once, threads_for_images(photograph.frame->picture));
        if (!photograph.failure && photograph.frame && !renderer) {
            print_plan_notes(photograph.plan, options.chain);
            renderer.emplace(options, photograph.recipe, chain.settings, on_end);
        }
        if (!photograph.failure && !photograph.frame) {
            others.push_back(*photograph.job);
        } else if (renderer) {
            renderer->add(std::move(photograph));
        } else {
            on_end(photograph.job->input, photograph.failure);
        }
    }
    if (renderer) renderer->finish();
    return others;
}

}  // namespace frameloom::app
