#pragma once

#include <memory>
#include <optional>

#include "run/frame_range.hpp"
#include "run/open_output.hpp"

namespace frameloom::app {

// Throws `invalid_argument` if the name is of no known kind, or the options do not suit that kind.
void check_output_name(const OutputOptions& options);

// The OUTPUT of a run: what kind of file it is, and where it is kept until it is whole.
class Destination {
public:
    // Throws if the name is of no known kind, or its folder cannot be written.
    explicit Destination(const OutputOptions& options);

    // Starts the file for results like the one that `plan` makes of the first frame. The sink borrows the destination.
    [[nodiscard]] OpenOutput open(const Plan& plan, const Opening& opening, const SourceInfo& source,
                                  bool is_part) const;

    // Null for standard output.
    [[nodiscard]] Staging* staging() { return staging_.get(); }

private:
    OutputOptions options_;
    FilePattern names_;
    std::unique_ptr<Staging> staging_;
};

}  // namespace frameloom::app
