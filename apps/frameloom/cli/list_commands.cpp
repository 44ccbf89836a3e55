#include <fmt/format.h>
#include <fmt/ranges.h>

#include "frameloom/effects/catalog.hpp"

#include "cli/commands.hpp"
#include "cli/messages.hpp"

namespace frameloom::app {
namespace {

std::string default_of(const Parameter& parameter) {
    if (parameter.choices.empty()) return to_string(parameter.value);
    return parameter.choices.at(static_cast<std::size_t>(parameter.value.numbers.at(0)));
}

std::string range_of(const Parameter& parameter) {
    if (!parameter.choices.empty()) return fmt::format("{}", fmt::join(parameter.choices, ", "));
    if (parameter.value.type == ValueType::boolean) return "true, false";
    return parameter.min && parameter.max ? fmt::format("{} to {}", *parameter.min, *parameter.max) : "";
}

}  // namespace

void effects_command() {
    std::string text;
    for (const effects::Effect& effect : effects::all_effects()) {
        text += fmt::format("{}{}: {}\n", text.empty() ? "" : "\n", effect.name, effect.description);
        for (const Parameter& parameter : effect.recipe().parameters) {
            text += fmt::format("  {:22} {:14} {}\n", parameter.name + "=" + default_of(parameter), range_of(parameter),
                                parameter.description);
        }
    }
    print_result(text);
}

void devices_command() {
    for (const vulkan::DeviceSummary& device : vulkan::list_devices(vkGetInstanceProcAddr)) {
        print_result(fmt::format("{}: {}{}\n   {}, {} MiB, Vulkan {}, {}\n", device.index, device.name,
                                 device.is_default ? " (default)" : "", device.kind, device.memory_bytes >> 20,
                                 device.vulkan_version, device.driver));
        if (!device.problem.empty()) print_result(fmt::format("   not usable: {}\n", device.problem));
    }
}

}  // namespace frameloom::app
