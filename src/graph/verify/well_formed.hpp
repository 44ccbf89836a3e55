#pragma once

#include <optional>
#include <string>

#include "frameloom/graph/snapshot.hpp"

namespace frameloom::verifier {

// The first id or signal that does not fit. Once there is none, every index in the snapshot can be followed.
std::optional<std::string> find_malformed(const Snapshot& snapshot);

}  // namespace frameloom::verifier
