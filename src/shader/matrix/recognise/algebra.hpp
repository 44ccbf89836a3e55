#pragma once

#include <optional>
#include <vector>

#include "shader/matrix/recognise/formulas.hpp"

namespace frameloom::shader::matrix {

// The work groups that one evaluation stands for: along each axis, the first and the last.
struct Region {
    std::array<std::uint32_t, 2> first{};
    std::array<std::uint32_t, 2> last{};
};

// A number that follows from the work group's place along one axis.
struct Position {
    std::uint32_t axis = 0;
    Line line;
    bool exact = true;  // False if floats may have rounded it.
};

// Arithmetic on values. What it cannot follow is unknown, which is harmless until it is stored or branched on.
class Algebra {
public:
    struct Cut {
        std::uint32_t axis = 0;
        std::uint32_t first_of_rest = 0;
    };

    explicit Algebra(Region region) : region_(region) {}

    Value place(const Position& position);

    Value add(Value a, Value b);
    Value negate(Value a);
    Value multiply(Value a, Value b);
    Value divide(Value a, Value b);  // Integers round toward zero.
    Value remainder(Value a, Value b);
    Value minimum(Value a, Value b);
    Value maximum(Value a, Value b);
    Value floor(Value a);
    Value less(Value a, Value b);
    Value select(Value condition, Value if_true, Value if_false);

    // The value, or an unknown one if it may be negative. Only then do signed and unsigned operations agree.
    [[nodiscard]] Value non_negative(Value a) const;

    // The floor of the line as a line, if everywhere in the region it is at least `margin` from a whole number.
    [[nodiscard]] std::optional<Line> floor_of(Line line, std::uint32_t axis, double margin) const;

    [[nodiscard]] const Position& position(Value value) const { return positions_[value.word]; }
    [[nodiscard]] const Region& region() const { return region_; }
    // Where the region must be cut, to settle the first comparison that it left open.
    [[nodiscard]] const std::optional<Cut>& cut() const { return cut_; }

    Formulas formulas;

private:
    Value moved(Value value, double scale, double shift);
    Value is_negative(const Position& position);

    Region region_;
    std::vector<Position> positions_;
    std::optional<Cut> cut_;
};

// Floats carry a coordinate to about this part of a texel.
inline constexpr double float_margin = 1.0 / 2048;

}  // namespace frameloom::shader::matrix
