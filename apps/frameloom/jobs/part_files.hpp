#pragma once

#include <string>
#include <vector>

#include "jobs/part_label.hpp"

namespace frameloom::app {

// A part that has been read through.
struct PartFile {
    std::string name;
    PartLabel label;
    AvParameters picture;
    std::vector<std::uint64_t> order;  // For each packet, which of the part's frames it is.
};

// The parts of one whole job, in order. Throws `invalid_argument`, naming the files, if one is missing, repeated or of
// another job, and `io` if one is damaged.
[[nodiscard]] std::vector<PartFile> read_parts(const std::vector<std::string>& names);

// Probed; its picture is stream 0.
[[nodiscard]] InputFile open_part(const std::string& name);

}  // namespace frameloom::app
