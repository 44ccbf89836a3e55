#pragma once

#include <map>
#include <vector>

#include "shader/matrix/layer.hpp"
#include "shader/matrix/recognise/value.hpp"

namespace frameloom::shader::matrix {

// What a work group computes from texels. Operands come before their users.
class Formulas {
public:
    struct Formula {
        enum class Op : std::uint32_t { one, texel, add, minimum, maximum, half };

        Op op = Op::one;
        Value first;  // Data. For a texel, the words are a read and a channel.
        Value second;
    };

    // A sum of formulas that are no sums themselves, each once.
    struct Expansion {
        struct Part {
            std::uint32_t formula = 0;
            double weight = 0;
        };

        double constant = 0;
        std::vector<Part> parts;
    };

    // The lines of `read` run over work groups.
    Value texel(const Read& read, std::uint32_t channel);

    // Operands are data or constants.
    Value combine(Formula::Op op, Value a, Value b);
    Value choose(Value gate, Value if_open, Value if_shut);

    [[nodiscard]] Expansion expand(Value value) const;
    [[nodiscard]] const Formula& operator[](std::uint32_t formula) const { return formulas_[formula]; }
    [[nodiscard]] const Read& read_of(const Formula& texel) const { return reads_[texel.first.word]; }

private:
    std::vector<Formula> formulas_{1};
    std::vector<Read> reads_;
    std::map<Read, std::uint32_t> first_channels_;
};

inline Value negated(Value data) {
    if (data.kind == Value::Kind::real) return Value::real(-data.number());
    return {data.kind, data.word, -data.factor};
}

}  // namespace frameloom::shader::matrix
