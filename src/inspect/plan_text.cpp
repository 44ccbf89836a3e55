#include <algorithm>
#include <array>
#include <charconv>

#include "frameloom/inspect/plan.hpp"

#include "core/text.hpp"

namespace frameloom {
namespace {

using TextRow = std::vector<std::string>;

// In code points, which is near enough to columns for names.
std::size_t columns_of(std::string_view text) {
    return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0) != 0x80; });
}

// A name must not break a line or drive the terminal.
std::string without_controls(std::string text) {
    std::ranges::replace_if(
        text, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, '?');
    return text;
}

std::string aligned_rows(const std::vector<TextRow>& rows) {
    constexpr std::size_t widest = 48;  // One long name should not push every other row out.
    std::vector<std::size_t> widths(rows.front().size());
    for (const TextRow& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            widths[i] = std::max(widths[i], std::min(widest, columns_of(row[i])));
        }
    }
    std::string text;
    for (const TextRow& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            text += "  " + without_controls(row[i]);
            if (i + 1 < row.size()) text.append(widths[i] - std::min(widths[i], columns_of(row[i])), ' ');
        }
        text += '\n';
    }
    return text;
}

std::string two_decimals(double number) {
    std::array<char, 32> digits{};
    return {digits.data(),
            std::to_chars(digits.data(), digits.data() + digits.size(), number, std::chars_format::fixed, 2).ptr};
}

std::string in_mebibytes(std::uint64_t bytes) {
    return two_decimals(static_cast<double>(bytes) / (1 << 20)) + " MiB";
}

std::string count_of(std::size_t count, std::string_view one, std::string_view many) {
    return concat(count, " ", count == 1 ? one : many);
}

std::string lifetime_text(const PlannedPass& pass, const Plan& plan) {
    if (&pass == &plan.output()) return pass.spec.persistent ? "output, persistent" : "output";
    if (pass.spec.persistent) return "persistent";
    return pass.last_consumer < 0 ? "unread" : concat("until #", pass.last_consumer);
}

std::string reads_text(const PlannedPass& pass) {
    std::string text;
    for (const PlannedInput& input : pass.inputs) {
        text += concat(text.empty() ? "" : ", ", input.sampler, " <- ", input.from,
                       input.previous_frame ? " (previous frame)" : "");
    }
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

std::string slots_section(const Plan& plan) {
    std::vector<TextRow> rows{{"slot", "target", "memory", "written by"}};
    for (const Slot& slot : plan.slots) {
        std::string writers;
        for (const std::size_t index : slot.passes) {
            writers += (writers.empty() ? "" : ", then ") + plan.passes[index].spec.name;
        }
        rows.push_back({concat(rows.size() - 1), to_string(slot.shape) + (slot.persistent ? ", ping-pong pair" : ""),
                        in_mebibytes(slot.bytes()), writers});
    }
    return aligned_rows(rows);
}

std::string skipped_section(const Plan& plan) {
    if (plan.skipped.empty()) return "";
    std::vector<TextRow> rows{{"skipped", "reason"}};
    for (const SkippedPass& pass : plan.skipped) rows.push_back({pass.name, pass.reason});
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

std::string to_text(const Plan& plan) {
    return concat(count_of(plan.passes.size(), "pass", "passes"), " on ",
                  count_of(plan.slots.size(), "target", "targets"), ", input ", to_string(plan.input), "\n\n",
                  passes_section(plan), "\n", slots_section(plan), "\n", skipped_section(plan),
                  memory_section(plan.bytes));
}

}  // namespace frameloom
