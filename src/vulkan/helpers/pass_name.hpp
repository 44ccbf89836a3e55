#pragma once

#include <array>
#include <string_view>

namespace frameloom::vulkan {

// A pass's name, put together without allocating. A very long one is cut short.
class PassName {
public:
    PassName(std::string_view verb, std::string_view resource, std::string_view suffix = {}) {
        for (const std::string_view part : {verb, resource.substr(0, 96), suffix}) {
            size_ += part.copy(text_.data() + size_, text_.size() - size_);
        }
    }
    operator std::string_view() const { return {text_.data(), size_}; }

private:
    std::array<char, 128> text_{};
    std::size_t size_ = 0;
};

}  // namespace frameloom::vulkan
