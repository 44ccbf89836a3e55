#pragma once

#include <optional>
#include <string>

#include "frameloom/graph/snapshot.hpp"

namespace frameloom::verifier {

// The first id or signal that does not fit. Once there is none, every index in the snapshot can be followed.
std::optional<std::string> find_malformed(const Snapshot& snapshot);

// Of a well-formed snapshot in running order, a pass whose signal is not its place on its queue.
std::optional<std::string> find_misplaced_signal(const Snapshot& snapshot);

}  // namespace frameloom::verifier
