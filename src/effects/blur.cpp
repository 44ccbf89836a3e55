#include <algorithm>
#include <cmath>

#include "frameloom/effects/effects.hpp"

#include "core/text.hpp"
#include "effects/parts.hpp"

namespace frameloom::effects {
namespace {

// Halving stops while the Gaussian is still this many texels wide, so that what it drops would not have survived.
constexpr double least_reduced_sigma = 4;

std::uint32_t halvings_for(double sigma) {
    return static_cast<std::uint32_t>(std::log2(std::max(sigma / least_reduced_sigma, 1.0)));
}

// What is left to blur on a side that was reduced, in its own texels. Variances add, and the halvings and the
// enlargement have already brought theirs.
double remaining_sigma(double sigma, std::uint32_t side, std::uint32_t reduced_side) {
    if (side == reduced_side) return sigma;
    const double scale = static_cast<double>(side) / reduced_side;
    const double of_halvings = (scale * scale - 1) / 4;
    const double of_enlargement = scale * scale / 3;
    return std::sqrt(std::max(sigma * sigma - of_halvings - of_enlargement, 0.0)) / scale;
}

PassSpec gaussian_pass(std::string name, Value axis, double sigma, const ChainInputs& inputs) {
    auto pass = effect_pass(std::move(name), "blur/gaussian.frag", result_format(inputs), alpha_defines(inputs));
    pass.push = {{"blurAxis", std::move(axis)}, {"axisSigma", sigma}};
    return pass;
}

Chain make_blur(const ChainInputs& inputs, const Values& values) {
    const auto sigma = setting<double>(values, "sigma");
    const auto format = result_format(inputs);
    const auto halvings = halvings_for(sigma);
    const auto full = inputs.input.extent;
    const auto reduced = mip_extent(full, halvings);

    std::vector<PassSpec> passes;
    for (std::uint32_t level = 1; level <= halvings; ++level) {
        passes.push_back(halving_pass(concat("down", level), format));
    }
    passes.push_back(gaussian_pass("horizontal", {1, 0}, remaining_sigma(sigma, full.width, reduced.width), inputs));
    passes.push_back(gaussian_pass("vertical", {0, 1}, remaining_sigma(sigma, full.height, reduced.height), inputs));
    if (halvings > 0) passes.push_back(full_size_pass("enlarge", "blur/enlarge.frag", format, alpha_defines(inputs)));
    return weighted_blur(inputs, std::move(passes));
}

}  // namespace

Recipe blur() {
    return {.name = "blur",
            .parameters = {structural("sigma", 4.0, 0, 256, "The Gaussian's standard deviation, in texels")},
            .make = make_blur};
}

}  // namespace frameloom::effects
