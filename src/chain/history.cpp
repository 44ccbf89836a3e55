#include "frameloom/chain/history.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "frameloom/core/error.hpp"

namespace frameloom {
namespace {

// A matrix's column, and below it the same column of a second one. In doubles, since far from the origin a
// reprojection is a small difference of large products.
using StackedColumn = std::array<double, 8>;
using Stacked = std::array<StackedColumn, 4>;

Stacked stack_matrices(const Matrix& upper, const Matrix& lower) {
    Stacked columns{};
    for (std::size_t i = 0; i < upper.size(); ++i) {
        columns[i / 4][i % 4] = upper[i];
        columns[i / 4][4 + i % 4] = lower[i];
    }
    return columns;
}

// Clears the row in every other column, by Gauss-Jordan elimination. False if only rounding noise is left to pivot on.
bool eliminate_row(Stacked& columns, std::size_t row, double noise) {
    const auto smaller = [row](const auto& a, const auto& b) { return std::abs(a[row]) < std::abs(b[row]); };
    std::swap(columns[row], *std::max_element(columns.begin() + row, columns.end(), smaller));
    const double pivot = columns[row][row];
    if (std::abs(pivot) <= noise) return false;
    for (double& entry : columns[row]) entry /= pivot;
    for (std::size_t other = 0; other < 4; ++other) {
        if (other == row) continue;
        const double factor = columns[other][row];
        for (std::size_t i = 0; i < 8; ++i) columns[other][i] -= factor * columns[row][i];
    }
    return true;
}

// The column operations that turn `divisor` into the identity turn `matrix` into the product.
std::optional<Matrix> times_inverse(const Matrix& matrix, const Matrix& divisor) {
    if (!std::ranges::all_of(divisor, [](float entry) { return std::isfinite(entry); })) return std::nullopt;
    Stacked columns = stack_matrices(divisor, matrix);
    for (std::size_t row = 0; row < 4; ++row) {
        float largest = 0;
        for (std::size_t column = 0; column < 4; ++column) {
            largest = std::max(largest, std::abs(divisor[4 * column + row]));
        }
        if (!eliminate_row(columns, row, 1e-13 * largest)) return std::nullopt;
    }
    Matrix product{};
    for (std::size_t i = 0; i < product.size(); ++i) product[i] = static_cast<float>(columns[i / 4][4 + i % 4]);
    return product;
}

}  // namespace

void FrameHistory::capture(std::uint64_t frame, Extent extent, const Matrix& view_projection) {
    if (frame_ == frame) return;
    const std::optional<Matrix> reprojection = times_inverse(view_projection_, view_projection);
    if (!reprojection) {
        throw Error(ErrorCode::invalid_argument,
                    "the camera of frame " + std::to_string(frame) + " has no inverse; give a view-projection matrix");
    }
    available_ = frame > 0 && frame_ == frame - 1 && extent == extent_ && !invalidated_;
    // A still camera must not blur its history by a rounding error.
    reprojection_ = available_ && view_projection != view_projection_ ? *reprojection : identity_matrix;
    frame_ = frame;
    extent_ = extent;
    view_projection_ = view_projection;
    invalidated_ = false;
}

void FrameHistory::invalidate() {
    invalidated_ = true;
    available_ = false;
    reprojection_ = identity_matrix;
}

std::array<float, 4> FrameHistory::params() const {
    return {static_cast<float>(extent_.width), static_cast<float>(extent_.height), available_ ? 1.0F : 0.0F, 0};
}

}  // namespace frameloom
