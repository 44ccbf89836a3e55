#pragma once

#include <functional>
#include <initializer_list>
#include <string_view>

#include <gtest/gtest.h>

#include "frameloom/core/error.hpp"

namespace frameloom::test {

// Whether `work` throws an error of this code whose message has every one of `words`.
inline testing::AssertionResult is_refused(const std::function<void()>& work, ErrorCode code,
                                           std::initializer_list<std::string_view> words = {}) {
    try {
        work();
    } catch (const Error& error) {
        const std::string_view message = error.what();
        if (error.code() != code) return testing::AssertionFailure() << "another code, with: " << message;
        for (const std::string_view word : words) {
            if (message.find(word) == std::string_view::npos) {
                return testing::AssertionFailure() << "no \"" << word << "\" in: " << message;
            }
        }
        return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "nothing was thrown";
}

// The location of the error that `work` throws, as "FILE|LINE|PASS".
inline std::string refused_at(const std::function<void()>& work) {
    try {
        work();
    } catch (const Error& error) {
        const Location location = error.location();
        return location.file + "|" + std::to_string(location.line) + "|" + location.pass;
    }
    return "nothing was thrown";
}

}  // namespace frameloom::test
