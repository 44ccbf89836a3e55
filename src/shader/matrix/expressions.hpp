#pragma once

#include <map>
#include <string>

#include "shader/matrix/kernel.hpp"

namespace frameloom::shader::matrix {

// Writes the nodes of a kernel's members as GLSL, for the body of a function of `ivec2 cell`.
// Equal functions get equal text, whichever member they belong to.
class Expressions {
public:
    explicit Expressions(const Spec& spec) : spec_(spec) {}

    // Sum i of member m is `sum<m>_<i>`, and what m forwards is `result<m>`.
    std::string of(std::size_t member, std::uint32_t node);

    // The statements that read the texels of all the expressions so far.
    [[nodiscard]] const std::string& reads() const { return reads_; }

private:
    std::string texel(const Member& member, Read read);

    const Spec& spec_;
    std::map<Read, std::string> names_;
    std::string reads_;
};

// With every bit.
std::string glsl_float(double number);

}  // namespace frameloom::shader::matrix
