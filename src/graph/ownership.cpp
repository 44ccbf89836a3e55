#include "graph/ownership.hpp"

#include <algorithm>

#include "frameloom/core/error.hpp"

#include "core/text.hpp"

namespace frameloom::detail {
namespace {

FamilyId family_of(QueueId queue, std::span<const FamilyId> families) {
    return index_of(queue) < families.size() ? families[index_of(queue)] : FamilyId::none;
}

}  // namespace

void FamilyRule::check(const Declarations& frame, const Timelines& timelines, std::span<const FamilyId> families,
                       QueueId PassInfo::*queue) {
    if (std::adjacent_find(families.begin(), families.end(), std::not_equal_to{}) == families.end()) return;
    first_consumers_.assign(frame.versions.size(), nullptr);
    const auto describe = [&](const PassInfo& pass) {
        return concat("pass '", pass.name, "' (queue ", index_of(pass.*queue), ", family ",
                      index_of(family_of(pass.*queue, families)), ")");
    };
    for (const PassId id : timelines.order) {
        const PassInfo& pass = frame[id];
        const FamilyId family = family_of(pass.*queue, families);
        if (family == FamilyId::none) continue;
        for (const Use& use : pass.uses) {
            if (use.consumes == VersionId::none) continue;
            const PassInfo*& first = first_consumers_[index_of(use.consumes)];
            if (first == nullptr) first = &pass;
            if (family_of(first->*queue, families) == family || frame[use.resource].is_shared) continue;
            throw Error(ErrorCode::two_families,
                        concat("one version of '", frame[use.resource].name, "' is used by two queue families: by ",
                               describe(*first), " and by ", describe(pass),
                               "; mark it shared, or move one of the passes to the other's family"));
        }
    }
}

}  // namespace frameloom::detail
