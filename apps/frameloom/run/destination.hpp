#pragma once

#include <memory>
#include <optional>

#include "media/sink.hpp"
#include "run/chain_setup.hpp"
#include "run/feed.hpp"

namespace frameloom::app {

// The OUTPUT of a run, and the passes that bring a chain's result into its shape.
class Destination {
public:
    // Throws if the name is of no known kind, or its folder cannot be written.
    explicit Destination(const OutputOptions& options);

    // Starts the file for results like the one that `plan` makes of `first`. Returns the chain followed by the passes
    // that the file needs: a scaler, and for YUV video the conversion to planes.
    [[nodiscard]] Recipe open(const LoadedChain& chain, const Plan& plan, const FedFrame& first,
                              const SourceInfo& source);

    // A plain image takes only the last.
    [[nodiscard]] bool takes_every_frame() const { return is_video_ || names_.is_numbered(); }

    // Asks for what `copy_result` will need.
    void request(HostInputs& inputs) const;

    // The result, out of the runner's memory.
    [[nodiscard]] Picture copy_result(const HostResults& results, bool has_alpha) const;

    [[nodiscard]] FrameSink& sink() const { return *sink_; }

    // Null for standard output.
    [[nodiscard]] const Staging* staging() const { return staging_.get(); }

private:
    OutputOptions options_;
    FilePattern names_;
    bool is_video_;
    std::unique_ptr<Staging> staging_;
    std::unique_ptr<FrameSink> sink_;
    std::optional<effects::PlaneOptions> planes_;
    std::string luma_pass_;
};

}  // namespace frameloom::app
