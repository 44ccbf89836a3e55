#pragma once

#include <bit>
#include <cstdint>

namespace frameloom::shader::matrix {

// Why a value is unknown, and so why a pass is no layer.
enum class Obstacle : std::uint32_t {
    unset,
    instruction,
    uniform,
    nonlinear,
    branch,
    position,
    edge,  // A comparison that holds for some work groups only.
    between,
    mips,
    coverage,
    reach,
    too_long,
    no_weights,
    weights,
};

// Ends a recognition. It does not leave `recognise`.
struct Refusal {
    Obstacle obstacle;
};

// One scalar of a running shader.
struct Value {
    enum class Kind : std::uint32_t {
        unknown,   // `word` is an obstacle.
        integer,   // `word` is its bits. So is a boolean.
        real,      // Likewise.
        position,  // `word` numbers a line over the work groups.
        data,      // `factor` times the formula `word`, which depends on texels.
        gate,      // 1 or true where `factor` times the formula `word` is positive, else 0 or false.
        pointer,   // `word` is an address.
        image,     // `word` is a binding.
    };

    Kind kind = Kind::unknown;
    std::uint32_t word = 0;
    float factor = 1;

    static Value unknown(Obstacle why) { return {Kind::unknown, static_cast<std::uint32_t>(why)}; }
    static Value integer(std::uint32_t bits) { return {Kind::integer, bits}; }
    static Value real(double number) { return {Kind::real, std::bit_cast<std::uint32_t>(static_cast<float>(number))}; }

    [[nodiscard]] bool is_constant() const { return kind == Kind::integer || kind == Kind::real; }

    // Of a constant. Integers count as signed.
    [[nodiscard]] double number() const {
        return kind == Kind::real ? double{std::bit_cast<float>(word)} : static_cast<std::int32_t>(word);
    }

    // What stands in the way where a constant is needed.
    [[nodiscard]] Obstacle obstacle() const {
        if (kind == Kind::unknown) return static_cast<Obstacle>(word);
        return kind == Kind::position ? Obstacle::position : Obstacle::nonlinear;
    }
};

// The result of an operation that cannot be followed.
inline Value unknown_from(Value a, Value b) {
    if (a.kind == Value::Kind::unknown || b.is_constant()) return Value::unknown(a.obstacle());
    return Value::unknown(b.kind == Value::Kind::unknown || a.kind != Value::Kind::position ? b.obstacle()
                                                                                            : Obstacle::position);
}

}  // namespace frameloom::shader::matrix
