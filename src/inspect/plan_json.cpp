#include <nlohmann/json.hpp>

#include "frameloom/inspect/report.hpp"

#include "inspect/plan_words.hpp"

namespace frameloom {
namespace {

using PlanJson = nlohmann::ordered_json;

PlanJson shape_json(const Shape& shape) {
    return {{"width", shape.extent.width},
            {"height", shape.extent.height},
            {"format", to_string(shape.format)},
            {"mips", shape.mips}};
}

PlanJson encoding_json(const Encoding& encoding) {
    return {{"kind", to_string(encoding.kind)},
            {"primaries", to_string(encoding.primaries)},
            {"transfer", to_string(encoding.transfer)},
            {"alpha", to_string(encoding.alpha)}};
}

PlanJson bound_value_json(const PlannedValue& value) {
    PlanJson json{{"member", value.member}, {"meaning", to_string(value.meaning)}};
    if (value.meaning == Meaning::frame) json["modulus"] = value.modulus;
    if (value.meaning == Meaning::size || value.meaning == Meaning::target_size) {
        json.update({{"width", value.extent.width}, {"height", value.extent.height}});
    }
    return json;
}

PlanJson planned_resource_json(const PlannedResource& resource) {
    const ResourceSpec& spec = resource.spec;
    PlanJson json{{"name", spec.name}, {"form", to_string(spec.form)}};
    if (spec.form != ResourceForm::buffer) {
        json.update(shape_json(resource.shape));
        json.update({{"depth", spec.depth}, {"encoding", encoding_json(spec.encoding)}});
    }
    json.update({{"bytes", resource.bytes},
                 {"texture", resource.is_texture},
                 {"persistent", spec.persistent},
                 {"frames_kept", resource.frames_kept},
                 {"first_user", resource.first_user},
                 {"last_user", resource.last_user}});
    if (!resource.is_texture) json["offset"] = resource.offset;
    return json;
}

PlanJson planned_pass_json(const PlannedPass& pass, const Plan& plan) {
    PlanJson json{{"name", pass.spec.name}};
    json.update(shape_json(pass.shape));
    for (const PlannedInput& input : pass.inputs) {
        json["inputs"].push_back({{"sampler", input.sampler},
                                  {"from", input.from},
                                  {"previous_frame", input.age == 1},
                                  {"frames_back", input.age},
                                  {"mips", input.levels}});
    }
    json["last_consumer"] = pass.last_consumer;
    json["slot"] = pass.slot;
    json["offset"] = pass.offset;
    json["persistent"] = pass.spec.persistent;
    json["frame_history"] = pass.spec.frame_history;
    json["frames_kept"] = pass.spec.persistent ? plan.slots[pass.slot].frames_kept : 0;
    json["vertex"] = has_vertex_stage(pass);
    json["encoding"] = encoding_json(pass.encoding);
    json["storage"] = PlanJson::array();
    for (const PassStorage& storage : pass.spec.storage) {
        json["storage"].push_back({{"variable", storage.variable}, {"resource", storage.resource}});
    }
    json["bind"] = PlanJson::array();
    for (const PlannedValue& value : pass.bound) json["bind"].push_back(bound_value_json(value));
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
    json["input"]["encoding"] = encoding_json(plan.input_encoding);
    for (const PlannedPass& pass : plan.passes) json["passes"].push_back(planned_pass_json(pass, plan));
    for (const Slot& slot : plan.slots) json["slots"].push_back(slot_json(slot, plan));
    json["resources"] = PlanJson::array();
    for (const PlannedResource& resource : plan.resources) json["resources"].push_back(planned_resource_json(resource));
    json["skipped"] = PlanJson::array();
    for (const SkippedPass& pass : plan.skipped) {
        json["skipped"].push_back({{"name", pass.name},
                                   {"reason", pass.reason},
                                   {"code", skip_code_name(pass.code)},
                                   {"file", pass.location.file},
                                   {"line", pass.location.line}});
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
