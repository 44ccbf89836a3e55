#include "chain/refusals.hpp"

#include "frameloom/chain/plan.hpp"

namespace frameloom {

std::string place_text(const Location& location) {
    return location.line == 0 ? location.file : concat(location.file, ":", location.line);
}

Declaration declaration_of(const PassSpec& spec) {
    const std::string place = spec.origin.empty() ? place_text(spec.location) : spec.origin;
    return {concat(place, place.empty() ? "" : ": ", "pass '", spec.name, "'"),
            {spec.location.file, spec.location.line, spec.name}};
}

Declaration declaration_of(const ResourceSpec& spec) {
    const std::string place = place_text(spec.location);
    return {concat(place, place.empty() ? "" : ": ", to_string(spec.form), " '", spec.name, "'"), spec.location};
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
