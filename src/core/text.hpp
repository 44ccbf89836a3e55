#pragma once

#include <concepts>
#include <span>
#include <string>
#include <string_view>

namespace frameloom {

// Strings and integers joined into one message, for the modules that have no fmt.
template <class... Parts>
std::string concat(const Parts&... parts) {
    std::string text;
    const auto append = [&text]<class Part>(const Part& part) {
        if constexpr (std::integral<Part> && !std::same_as<Part, char>) {
            text += std::to_string(part);
        } else {
            text += part;
        }
    };
    (append(parts), ...);
    return text;
}

// "; did you mean 'x'?" for the known name nearest to `name`, or nothing if none is near.
std::string did_you_mean(std::string_view name, std::span<const std::string_view> known);

}  // namespace frameloom
