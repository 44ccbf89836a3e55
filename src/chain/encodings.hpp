#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include "frameloom/chain/recipe.hpp"

// How encodings follow from what a recipe says about colour.
namespace frameloom {

// What the recipe takes an input of that encoding for. Data is never converted, so it counts as whatever is expected.
Encoding encoding_taken(const Recipe& recipe, const std::optional<Encoding>& input);

// The encodings of passes as they are declared. A pass that states none has its source's, if that is a pass of colour.
class EncodingTrail {
public:
    void add(const PassSpec& pass);

    // Nothing where it is that of the chain's input.
    [[nodiscard]] const std::optional<Encoding>& find(const std::string& name) const;

private:
    std::unordered_map<std::string, std::optional<Encoding>> passes_;
    std::optional<Encoding> last_;
};

// The recipe's chain, with an encoding in every pass.
Chain make_with_encodings(const Recipe& recipe, ChainInputs inputs, const Values& structural);

}  // namespace frameloom
