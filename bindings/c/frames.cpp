#include <list>

#include "frameloom/inspect/report.hpp"

#include "chain.hpp"
#include "pictures.hpp"

namespace frameloom::c {
namespace {

// A caller's frame in the library's terms.
struct Job {
    Job(const frameloom_frame* given, bool reads_pixels) {
        const frameloom_frame frame = read(given, "frame");
        const frameloom_picture input = read(frame.input, "a frame's input");
        const frameloom_picture output =
            frame.output != nullptr ? read(frame.output, "a frame's output") : frameloom_picture{};
        if (reads_pixels) required(static_cast<const char*>(input.planes[0]), "an input's first plane");
        inputs = {.picture = picture_of(input), .frame = frame_at(frame.time, frame.frame_rate)};
        if (output.width > 0 || output.height > 0) inputs.frame.output_size = {output.width, output.height};
        inputs.frame.output_encoding = encoding_named(output.color);
        for (const frameloom_picture* each : list(frame.further_inputs, frame.further_input_count, "further_inputs"))
            add_input(read(each, "a further input"), reads_pixels);

        const frameloom_picture& like = output.layout != nullptr ? output : input;
        request.output = format_of(like);
        for (const char* tap : list(frame.taps, frame.tap_count, "taps"))
            request.taps.push_back(required_text(tap, "a tap"));
        pending = {
            like.layout, {.sample = like.sample, .bits = like.bits, .full_range = like.full_range}, request.taps};
    }

    void add_input(const frameloom_picture& picture, bool reads_pixels) {
        const std::string name = required_text(picture.name, "a further input's name");
        const video::Picture given = picture_of(picture);
        inputs.externals[name.starts_with('@') ? name : "@" + name] =
            reads_pixels ? PixelView(further.emplace_back(video::to_pixels(given)))
                         : PixelView{given.extent, video::chain_format(given.format.type, ColorMode::stored)};
    }

    video::FrameInputs inputs;
    std::list<Pixels> further;
    video::FrameRequest request;
    PendingFrame pending;
};

struct OwnedResult : frameloom_result {
    OwnedResult(std::shared_ptr<OwnDevice> owner, video::FrameResults results, PendingFrame frame)
        : device(std::move(owner)), asked(std::move(frame)), pixels{*results.output} {
        asked.output.layout = asked.layout.c_str();
        pictures.push_back(with_pixels(asked.output, pixels.back()));
        for (const std::string& name : asked.taps) {
            pixels.push_back(video::to_picture(results.taps.at(name), {},
                                               video::interleaved_format("rgba", video::SampleType::float32)));
            const frameloom_picture floats{.name = name.c_str(), .layout = "rgba", .sample = FRAMELOOM_FLOAT32};
            tap_pictures.push_back(&pictures.emplace_back(with_pixels(floats, pixels.back())));
        }
        static_cast<frameloom_result&>(*this) = {sizeof(frameloom_result), &pictures.front(), tap_pictures.data(),
                                                 tap_pictures.size()};
    }

    std::shared_ptr<OwnDevice> device;
    PendingFrame asked;
    std::vector<video::Picture> pixels;
    std::list<frameloom_picture> pictures;
    std::vector<const frameloom_picture*> tap_pictures;
};

std::string report(const Plan& plan, std::int32_t form) {
    if (form == FRAMELOOM_PLAN_TEXT) return to_text(plan);
    if (form == FRAMELOOM_PLAN_JSON) return to_json(plan);
    if (form == FRAMELOOM_PLAN_DOT) return to_dot(plan);
    if (form == FRAMELOOM_PLAN_HTML) return to_html(plan);
    refuse("a plan has no form " + std::to_string(form));
}

void submit(frameloom_chain& chain, Job job) {
    if (chain.host) throw Error(ErrorCode::wrong_state, "a chain that is attached to a device can only record");
    if (!chain.own) chain.own = std::make_shared<OwnDevice>(chain.device_name);
    if (!chain.has_run)
        chain.processor.emplace(chain.own->backend, chain.recipe, video::ProcessorOptions{chain.options});
    chain.processor->submit(job.inputs, job.request);
    chain.has_run = true;
    chain.pending.push_back(std::move(job.pending));
}

frameloom_result* receive(frameloom_chain& chain) {
    if (chain.pending.empty()) throw Error(ErrorCode::wrong_state, "no frame is pending; submit one before receiving");
    video::FrameResults results = chain.processor->receive();
    PendingFrame frame = std::move(chain.pending.front());
    chain.pending.pop_front();
    return new OwnedResult(chain.own, std::move(results), std::move(frame));
}

}  // namespace
}  // namespace frameloom::c

namespace c = frameloom::c;

frameloom_error* frameloom_chain_plan(frameloom_chain* chain, const frameloom_frame* frame, int32_t form,
                                      const char** text) {
    return c::guarded([&] {
        const frameloom::Recipe& recipe = c::required(chain, "chain").recipe;
        chain->text =
            c::report(frameloom::video::plan_frame(recipe, c::Job(frame, false).inputs, chain->options.settings), form);
        c::required(text, "text") = chain->text.c_str();
    });
}

frameloom_error* frameloom_chain_submit(frameloom_chain* chain, const frameloom_frame* frame) {
    return c::guarded([&] { c::submit(c::required(chain, "chain"), c::Job(frame, true)); });
}

frameloom_error* frameloom_chain_receive(frameloom_chain* chain, frameloom_result** result) {
    return c::guarded([&] {
        c::required(result, "result") = nullptr;
        *result = c::receive(c::required(chain, "chain"));
    });
}

void frameloom_result_free(frameloom_result* result) {
    delete static_cast<c::OwnedResult*>(result);
}
