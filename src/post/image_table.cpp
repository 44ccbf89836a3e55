#include "post/image_table.hpp"

#include "chain/refusals.hpp"

namespace frameloom::post {

ImageTable::ImageTable(const Plan& plan, const Feed& feed) : passes_(plan.passes.size()) {
    for (std::size_t index = 0; index < 2 * passes_; ++index) {
        images_.push_back(descriptor_of(plan.passes[index % passes_].shape));
    }
    const auto add_external = [this](const std::string& name, const vulkan::ImageDescriptor& descriptor) {
        externals_[name] = id(images_.size());
        images_.push_back(descriptor);
    };
    for (const Feed::Image& image : feed.images) add_external(image.name, image.descriptor);
    for (const auto& [name, pixels] : plan.textures) add_external(name, {pixels->extent, pixels->format});

    for (const PlannedPass& pass : plan.passes) {
        for (const PlannedInput& input : pass.inputs) {
            if (input.pass || externals_.contains(input.from)) continue;
            throw pass_error(ErrorCode::invalid_argument, pass.spec, "reads '", input.from,
                             "', which was not supplied with the input");
        }
    }
}

ImageId ImageTable::read_by(const PlannedInput& input) const {
    if (!input.pass) return externals_.at(input.from);
    return input.previous_frame ? previous_frame(*input.pass) : target(*input.pass);
}

}  // namespace frameloom::post
