#pragma once

#include <memory>
#include <string>
#include <vector>

#include "frameloom/video/processor.hpp"

#include "cli/options.hpp"
#include "media/file_names.hpp"
#include "media/staging.hpp"

namespace frameloom::app {

// A frame on its way through the GPU.
struct FrameTicket {
    Moment moment;

    bool is_warmup = false;
    bool is_last = false;
    std::shared_ptr<const Plan> plan;  // Of the user's chains.
};

// What looks at resources, and at passes other than the last: `--dump`, `--dump-all` and `--find-nan`.
class Probes {
public:
    // Throws if a file cannot be written. `deep` is for PNG and TIFF.
    Probes(const ProbeOptions& options, bool deep);

    // What to read back in that frame. Throws `invalid_argument` for a dump of something that its plan lacks.
    [[nodiscard]] std::vector<std::string> taps(const FrameTicket& frame) const;

    // Writes the dumps. Throws if a NaN is looked for and found.
    void inspect(const FrameTicket& frame, const video::FrameResults& results) const;

    // What `--dump-all` writes for that plan.
    [[nodiscard]] std::vector<std::filesystem::path> dump_all_files(const Plan& plan) const;

    // Where the dumps wait to be moved into place.
    [[nodiscard]] std::vector<const Staging*> stagings() const;

private:
    struct Dump {
        std::string name;  // Of a pass or a resource.
        FilePattern names;
        std::unique_ptr<Staging> staging;

        [[nodiscard]] bool wants(const FrameTicket& frame) const {
            return frame.is_last || (names.is_numbered() && !frame.is_warmup);
        }
    };

    [[nodiscard]] bool is_idle() const { return dumps_.empty() && !folder_staging_ && !find_nan_; }
    void dump_all(const FrameTicket& frame, const video::FrameResults& results) const;

    bool find_nan_;
    bool deep_;
    std::vector<Dump> dumps_;
    std::filesystem::path folder_;
    std::unique_ptr<Staging> folder_staging_;
};

}  // namespace frameloom::app
