#include "vulkan/command_log.hpp"

#include <sstream>

namespace frameloom::vulkan::fake {

std::vector<Part> parts_of(const LoggedBarrier& barrier) {
    std::vector<Part> parts;
    for (std::uint32_t mip = 0; mip < barrier.mip_count; ++mip) {
        for (std::uint32_t layer = 0; layer < barrier.layer_count; ++layer) {
            for (VkImageAspectFlags aspect = 1; aspect <= barrier.aspects; aspect <<= 1) {
                if (barrier.aspects & aspect)
                    parts.push_back({barrier.object, barrier.first_mip + mip, barrier.first_layer + layer, aspect});
            }
        }
    }
    return parts;
}

std::string to_text(const CommandLog& log) {
    std::ostringstream out;
    const auto line = [&](const auto&... words) { ((out << words << ' '), ...) << '\n'; };
    const auto number = [&](Id id) { return id == 0 ? -1 : std::distance(log.objects.begin(), log.objects.find(id)); };
    for (const auto& [id, object] : log.objects) line("object", object.name, object.usage, object.offset);
    for (const Submission& submission : log.submissions) {
        line("queue", submission.queue);
        for (const LoggedSemaphore& one : submission.waits) line("wait", one.semaphore, one.value, one.stages);
        for (const Command& command : submission.commands) {
            for (const std::string& label : command.labels) out << label << '/';
            line(static_cast<int>(command.kind), number(command.touch.part.object), command.touch.access);
            for (const LoggedBarrier& one : command.barriers) {
                line("barrier", number(one.object), one.source_stages, one.source_access, one.target_stages,
                     one.target_access, one.old_layout, one.new_layout, one.source_family, one.target_family,
                     one.first_mip, one.mip_count, one.first_layer, one.layer_count, one.aspects);
            }
            for (const auto& one : command.attachments)
                line("attachment", one.imageLayout, one.loadOp, one.storeOp, one.clearValue.color.uint32[0]);
        }
        for (const LoggedSemaphore& one : submission.signals) line("signal", one.semaphore, one.value, one.stages);
    }
    return out.str();
}

}  // namespace frameloom::vulkan::fake
