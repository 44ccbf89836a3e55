#pragma once

#include <string>
#include <vector>

#include "frameloom/graph/snapshot.hpp"

namespace frameloom {

/// The rule that a schedule breaks. Later releases may add rules.
enum class ViolationKind {
    malformed,       ///< An id or a signal that does not fit the rest of the snapshot.
    deadlock,        ///< A wait that can never end.
    culled_work,     ///< A side effect, or a version that a surviving pass needs, is culled.
    unordered,       ///< Two uses conflict and neither happens before the other.
    uncovered,       ///< Two passes are ordered, but no wait holds back the use that needs it.
    wrong_owner,     ///< A use by a family that does not own the resource.
    memory_overlap,  ///< Memory that two resources may use at once, or that lies outside its heap.
    early_retire,    ///< A transient could be reclaimed before its last use.
};

struct Violation {
    ViolationKind kind;
    std::string message;  ///< Names the passes and the resource.
};

/// Proves a schedule sound by reachability, or lists what is wrong with it, up to a hundred violations. It shares no
/// logic with the compiler. It is for tests and debug builds: its cost grows with the square of the graph.
[[nodiscard]] std::vector<Violation> verify(const Snapshot& snapshot);

}  // namespace frameloom
