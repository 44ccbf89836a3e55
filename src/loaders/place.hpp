#pragma once

#include "chain/refusals.hpp"

namespace frameloom {

template <class... Parts>
[[noreturn]] void fail_at(const Location& place, ErrorCode code, const Parts&... parts) {
    throw Error(code, concat(place_text(place), ": ", parts...), place);
}

template <class... Parts>
[[noreturn]] void refuse_at(const Location& place, const Parts&... parts) {
    fail_at(place, ErrorCode::invalid_chain, parts...);
}

// Returns what `work` does, and blames the place for any error that it throws.
template <class Work>
auto at_place(const Location& place, const Work& work) {
    try {
        return work();
    } catch (const Error& error) {
        fail_at(place, error.code(), error.what());
    }
}

}  // namespace frameloom
