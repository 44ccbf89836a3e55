#pragma once

#include <string>

#include "frameloom/chain/plan.hpp"
#include "frameloom/graph/snapshot.hpp"

// A snapshot given here must be as `take_snapshot` made it, or pass `verify` without a `malformed` violation.

namespace frameloom {

/// How a report is presented.
struct ReportOptions {
    std::string title;                     ///< Plain text. Empty for a general one.
    std::vector<std::string> queue_names;  ///< By queue. One without a name is shown by its number.
};

/// The schedule for people: each pass with its uses and synchronization, then the resources and the memory totals.
/// The layout may change between releases.
[[nodiscard]] std::string to_text(const Snapshot& snapshot, const ReportOptions& options = {});

/// The plan for people: each pass with its shape, slot, lifetime and inputs, then the slots, the resources, the skipped
/// passes and the memory totals. The layout may change between releases.
[[nodiscard]] std::string to_text(const Plan& plan, const ReportOptions& options = {});

/// The whole snapshot for programs. Later releases may add keys.
[[nodiscard]] std::string to_json(const Snapshot& snapshot);

/// The plan for programs, as `frameloom plan --as json` prints it. Later releases may add keys.
[[nodiscard]] std::string to_json(const Plan& plan);

/// Passes, versions and waits for Graphviz.
[[nodiscard]] std::string to_dot(const Snapshot& snapshot, const ReportOptions& options = {});

/// Passes, what they sample and their storage, for Graphviz.
[[nodiscard]] std::string to_dot(const Plan& plan, const ReportOptions& options = {});

/// One self-contained page that shows the passes, the queues and the memory, and explains whatever is selected.
[[nodiscard]] std::string to_html(const Snapshot& snapshot, const ReportOptions& options = {});

/// The same page for a chain, with the plan's texel bytes and offsets.
[[nodiscard]] std::string to_html(const Plan& plan, const ReportOptions& options = {});

}  // namespace frameloom
