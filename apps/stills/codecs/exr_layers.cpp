#include "stills/codecs/exr_layers.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "frameloom/core/error.hpp"

namespace frameloom::app {
namespace {

using ExrChannels = std::vector<ExrChannel>;

// A part's name stands in for the layer of channels that name none.
std::string layer_of(const ExrChannel& channel) {
    const std::size_t dot = channel.name.rfind('.');
    return dot != std::string::npos ? channel.name.substr(0, dot) : channel.part_name;
}

std::string own_name_of(const ExrChannel& channel) {
    return channel.name.substr(channel.name.rfind('.') + 1);
}

std::string channel_called(const ExrChannels& layer, std::initializer_list<std::string_view> names) {
    for (const ExrChannel& channel : layer) {
        std::string name = own_name_of(channel);
        for (char& letter : name) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
        if (std::ranges::count(names, name) > 0) return channel.name;
    }
    return {};
}

// With no channels if the layer holds no colour and `takes_any` is not set.
ExrSelection arrange_layer(const ExrChannels& layer, bool takes_any) {
    if (layer.empty()) return {};
    const auto called = [&](std::initializer_list<std::string_view> names) { return channel_called(layer, names); };
    const auto is_blank = [](const std::vector<std::string>& names) {
        return std::ranges::all_of(names, &std::string::empty);
    };
    ExrSelection picked{layer.front().part, {called({"R", "RED"}), called({"G", "GREEN"}), called({"B", "BLUE"})}};
    if (takes_any && layer.size() == 1) return {picked.part, {layer.front().name}};
    if (is_blank(picked.channels) && !called({"Y"}).empty() && called({"X"}).empty()) {
        picked.is_luminance_and_chroma = !called({"RY"}).empty();
        picked.channels = {called({"Y"})};
        if (picked.is_luminance_and_chroma) picked.channels = {called({"Y"}), called({"RY"}), called({"BY"})};
    }
    if (is_blank(picked.channels) && takes_any)
        picked.channels = {called({"X", "U"}), called({"Y", "V"}), called({"Z"})};
    if (is_blank(picked.channels)) return {};
    if (const std::string alpha = called({"A", "ALPHA"}); !alpha.empty()) picked.channels.push_back(alpha);
    return picked;
}

ExrSelection find_layer(const ExrChannels& channels, const std::string& wanted) {
    const auto in_first_part_with = [&](const auto& belongs) {
        ExrChannels layer;
        for (const ExrChannel& channel : channels) {
            if (belongs(channel) && (layer.empty() || layer.front().part == channel.part)) layer.push_back(channel);
        }
        return layer;
    };
    for (int part = 0; wanted.empty() && !channels.empty() && part <= channels.back().part; ++part) {
        const auto is_plain = [&](const ExrChannel& channel) {
            return channel.part == part && own_name_of(channel) == channel.name;
        };
        if (ExrSelection own = arrange_layer(in_first_part_with(is_plain), false); !own.channels.empty()) return own;
    }
    if (wanted.empty()) return {};
    ExrChannels layer = in_first_part_with([&](const ExrChannel& channel) { return layer_of(channel) == wanted; });
    if (layer.empty()) {
        layer = in_first_part_with([&](const ExrChannel& channel) {
            return channel.name == wanted || layer_of(channel) + "." + own_name_of(channel) == wanted;
        });
    }
    if (layer.empty())
        layer = in_first_part_with([&](const ExrChannel& channel) { return channel.part_name == wanted; });
    return arrange_layer(layer, true);
}

// As "Z" and "diffuse (B, G, R)".
std::vector<std::string> describe_channels(const ExrChannels& channels) {
    std::vector<std::string> names;
    std::string previous;
    for (const ExrChannel& channel : channels) {
        const std::string layer = layer_of(channel);
        if (layer.empty()) {
            names.push_back(channel.name);
        } else if (layer == previous) {
            names.back().insert(names.back().size() - 1, ", " + own_name_of(channel));
        } else {
            names.push_back(fmt::format("{} ({})", layer, own_name_of(channel)));
        }
        previous = layer;
    }
    return names;
}

}  // namespace

ExrSelection select_exr_layer(const std::vector<ExrChannel>& channels, const std::string& wanted) {
    ExrSelection picked = find_layer(channels, wanted);
    ExrChannels others = channels;
    std::erase_if(others, [&](const ExrChannel& channel) {
        return channel.part == picked.part && std::ranges::count(picked.channels, channel.name) > 0;
    });
    picked.others = describe_channels(others);
    if (!picked.channels.empty()) return picked;
    throw Error(
        ErrorCode::invalid_argument,
        fmt::format("it has no {}; choose with --layer NAME, or FILE:NAME for depth and motion, among {}",
                    wanted.empty() ? "plain R, G, B or Y channel" : "picture in a layer or channel '" + wanted + "'",
                    fmt::join(picked.others, ", ")));
}

}  // namespace frameloom::app
