#pragma once

#include <memory>
#include <string>
#include <vector>

#include "frameloom/post/runner.hpp"

#include "cli/options.hpp"
#include "media/file_names.hpp"
#include "media/staging.hpp"

namespace frameloom::app {

// The user's passes as planned for some frame, with how each is to be written.
struct ProbedChain {
    Plan plan;
    std::vector<ColorMode> colors;
};

// A frame on its way through the GPU.
struct FrameTicket {
    Moment moment;
    bool has_alpha = true;
    bool is_warmup = false;
    bool is_last = false;
    std::shared_ptr<const ProbedChain> chain;
};

// What looks at passes other than the last: `--dump`, `--dump-all` and `--find-nan`.
class Probes {
public:
    // Throws if a file cannot be written. `deep` is for PNG and TIFF.
    Probes(const ProbeOptions& options, bool deep);

    // The passes to read back in that frame. Throws `invalid_argument` for a dump of a pass that it lacks.
    [[nodiscard]] std::vector<std::string> taps(const FrameTicket& frame) const;

    // Writes the dumps. Throws if a NaN is looked for and found.
    void inspect(const FrameTicket& frame, const HostResults& results) const;

    // Moves the dumps into place.
    void commit() const;

private:
    struct Dump {
        std::string pass;
        FilePattern names;
        std::unique_ptr<Staging> staging;

        [[nodiscard]] bool wants(const FrameTicket& frame) const {
            return frame.is_last || (names.is_numbered() && !frame.is_warmup);
        }
    };

    void dump_all(const FrameTicket& frame, const HostResults& results) const;

    bool find_nan_;
    bool deep_;
    std::vector<Dump> dumps_;
    std::filesystem::path folder_;
    std::unique_ptr<Staging> folder_staging_;
};

}  // namespace frameloom::app
