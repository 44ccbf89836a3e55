#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace frameloom::steps {

// Costly things by a digest of what they are made from, so that like passes share one and a replan keeps what it can.
template <class Item>
using ByDigest = std::map<std::string, std::shared_ptr<const Item>>;

// Gives `made` an entry for each key, filled from `earlier` where that has it. Returns an index into `keys` for
// each entry that is still to be made.
template <class Item>
std::vector<std::size_t> carry_over(const std::vector<std::string>& keys, const ByDigest<Item>& earlier,
                                    ByDigest<Item>& made) {
    std::vector<std::size_t> missing;
    for (std::size_t index = 0; index < keys.size(); ++index) {
        const auto [entry, is_first] = made.try_emplace(keys[index]);
        if (const auto known = earlier.find(keys[index]); known != earlier.end()) {
            entry->second = known->second;
        } else if (is_first) {
            missing.push_back(index);
        }
    }
    return missing;
}

// An array of numbers, as a digest takes it.
std::string_view bytes_of(const auto& numbers) {
    return {reinterpret_cast<const char*>(std::data(numbers)), std::span(numbers).size_bytes()};
}

}  // namespace frameloom::steps
