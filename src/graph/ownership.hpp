#pragma once

#include <span>
#include <vector>

#include "graph/declarations.hpp"

namespace frameloom::detail {

// A version is released once, so all who consume it must be of one family, unless it has no owner.
class FamilyRule {
public:
    // Throws `two_families`. `queue` picks the logical or the folded queue of a pass.
    void check(const Declarations& frame, const Timelines& timelines, std::span<const FamilyId> families,
               QueueId PassInfo::*queue);

private:
    std::vector<const PassInfo*> first_consumers_;  // by version, among the queues of the partition
};

}  // namespace frameloom::detail
