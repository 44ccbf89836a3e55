#include "core/text.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>
#include <vector>

namespace frameloom {
namespace {

bool same_letter(unsigned char a, unsigned char b) {
    return std::tolower(a) == std::tolower(b);
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 0; j < b.size(); ++j) {
            const std::size_t replaced = diagonal + (same_letter(letter, b[j]) ? 0 : 1);
            diagonal = std::exchange(row[j + 1], std::min({replaced, row[j] + 1, row[j + 1] + 1}));
        }
    }
    return row.back();
}

}  // namespace

std::string did_you_mean(std::string_view name, std::span<const std::string_view> known) {
    constexpr std::size_t longest_compared = 64;  // the distance costs the product of the lengths
    name = name.substr(0, longest_compared);
    std::string_view nearest;
    std::size_t distance_to_beat = std::max<std::size_t>(2, name.size() / 2) + 1;
    for (const std::string_view candidate : known) {
        const std::size_t distance = edit_distance(name, candidate.substr(0, longest_compared));
        if (distance < distance_to_beat) {
            nearest = candidate;
            distance_to_beat = distance;
        }
    }
    return nearest.empty() ? "" : concat("; did you mean '", nearest, "'?");
}

}  // namespace frameloom
