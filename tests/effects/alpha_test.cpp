#include <gtest/gtest.h>

#include "frameloom/chain/plan.hpp"
#include "frameloom/effects/convert.hpp"
#include "frameloom/effects/effects.hpp"

namespace frameloom::test {
namespace {

// Their passes in between are premultiplied, and a pass has the encoding of its source unless it says otherwise.
TEST(WeightingByAlpha, GivesStraightColourBack) {
    const Encoding straight{.transparent = true};
    for (const Recipe& recipe : {effects::blur(), effects::pyramid(), effects::scale({.size = Extent{9, 7}})}) {
        const Plan plan = plan_chain(recipe, {.input = {{32, 32}, Format::rgba16f}, .encoding = straight});
        EXPECT_EQ(plan.output().encoding, straight) << recipe.name;
    }
}

}  // namespace
}  // namespace frameloom::test
