#pragma once

#include <vector>

#include "frameloom/graph/execution.hpp"

#include "graph/declarations.hpp"

namespace frameloom::detail {

// Calls passes' hooks and callbacks on one thread. It changes nothing in the graph, so several can run at once.
class PassRunner {
public:
    // Without transfers, the passes run as on one queue.
    void begin_frame(const GraphState& state, bool with_transfers);

    // From here until `leave`, `context` reaches what the pass declared.
    void enter(const PassInfo& pass, PassResources& context);
    void run(PassResources& context) const;
    static void leave(PassResources& context);

    [[nodiscard]] const ResourceInfo& admitted(AnyHandle handle, const PassInfo& user) const;

private:
    void call_use_hooks(const PassInfo& pass, PassResources& context) const;
    void call_transfer_hooks(const FrameList<Transfer>& transfers, ResourceType::TransferHook ResourceType::*which,
                             QueueId Transfer::*peer, PassResources& context) const;

    const GraphState* state_ = nullptr;
    bool with_transfers_ = false;
    std::vector<PassId> admitted_;  // by version, the latest pass that may reach it
};

}  // namespace frameloom::detail
