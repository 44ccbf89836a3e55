#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace frameloom {

// Each NAME that a setting can end in: all of it, and whatever follows one of its dots.
std::vector<std::string_view> names_in_setting(std::string_view setting);

// Narrows down which items a setting may mean, so that one setting for each of many items costs no more than the items.
// Items are numbers, and are added in ascending order.
class SettingIndex {
public:
    // Every item lies under the recipe's name.
    explicit SettingIndex(std::string_view recipe_name);

    void add_name(std::size_t item, std::string_view name);

    // A dotted path that an OWNER may fit.
    void add_path(std::size_t item, std::string_view path);

    // In ascending order. It has every item that fits the setting, and may have others.
    [[nodiscard]] std::vector<std::size_t> candidates(std::string_view setting) const;

    // The items that have this name.
    [[nodiscard]] const std::vector<std::size_t>& named(std::string_view name) const { return find(by_name_, name); }

private:
    using Items = std::map<std::string, std::vector<std::size_t>, std::less<>>;

    [[nodiscard]] const std::vector<std::size_t>& find(const Items& items, std::string_view key) const;

    Items by_name_;
    Items by_path_part_;
    std::set<std::string, std::less<>> shared_parts_;
    std::vector<std::size_t> none_;
};

}  // namespace frameloom
