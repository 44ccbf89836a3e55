#pragma once

#include <filesystem>
#include <map>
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
    std::map<std::string, double> settings;
    Encoding encoding = Encoding{}.as_stored();  // What both sides take the picture's values for.
};

// Each PSNR is in dB, against libplacebo's picture. Of several frames, it is that of the worst.
struct Comparison {
    Extent output_size;
    bool scaled = false;  // The two implementations' final scalers had a part in it.
    std::size_t skipped_passes = 0;
    double fragment_psnr = 0;
    double compute_psnr = 0;
    double psnr_without_shader = 0;
    std::optional<double> psnr_without_history;  // Of the last frame, if Frameloom is given no other.
    Pixels ours;                                 // The last frame, from the fragment stage.
    Pixels reference;
    std::string refusal;            // Frameloom's error, if any.
    std::string reference_failure;  // libplacebo's.
};

// Runs shaders through both implementations on one device.
class Comparer {
public:
    Comparer(const vulkan::DeviceOptions& device, std::vector<SourcePicture> frames);

    Comparison compare(const Trial& trial);

    [[nodiscard]] const std::string& device_name() const { return device_.summary().name; }

private:
    [[nodiscard]] ChainInputs inputs_for(Extent output_size) const;
    [[nodiscard]] Comparison choose_size(const Recipe& recipe, const Trial& trial) const;
    std::vector<Pixels> run_ours(const Recipe& recipe, const PostOptions& options, Extent output_size,
                                 std::size_t first_frame = 0);
    std::vector<Pixels> run_reference(const Trial& trial, bool with_shader, Extent output_size);

    std::vector<SourcePicture> frames_;
    bool uploads_planes_ = false;
    Encoding encoding_;
    vulkan::Device device_;
    Placebo placebo_;
};

}  // namespace frameloom::tools
