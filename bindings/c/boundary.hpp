#pragma once

#include <algorithm>
#include <cstring>
#include <span>
#include <string>

#include <vulkan/vulkan_core.h>

#include "frameloom/core/error.hpp"
#include "frameloom/frameloom.h"

// What crosses between C and C++.
namespace frameloom::c {

// In a handler: the exception as an error.
frameloom_error* current_error() noexcept;

frameloom_error* guarded(const auto& work) noexcept {
    try {
        work();
        return nullptr;
    } catch (...) {
        return current_error();
    }
}

[[noreturn]] void refuse(const std::string& message);

template <class Thing>
Thing& required(Thing* pointer, const char* name) {
    if (pointer == nullptr) refuse(std::string(name) + " is null");
    return *pointer;
}

inline std::string required_text(const char* text, const char* name) {
    return &required(text, name);
}

template <class Item>
std::span<const Item> list(const Item* first, std::size_t count, const char* name) {
    return {count > 0 ? &required(first, name) : first, count};
}

// A caller's struct of any release. What an earlier one lacks is zero, and what a later one adds must be.
// A new member must begin past the old struct's padding, which callers need not clear.
template <class Struct>
Struct read(const Struct* given, const char* name) {
    const std::span bytes(reinterpret_cast<const char*>(given), required(given, name).size);
    if (bytes.size() <= sizeof given->size) refuse(std::string(name) + " has no size; set it to the struct's sizeof");
    const std::size_t known = std::min(bytes.size(), sizeof(Struct));
    if (std::ranges::any_of(bytes.subspan(known), std::identity()))
        throw Error(ErrorCode::unsupported, std::string(name) + " sets a member that only a later release has");
    Struct copy{};
    std::memcpy(&copy, given, known);
    return copy;
}

// The item that a C enumerator numbers.
template <class Item, std::size_t Count>
Item pick(const Item (&items)[Count], std::int32_t number, const char* name) {
    if (static_cast<std::uint32_t>(number) >= Count) refuse(std::string(name) + " cannot be " + std::to_string(number));
    return items[number];
}

}  // namespace frameloom::c
