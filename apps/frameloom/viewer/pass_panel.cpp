#include "viewer/pass_panel.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "viewer/gui.hpp"

namespace frameloom::app {
namespace {

// Row 0 is the input, and the passes follow.
int last_row(const Plan& plan) {
    return static_cast<int>(plan.passes.size());
}

std::string_view name_in_row(const Plan& plan, int row) {
    return row == 0 ? chain_input : plan.passes[row - 1].spec.name;
}

int shown_row(const LiveChain& chain) {
    const Plan& plan = chain.stack().plan();
    if (chain.shown() == chain_input) return 0;
    const PlannedPass* pass = plan.find(chain.shown());
    return pass != nullptr ? static_cast<int>(pass - plan.passes.data()) + 1 : last_row(plan);
}

void select_row(LiveChain& chain, int row) {
    const Plan& plan = chain.stack().plan();
    // The output stays the output, whatever an edit puts after this pass.
    chain.show(std::string(row == last_row(plan) ? "" : name_in_row(plan, row)));
}

std::string describe_pass(const PlannedPass& pass, const PassStatus* status) {
    std::string text =
        fmt::format("{}\n{}{}", pass.spec.name, to_string(pass.shape), pass.spec.persistent ? ", persistent" : "");
    for (const PlannedInput& input : pass.inputs) {
        text +=
            fmt::format("\n{} reads {}{}", input.sampler, input.previous_frame ? "the last frame of " : "", input.from);
    }
    if (pass.last_consumer < 0) text += "\nNobody reads it";
    if (status == nullptr) return text;
    return fmt::format("{}\nRuns as a {}{}{}", text, status->stage == Stage::compute ? "dispatch" : "draw",
                       status->note.empty() ? "" : ": ", status->note);
}

void show_pass_row(LiveChain& chain, int row, bool is_shown) {
    const Plan& plan = chain.stack().plan();
    const PlannedPass* pass = row > 0 ? &plan.passes[row - 1] : nullptr;
    const Shape& shape = pass != nullptr ? pass->shape : plan.input;
    const bool has_run = pass != nullptr && chain.status().size() == plan.passes.size();
    const PassStatus* status = has_run ? &chain.status()[row - 1] : nullptr;

    ImGui::TableNextColumn();
    ImGui::PushID(row);
    if (ImGui::Selectable("##row", is_shown, ImGuiSelectableFlags_SpanAllColumns)) select_row(chain, row);
    ImGui::PopID();
    if (pass != nullptr && ImGui::IsItemHovered()) show_tooltip(describe_pass(*pass, status));
    ImGui::SameLine(0, 0);
    show_text(name_in_row(plan, row));
    ImGui::TableNextColumn();
    show_right_aligned(to_string(shape.extent));
    ImGui::TableNextColumn();
    show_dim_text(to_string(shape.format));
    ImGui::TableNextColumn();
    if (status != nullptr) show_right_aligned(fmt::format("{:.{}f}", status->gpu_ms, status->gpu_ms < 10 ? 3 : 1));
}

}  // namespace

void show_passes(LiveChain& chain, bool scroll_to_shown) {
    if (!ImGui::BeginTable("passes", 4, ImGuiTableFlags_ScrollY | ImGuiTableFlags_PadOuterX)) return;
    ImGui::TableSetupColumn("name", ImGuiTableColumnFlags_WidthStretch);
    ImGui::TableSetupColumn("size", ImGuiTableColumnFlags_WidthFixed, 5.1F * em());
    ImGui::TableSetupColumn("format", ImGuiTableColumnFlags_WidthFixed, 5.1F * em());
    ImGui::TableSetupColumn("time", ImGuiTableColumnFlags_WidthFixed, 2.7F * em());

    const int shown = shown_row(chain);
    const float row_height = em() + 2 * ImGui::GetStyle().CellPadding.y;
    if (scroll_to_shown) ImGui::SetScrollY(static_cast<float>(shown) * row_height - ImGui::GetWindowHeight() / 2);
    ImGuiListClipper visible;
    for (visible.Begin(last_row(chain.stack().plan()) + 1, row_height); visible.Step();) {
        for (int row = visible.DisplayStart; row < visible.DisplayEnd; ++row) show_pass_row(chain, row, row == shown);
    }
    ImGui::EndTable();
}

void move_selection(LiveChain& chain, int rows) {
    select_row(chain, std::clamp(shown_row(chain) + rows, 0, last_row(chain.stack().plan())));
}

std::string_view shown_name(const LiveChain& chain) {
    return name_in_row(chain.stack().plan(), shown_row(chain));
}

}  // namespace frameloom::app
