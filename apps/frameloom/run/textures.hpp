#pragma once

#include <map>
#include <memory>
#include <vector>

#include "frameloom/chain/plan.hpp"

#include "cli/assignment.hpp"
#include "media/source.hpp"

namespace frameloom::app {

// The files of `--texture`, matched to the input by time. After its last frame, a file keeps showing that.
class TextureFiles {
public:
    // Opens every file. `frame_rate` is for a sequence.
    explicit TextureFiles(const std::vector<Assignment>& textures = {}, AVRational frame_rate = {30, 1});

    // By "@" name: what each shows that long after its first frame. Times must not go back.
    Textures at(double seconds);

private:
    struct Feed {
        std::unique_ptr<FrameSource> source;
        std::int64_t origin = 0;
        std::shared_ptr<const Pixels> shown;
        std::optional<TimedPicture> next;

        [[nodiscard]] bool is_due(const Moment& moment, double seconds) const;
        void move_to(double seconds);
    };

    std::map<std::string, Feed> feeds_;
};

// Throws `invalid_argument` for one that no pass reads.
void check_textures_are_read(const std::vector<Assignment>& textures, const Plan& plan);

}  // namespace frameloom::app
