#include "frameloom/inspect/report.hpp"

#include "core/text.hpp"
#include "inspect/plan_words.hpp"
#include "inspect/wording.hpp"

namespace frameloom {
namespace {

std::string lifetime_text(const PlannedPass& pass, const Plan& plan) {
    if (&pass == &plan.output()) return pass.spec.persistent ? "output, persistent" : "output";
    if (pass.spec.persistent) return "persistent";
    return pass.last_consumer < 0 ? "unread" : concat("until #", pass.last_consumer);
}

std::string reads_text(const PlannedPass& pass) {
    std::string text;
    for (const PlannedInput& input : pass.inputs) {
        const std::string manner = read_manner(input);
        text += concat(text.empty() ? "" : ", ", input.sampler, " <- ", input.from,
                       manner.empty() ? "" : concat(" (", manner, ")"));
    }
    for (const PassStorage& storage : pass.spec.storage)
        text += concat(", ", storage.variable, " <-> ", storage.resource);
    return pass.spec.frame_history ? text + ", frame history" : text;
}

std::string passes_section(const Plan& plan) {
    std::vector<TextRow> rows{{"#", "pass", "target", "slot", "lives", "reads"}};
    for (const PlannedPass& pass : plan.passes) {
        rows.push_back({concat(rows.size() - 1), pass.spec.name, to_string(pass.shape), concat(pass.slot),
                        lifetime_text(pass, plan), reads_text(pass)});
    }
    return aligned_rows(rows);
}

std::string details_section(const Plan& plan) {
    std::vector<TextRow> rows{{"pass", "also has"}};
    for (const PlannedPass& pass : plan.passes) {
        const std::string encoding = own_encoding_text(pass, plan);
        std::vector<std::string> details{has_vertex_stage(pass) ? "a vertex stage" : "",
                                         encoding.empty() ? "" : "encoding " + encoding};
        for (const PlannedValue& value : pass.bound)
            details.push_back(concat(value.member, " = ", meaning_text(value)));
        if (std::string text = joined(details, "; "); !text.empty()) rows.push_back({pass.spec.name, std::move(text)});
    }
    return rows.size() > 1 ? aligned_rows(rows) + "\n" : "";
}

std::string resources_section(const Plan& plan) {
    if (plan.resources.empty()) return "";
    std::vector<TextRow> rows{{"resource", "form", "memory", "lives"}};
    for (const PlannedResource& resource : plan.resources) {
        rows.push_back(
            {resource.spec.name, form_text(resource), bytes_text(held_bytes(resource)), lifetime_text(resource)});
    }
    return aligned_rows(rows) + "\n";
}

std::string slots_section(const Plan& plan) {
    std::vector<TextRow> rows{{"slot", "target", "memory", "written by"}};
    for (const Slot& slot : plan.slots) {
        std::string writers;
        for (const std::size_t index : slot.passes) {
            writers += (writers.empty() ? "" : ", then ") + plan.passes[index].spec.name;
        }
        const std::string kept = slot.frames_kept > 1 ? frames_kept_text(slot.frames_kept) : "ping-pong pair";
        rows.push_back({concat(rows.size() - 1), joined({to_string(slot.shape), slot.persistent ? kept : ""}),
                        in_mebibytes(slot.bytes()), writers});
    }
    return aligned_rows(rows);
}

std::string skipped_section(const Plan& plan) {
    if (plan.skipped.empty()) return "";
    std::vector<TextRow> rows{{"skipped", "code", "reason"}};
    for (const SkippedPass& pass : plan.skipped)
        rows.push_back({pass.name, std::string(skip_code_name(pass.code)), pass.reason});
    return aligned_rows(rows) + "\n";
}

std::string memory_section(const PlanBytes& bytes) {
    const auto row = [&bytes](const char* name, std::uint64_t total, const char* meaning) {
        const double saving = static_cast<double>(bytes.naive) / static_cast<double>(total);
        return TextRow{name, in_mebibytes(total), two_decimals(saving) + "x", meaning};
    };
    return aligned_rows({{"memory", "total", "saving", "with"},
                         row("naive", bytes.naive, "a target like the input for every pass"),
                         row("unshared", bytes.unshared, "a target of its own shape for every pass"),
                         row("planned", bytes.planned, "passes taking turns in the slots"),
                         row("heap", bytes.heap, "all targets packed in one heap"),
                         row("peak live", bytes.peak_live, "only what is alive at once: the floor")});
}

}  // namespace

std::string to_text(const Plan& plan, const ReportOptions& options) {
    const std::string summary =
        concat(count_of(plan.passes.size(), "pass", "passes"), " on ", count_of(plan.slots.size(), "target", "targets"),
               ", input ", to_string(plan.input));
    return concat(without_controls(joined({options.title, summary}, ": ")), "\n\n", passes_section(plan), "\n",
                  details_section(plan), slots_section(plan), "\n", resources_section(plan), skipped_section(plan),
                  memory_section(plan.bytes));
}

}  // namespace frameloom
