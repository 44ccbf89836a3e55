#pragma once

#include <string>

#include "frameloom/chain/spec.hpp"
#include "frameloom/core/error.hpp"

#include "core/text.hpp"

namespace frameloom::post {

// As in "trail.toml:14: pass 'mix' " followed by the parts.
template <class... Parts>
std::string about_pass(const PassSpec& pass, const Parts&... parts) {
    return concat(pass.origin, pass.origin.empty() ? "" : ": ", "pass '", pass.name, "' ", parts...);
}

template <class... Parts>
Error pass_error(ErrorCode code, const PassSpec& pass, const Parts&... parts) {
    return {code, about_pass(pass, parts...)};
}

}  // namespace frameloom::post
