#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "frameloom/post/post_stack.hpp"

#include "pictures.hpp"
#include "placebo.hpp"

namespace frameloom::tools {

// A shader, and the others that it is published to run between.
struct Trial {
    std::vector<std::filesystem::path> before;
    std::filesystem::path shader;
    std::vector<std::filesystem::path> after;
    std::optional<Extent> output_size;  // By default one is chosen at which the passes run and nothing is scaled.
};

// Each PSNR is in dB, against libplacebo's picture.
struct Comparison {
    Extent output_size;
    bool scaled = false;  // The two implementations' final scalers had a part in it.
    std::size_t skipped_passes = 0;
    double fragment_psnr = 0;
    double compute_psnr = 0;
    double psnr_without_shader = 0;
    Pixels ours;  // From the fragment stage.
    Pixels reference;
    std::string refusal;            // Frameloom's error, if any.
    std::string reference_failure;  // libplacebo's.
};

// Runs shaders through both implementations on one device.
class Comparer {
public:
    Comparer(const vulkan::DeviceOptions& device, SourcePicture source);

    Comparison compare(const Trial& trial);

    [[nodiscard]] const std::string& device_name() const { return device_.summary().name; }

private:
    [[nodiscard]] ChainInputs inputs_for(Extent output_size) const;
    [[nodiscard]] Comparison choose_size(const Recipe& recipe, std::optional<Extent> asked) const;
    Pixels run_ours(const Recipe& recipe, Extent output_size, Stage stage);
    std::pair<Pixels, Pixels> run_reference(const Trial& trial, Extent output_size);

    SourcePicture source_;
    vulkan::Device device_;
    Placebo placebo_;
};

}  // namespace frameloom::tools
