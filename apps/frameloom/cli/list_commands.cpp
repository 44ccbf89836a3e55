#include <fmt/format.h>

#include "frameloom/effects/catalog.hpp"

#include "cli/commands.hpp"
#include "cli/messages.hpp"
#include "cli/parameter_list.hpp"

namespace frameloom::app {

void effects_command() {
    std::string text;
    for (const effects::Effect& effect : effects::all_effects()) {
        text += fmt::format("{}{}: {}\n", text.empty() ? "" : "\n", effect.name, effect.description);
        text += list_parameters(effect.recipe().parameters);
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
