#pragma once

#include <concepts>
#include <string>

#include "frameloom/core/text.hpp"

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

}  // namespace frameloom
