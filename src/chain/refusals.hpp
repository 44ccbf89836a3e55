#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "frameloom/chain/resource.hpp"
#include "frameloom/core/error.hpp"

#include "core/text.hpp"

namespace frameloom {

// "trail.toml:14", as much of it as is known.
std::string place_text(const Location& location);

// Something that a chain declares, as errors name it.
struct Declaration {
    std::string text;  // How a message about it begins: "trail.toml:14: pass 'mix'".
    Location location;

    template <class... Parts>
    [[nodiscard]] Error error(ErrorCode code, const Parts&... parts) const {
        return {code, concat(text, " ", parts...), location};
    }
};

Declaration declaration_of(const PassSpec& spec);
Declaration declaration_of(const ResourceSpec& spec);

// A warning that begins as an error would.
template <class... Parts>
std::string about_pass(const PassSpec& spec, const Parts&... parts) {
    return concat(declaration_of(spec).text, " ", parts...);
}

template <class... Parts>
Error pass_error(ErrorCode code, const PassSpec& spec, const Parts&... parts) {
    return declaration_of(spec).error(code, parts...);
}

template <class... Parts>
[[noreturn]] void refuse_pass(const PassSpec& spec, const Parts&... parts) {
    throw pass_error(ErrorCode::invalid_chain, spec, parts...);
}

template <class... Parts>
[[noreturn]] void refuse_resource(const ResourceSpec& spec, const Parts&... parts) {
    throw declaration_of(spec).error(ErrorCode::invalid_chain, parts...);
}

// Throws `limit_exceeded` for more than `max_chain_passes`. `where` begins the message, unless it is empty.
void check_pass_count(std::size_t count, std::string_view where = {});

// Throws `invalid_argument` for an empty extent and `limit_exceeded` for a huge one. `what` is the message's subject.
void check_extent(Extent extent, std::string_view what);

}  // namespace frameloom
