#pragma once

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "frameloom/post/post_stack.hpp"

#include "post/measure.hpp"

namespace frameloom::video {

// Whether the device can draw to the normalized 16-bit formats and filter them, which Vulkan leaves optional.
inline bool has_16_bit_formats(const vulkan::Backend& backend) {
    constexpr VkFormatFeatureFlags needed = VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT |
                                            VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT |
                                            VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
    const auto has = [&](Format format) { return (backend.format_features(format) & needed) == needed; };
    return has(Format::r16) && has(Format::rg16) && has(Format::rgba16);
}

// So that several post stacks do not each measure the device, and none but that of a network does in the middle of a
// frame.
inline PostOptions with_profile(const vulkan::Backend& backend, PostOptions options) {
    if (!options.stage && !options.profile && !backend.options().host_submits) {
        options.profile = post::measure_all_but_matrices(backend, options);
    }
    return options;
}

// A post stack for each `Unpacking` or `Packing` used lately, so that files of mixed kinds build no pipeline twice.
template <class Job>
class Converters {
public:
    Converters(vulkan::Backend& backend, PostOptions options)
        : backend_(backend), options_(with_profile(backend, std::move(options))) {
        options_.settings.clear();
        options_.matrix_cores = MatrixCores::off;
    }

    [[nodiscard]] std::shared_ptr<PostStack> stack_for(const Job& job) {
        auto known = std::ranges::find(stacks_, job, &Kept::first);
        if (known == stacks_.end()) {
            if (stacks_.size() == most_kept) stacks_.pop_back();
            known = stacks_.emplace(stacks_.end(), job, std::make_shared<PostStack>(backend_, job.recipe(), options_));
        }
        std::rotate(stacks_.begin(), known, known + 1);
        return stacks_.front().second;
    }

private:
    using Kept = std::pair<Job, std::shared_ptr<PostStack>>;
    static constexpr std::size_t most_kept = 16;

    vulkan::Backend& backend_;
    PostOptions options_;
    std::vector<Kept> stacks_;  // The latest first.
};

}  // namespace frameloom::video
