#include "chain/setting_index.hpp"

#include <algorithm>

namespace frameloom {
namespace {

std::vector<std::string_view> parts_between_dots(std::string_view path) {
    std::vector<std::string_view> parts;
    for (const std::string_view rest : names_in_setting(path)) {
        if (const std::string_view part = rest.substr(0, rest.find('.')); !part.empty()) parts.push_back(part);
    }
    return parts;
}

void add_once(std::vector<std::size_t>& items, std::size_t item) {
    if (items.empty() || items.back() != item) items.push_back(item);
}

}  // namespace

std::vector<std::string_view> names_in_setting(std::string_view setting) {
    std::vector<std::string_view> names{setting};
    for (std::size_t dot = 0; (dot = setting.find('.')) != std::string_view::npos;) {
        setting.remove_prefix(dot + 1);
        names.push_back(setting);
    }
    return names;
}

SettingIndex::SettingIndex(std::string_view recipe_name) {
    for (const std::string_view part : parts_between_dots(recipe_name)) shared_parts_.emplace(part);
}

void SettingIndex::add_name(std::size_t item, std::string_view name) {
    add_once(by_name_[std::string(name)], item);
}

void SettingIndex::add_path(std::size_t item, std::string_view path) {
    for (const std::string_view part : parts_between_dots(path)) add_once(by_path_part_[std::string(part)], item);
}

// An item that fits has the NAME and every part of the OWNER, so the rarest of those is enough to find it by.
std::vector<std::size_t> SettingIndex::candidates(std::string_view setting) const {
    std::vector<std::size_t> all;
    for (const std::string_view name : names_in_setting(setting)) {
        const std::vector<std::size_t>* fewest = &named(name);
        if (fewest->empty()) continue;
        for (const std::string_view part : parts_between_dots(setting.substr(0, setting.size() - name.size()))) {
            const std::vector<std::size_t>& items = find(by_path_part_, part);
            if (items.size() < fewest->size() && !shared_parts_.contains(part)) fewest = &items;
        }
        all.insert(all.end(), fewest->begin(), fewest->end());
    }
    std::ranges::sort(all);
    all.erase(std::unique(all.begin(), all.end()), all.end());
    return all;
}

const std::vector<std::size_t>& SettingIndex::find(const Items& items, std::string_view key) const {
    const auto found = items.find(key);
    return found == items.end() ? none_ : found->second;
}

}  // namespace frameloom
