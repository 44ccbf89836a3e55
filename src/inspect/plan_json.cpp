#include <nlohmann/json.hpp>

#include "frameloom/inspect/report.hpp"

namespace frameloom {
namespace {

using PlanJson = nlohmann::ordered_json;

PlanJson shape_json(const Shape& shape) {
    return {{"width", shape.extent.width},
            {"height", shape.extent.height},
            {"format", to_string(shape.format)},
            {"mips", shape.mips}};
}

PlanJson planned_pass_json(const PlannedPass& pass) {
    PlanJson json{{"name", pass.spec.name}};
    json.update(shape_json(pass.shape));
    for (const PlannedInput& input : pass.inputs) {
        json["inputs"].push_back(
            {{"sampler", input.sampler}, {"from", input.from}, {"previous_frame", input.previous_frame}});
    }
    json["last_consumer"] = pass.last_consumer;
    json["slot"] = pass.slot;
    json["offset"] = pass.offset;
    json["persistent"] = pass.spec.persistent;
    json["frame_history"] = pass.spec.frame_history;
    return json;
}

PlanJson slot_json(const Slot& slot, const Plan& plan) {
    PlanJson json = shape_json(slot.shape);
    json["images"] = slot.images();
    json["bytes"] = slot.bytes();
    for (const std::size_t index : slot.passes) json["passes"].push_back(plan.passes[index].spec.name);
    return json;
}

}  // namespace

std::string to_json(const Plan& plan) {
    PlanJson json{{"version", 1}, {"input", shape_json(plan.input)}};
    json["input"].erase("mips");
    for (const PlannedPass& pass : plan.passes) json["passes"].push_back(planned_pass_json(pass));
    for (const Slot& slot : plan.slots) json["slots"].push_back(slot_json(slot, plan));
    json["skipped"] = PlanJson::array();
    for (const SkippedPass& pass : plan.skipped) {
        json["skipped"].push_back({{"name", pass.name}, {"reason", pass.reason}});
    }
    json["bytes"] = {{"naive", plan.bytes.naive},
                     {"unshared", plan.bytes.unshared},
                     {"planned", plan.bytes.planned},
                     {"heap", plan.bytes.heap},
                     {"peak_live", plan.bytes.peak_live}};
    // The name of an mpv pass need not be UTF-8.
    return json.dump(2, ' ', false, PlanJson::error_handler_t::replace) + "\n";
}

}  // namespace frameloom
