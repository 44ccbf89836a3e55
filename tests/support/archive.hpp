#pragma once

#include <map>
#include <stdexcept>

#include "frameloom/core/text.hpp"

namespace frameloom::test {

// Files in memory, by their paths.
using Archive = std::map<std::string, std::string>;

inline FileReader reader_of(Archive archive) {
    return [archive = std::move(archive)](const std::filesystem::path& file) {
        const auto found = archive.find(file.generic_string());
        if (found == archive.end()) throw std::runtime_error("it is not in the archive");
        return found->second;
    };
}

}  // namespace frameloom::test
