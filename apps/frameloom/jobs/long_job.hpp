#pragma once

#include <optional>

#include "jobs/part_label.hpp"
#include "jobs/resumption.hpp"

namespace frameloom::app {

// What `--part` and `--resume` make of a run.
class LongJob {
public:
    // Takes the whole job's opening on to the frames that are this run's. It borrows the options and the staging, which
    // is null for standard output.
    LongJob(const RunOptions& options, const Recipe& recipe, const Plan& plan, Opening& opening, InputFiles& inputs,
            Staging* staging);

    // A share of no frames, in a sequence.
    [[nodiscard]] bool has_nothing_to_write() const;

    // Throws `unsupported` if parts that this sink writes could not be joined.
    void check_sink(const FrameSink& sink, InputFiles& inputs) const;

    // Once the shaders are compiled, and before any frame is written.
    void begin(FrameSink& sink, std::span<const std::filesystem::path> chain_files);

    [[nodiscard]] Resumption& resumption() { return *resumption_; }

    // Once all frames are written.
    void complete_files() const;

private:
    [[nodiscard]] bool is_sequence() const { return FilePattern(options_.output.file).is_numbered(); }
    [[noreturn]] void refuse_part(std::string_view why) const;

    const RunOptions& options_;
    Staging* staging_;
    Job job_;
    std::optional<PartLabel> share_;
    LabelPlace label_place_ = LabelPlace::nowhere;
    std::optional<Resumption> resumption_;
};

}  // namespace frameloom::app
