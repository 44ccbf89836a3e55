#include "steps/image_table.hpp"

#include <algorithm>

#include "chain/refusals.hpp"

namespace frameloom::steps {

ImageTable::ImageTable(const Plan& plan, std::span<const SuppliedImage> supplied, const DeviceLimits& limits) {
    const auto add = [&](const Shape& shape, std::size_t copies) {
        images_.insert(images_.end(), copies,
                       {shape.extent, shape.format, shape.mips, limits.support(shape.format).filter});
        return images_.size() - copies;
    };
    for (const PlannedPass& pass : plan.passes) add(pass.shape, 1);
    for (const auto& [name, image] : supplied) {
        supplied_[name] = id(images_.size());
        images_.push_back(image);
    }
    for (const PlannedPass& pass : plan.passes)
        earlier_frames_.push_back(add(pass.shape, plan.slots[pass.slot].images() - 1));
    for (const PlannedResource& resource : plan.resources)
        resources_.push_back(add(resource.shape, resource.frames_kept + 1));

    for (const PlannedPass& pass : plan.passes) {
        for (const PlannedInput& input : pass.inputs) {
            if (input.pass || input.resource || supplied_.contains(input.from)) continue;
            throw pass_error(ErrorCode::invalid_argument, pass.spec, "reads '", input.from,
                             "', which was not supplied with the input");
        }
    }
}

ImageId ImageTable::read_by(const PlannedInput& input) const {
    if (input.pass) return target(*input.pass, input.age);
    if (!input.resource) return supplied_.at(input.from);
    // What never changes keeps no earlier frames, since they would be the same.
    const std::size_t end = *input.resource + 1 < resources_.size() ? resources_[*input.resource + 1] : images_.size();
    return id(std::min(resources_[*input.resource] + input.age, end - 1));
}

std::optional<std::size_t> ImageTable::resource_of(ImageId image) const {
    const auto found = std::ranges::lower_bound(resources_, static_cast<std::size_t>(image));
    if (found == resources_.end() || id(*found) != image) return std::nullopt;
    return found - resources_.begin();
}

}  // namespace frameloom::steps
