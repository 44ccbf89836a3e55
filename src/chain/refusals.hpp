#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "frameloom/chain/spec.hpp"
#include "frameloom/core/error.hpp"

#include "core/text.hpp"

namespace frameloom {

// How a message about a pass begins: "trail.toml:14: pass 'mix'".
std::string pass_in_message(const PassSpec& spec);

template <class... Parts>
[[noreturn]] void refuse_pass(const PassSpec& spec, const Parts&... parts) {
    throw Error(ErrorCode::invalid_chain, concat(pass_in_message(spec), " ", parts...));
}

// Throws `limit_exceeded` for more than `max_chain_passes`. `where` begins the message, unless it is empty.
void check_pass_count(std::size_t count, std::string_view where = {});

// Throws `invalid_argument` for an empty extent and `limit_exceeded` for a huge one. `what` is the message's subject.
void check_extent(Extent extent, std::string_view what);

}  // namespace frameloom
