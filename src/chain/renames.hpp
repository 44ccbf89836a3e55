#pragma once

#include <string>
#include <unordered_map>

#include "frameloom/chain/spec.hpp"

namespace frameloom {

// From old names to new ones. A name that is not listed stays.
using Renames = std::unordered_map<std::string, std::string>;

// Renames what the pass reads, what it has as storage, and what its sizes follow.
void rename_references(PassSpec& spec, const Renames& renames);

}  // namespace frameloom
