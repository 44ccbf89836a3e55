#include "viewer/pass_panel.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "viewer/gui.hpp"

namespace frameloom::app {
namespace {

// Row 0 is the input. The passes follow, and then the resources.
int output_row(const Plan& plan) {
    return static_cast<int>(plan.passes.size());
}

int last_row(const Plan& plan) {
    return output_row(plan) + static_cast<int>(plan.resources.size());
}

const PlannedPass* pass_in_row(const Plan& plan, int row) {
    return row > 0 && row <= output_row(plan) ? &plan.passes[row - 1] : nullptr;
}

const PlannedResource* resource_in_row(const Plan& plan, int row) {
    return row > output_row(plan) ? &plan.resources[row - output_row(plan) - 1] : nullptr;
}

std::string_view name_in_row(const Plan& plan, int row) {
    if (const PlannedResource* resource = resource_in_row(plan, row)) return resource->spec.name;
    return row == 0 ? chain_input : pass_in_row(plan, row)->spec.name;
}

int shown_row(const LiveChain& chain) {
    const Plan& plan = chain.stack().plan();
    for (int row = 0; !chain.shown().empty() && row <= last_row(plan); ++row) {
        if (name_in_row(plan, row) == chain.shown()) return row;
    }
    return output_row(plan);
}

void select_row(LiveChain& chain, int row) {
    const Plan& plan = chain.stack().plan();
    // The output stays the output, whatever an edit puts after this pass.
    chain.show(std::string(row == output_row(plan) ? "" : name_in_row(plan, row)));
}

std::string describe_read(const PlannedInput& input) {
    const std::string when = input.age == 0   ? ""
                             : input.age == 1 ? ", a frame back"
                                              : fmt::format(", {} frames back", input.age);
    return fmt::format("{} reads {}{}{}", input.sampler, input.from, when, input.levels > 1 ? ", with mips" : "");
}

std::string describe_pass(const PlannedPass& pass, const PassStatus* status) {
    std::string text = fmt::format("{}\n{}, {}{}", pass.spec.name, to_string(pass.shape), to_string(pass.encoding),
                                   pass.spec.persistent ? ", persistent" : "");
    for (const PlannedInput& input : pass.inputs) text += "\n" + describe_read(input);
    for (const PassStorage& storage : pass.spec.storage) {
        text += fmt::format("\n{} is {}, as storage", storage.variable, storage.resource);
    }
    if (pass.last_consumer < 0) text += "\nNobody reads its target";
    if (status == nullptr) return text;
    return fmt::format("{}\nRuns as a {}{}{}", text, status->stage == Stage::compute ? "dispatch" : "draw",
                       status->note.empty() ? "" : ": ", status->note);
}

std::string describe_resource(const PlannedResource& resource) {
    const ResourceSpec& spec = resource.spec;
    const std::string slices = spec.form == ResourceForm::volume ? fmt::format(", {} slices", spec.depth) : "";
    const std::string content =
        spec.form == ResourceForm::buffer
            ? fmt::format("{} bytes, shown as a row of floats", resource.bytes)
            : fmt::format("{}{}, {}", to_string(resource.shape), slices, to_string(spec.encoding));
    const char* life = resource.is_texture ? "Never changes"
                       : spec.persistent   ? "Lasts from frame to frame"
                                           : "Lasts for one frame";
    return fmt::format("{}\n{}: {}\n{}", spec.name, to_string(spec.form), content, life);
}

std::string describe_row(const Plan& plan, int row, const PassStatus* status) {
    if (const PlannedResource* resource = resource_in_row(plan, row)) return describe_resource(*resource);
    if (const PlannedPass* pass = pass_in_row(plan, row)) return describe_pass(*pass, status);
    return fmt::format("{}\n{}, {}", chain_input, to_string(plan.input), to_string(plan.input_encoding));
}

void show_pass_row(LiveChain& chain, int row, bool is_shown) {
    const Plan& plan = chain.stack().plan();
    const PlannedPass* pass = pass_in_row(plan, row);
    const PlannedResource* resource = resource_in_row(plan, row);
    const Shape& shape = pass != nullptr ? pass->shape : resource != nullptr ? resource->shape : plan.input;
    const bool is_buffer = resource != nullptr && resource->spec.form == ResourceForm::buffer;
    const bool has_run = pass != nullptr && chain.status().size() == plan.passes.size();
    const PassStatus* status = has_run ? &chain.status()[row - 1] : nullptr;

    ImGui::TableNextColumn();
    ImGui::PushID(row);
    if (ImGui::Selectable("##row", is_shown, ImGuiSelectableFlags_SpanAllColumns)) select_row(chain, row);
    ImGui::PopID();
    if (ImGui::IsItemHovered()) show_tooltip(describe_row(plan, row, status));
    ImGui::SameLine(0, 0);
    if (pass != nullptr) {
        show_dim_text(fmt::format("{}", row - 1));
        ImGui::SameLine();
    }
    show_shortened(name_in_row(plan, row));
    ImGui::TableNextColumn();
    show_right_aligned(is_buffer ? fmt::format("{} B", resource->bytes) : to_string(shape.extent));
    ImGui::TableNextColumn();
    show_dim_text(is_buffer ? to_string(ResourceForm::buffer) : to_string(shape.format));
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
