#include "jobs/chain_memory.hpp"

#include <algorithm>

namespace frameloom::app {
namespace {

bool compares_with_last_frame(const PassSpec& pass) {
    return pass.frame_history || std::ranges::any_of(pass.bind, [](const BoundValue& value) {
               return value.meaning == Meaning::time_delta || value.meaning == Meaning::reprojection ||
                      value.meaning == Meaning::history_params;
           });
}

}  // namespace

// Without feedback a value goes through each pass at most once, so their ages add up to a bound.
ChainMemory memory_of(const Plan& plan) {
    ChainMemory memory;
    for (std::size_t index = 0; index < plan.passes.size(); ++index) {
        const PlannedPass& pass = plan.passes[index];
        std::uint32_t age = compares_with_last_frame(pass.spec) ? 1 : 0;
        for (const PlannedInput& input : pass.inputs) {
            age = std::max(age, input.age);
            if (input.pass >= index && memory.feedback.empty()) memory.feedback = "pass '" + input.from + "'";
        }
        memory.frames += age;
    }
    for (const PlannedResource& resource : plan.resources) {
        const bool accumulates = resource.spec.persistent && !resource.is_texture;
        if (accumulates && memory.feedback.empty()) memory.feedback = "resource '" + resource.spec.name + "'";
    }
    return memory;
}

}  // namespace frameloom::app
