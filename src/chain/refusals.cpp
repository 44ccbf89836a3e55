#include "chain/refusals.hpp"

#include "frameloom/chain/plan.hpp"

namespace frameloom {

std::string pass_in_message(const PassSpec& spec) {
    return concat(spec.origin, spec.origin.empty() ? "" : ": ", "pass '", spec.name, "'");
}

void check_pass_count(std::size_t count, std::string_view where) {
    if (count <= max_chain_passes) return;
    throw Error(ErrorCode::limit_exceeded, concat(where, where.empty() ? "" : ": ",
                                                  "the chain has more passes than the limit of ", max_chain_passes));
}

void check_extent(Extent extent, std::string_view what) {
    if (extent.width == 0 || extent.height == 0) {
        throw Error(ErrorCode::invalid_argument,
                    concat(what, " is ", to_string(extent), "; it needs at least one texel each way"));
    }
    if (extent.width > max_image_side || extent.height > max_image_side) {
        throw Error(ErrorCode::limit_exceeded,
                    concat(what, " is ", to_string(extent), "; the limit is ", max_image_side, " texels a side"));
    }
}

}  // namespace frameloom
