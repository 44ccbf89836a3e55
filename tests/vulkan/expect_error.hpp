#pragma once

#include <functional>
#include <initializer_list>
#include <string_view>

#include <gtest/gtest.h>

#include "frameloom/core/error.hpp"

namespace frameloom::vulkan {

// Whether `action` throws an error of that code, whose message has all of `words`.
inline ::testing::AssertionResult throws(ErrorCode code, std::initializer_list<std::string_view> words,
                                         const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& error) {
        if (error.code() != code) return ::testing::AssertionFailure() << "another code: " << error.what();
        for (const auto word : words) {
            if (std::string_view(error.what()).find(word) == std::string_view::npos) {
                return ::testing::AssertionFailure() << "no \"" << word << "\" in: " << error.what();
            }
        }
        return ::testing::AssertionSuccess();
    }
    return ::testing::AssertionFailure() << "nothing was thrown";
}

}  // namespace frameloom::vulkan
