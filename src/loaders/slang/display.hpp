#pragma once

#include "frameloom/chain/recipe.hpp"

namespace frameloom::slang {

// What a preset's passes need to be told of the screen.
struct DisplayNeeds {
    bool last_has_size = false;           // Otherwise the last pass draws on the screen itself.
    bool encodes_hdr = false;             // It does so if its uniforms ask for it.
    bool writes_hdr10 = false;            // It has no such uniforms, and a format that says so.
    std::vector<std::string> parameters;  // Sorted. A uniform that is a parameter stays one.
};

// Gives the passes the uniforms that describe the screen and the content, and adds the pass that fills the viewport.
void show_on_display(Chain& chain, const ChainInputs& inputs, const DisplayNeeds& needs);

}  // namespace frameloom::slang
