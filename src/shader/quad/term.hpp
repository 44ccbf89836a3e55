#pragma once

#include <algorithm>
#include <array>

namespace frameloom::shader {

// What is known of one number in a vertex stage, as a function of the corner (x, y) that it runs for.
struct Term {
    enum class Degree { unset, uniform, affine, higher };

    Degree degree = Degree::unset;  // Unset until some code that gives the number has been seen.
    bool is_exact = false;          // Whether it is `factors` times (x, y, 1), whatever the uniforms are.
    std::array<double, 3> factors{};

    static Term exactly(double x, double y, double one) {
        return {x != 0 || y != 0 ? Degree::affine : Degree::uniform, true, {x, y, one}};
    }

    static Term constant(double value) { return exactly(0, 0, value); }

    [[nodiscard]] bool is_unset() const { return degree == Degree::unset; }
    [[nodiscard]] bool varies() const { return degree > Degree::uniform; }
    [[nodiscard]] Term scaled(double by) const { return exactly(factors[0] * by, factors[1] * by, factors[2] * by); }

    bool operator==(const Term&) const = default;
};

// A number that may be either.
inline Term either(const Term& a, const Term& b) {
    if (a.is_unset() || b.is_unset()) return a.is_unset() ? b : a;
    return a == b ? a : Term{std::max(a.degree, b.degree)};
}

inline Term operator+(const Term& a, const Term& b) {
    if (a.is_unset() || b.is_unset()) return {};
    if (!a.is_exact || !b.is_exact) return {std::max(a.degree, b.degree)};
    return Term::exactly(a.factors[0] + b.factors[0], a.factors[1] + b.factors[1], a.factors[2] + b.factors[2]);
}

inline Term operator*(const Term& a, const Term& b) {
    if (a.is_unset() || b.is_unset()) return {};
    if (a.varies() && b.varies()) return {Term::Degree::higher};
    if (!a.is_exact || !b.is_exact) return {std::max(a.degree, b.degree)};
    return a.varies() ? a.scaled(b.factors[2]) : b.scaled(a.factors[2]);
}

inline Term operator-(const Term& a, const Term& b) {
    return a + b * Term::constant(-1);
}

inline Term operator/(const Term& a, const Term& b) {
    if (a.is_unset() || b.is_unset()) return {};
    if (b.varies()) return {Term::Degree::higher};
    return a.is_exact && b.is_exact && b.factors[2] != 0 ? a.scaled(1 / b.factors[2]) : Term{a.degree};
}

}  // namespace frameloom::shader
