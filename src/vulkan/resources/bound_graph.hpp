#pragma once

#include <vector>

#include "vulkan/resources/transient_pool.hpp"

namespace frameloom::vulkan {

// What stands behind one of a graph's resources. It is empty for a type of the host's own, or an unused transient.
struct Binding {
    Resource* resource = nullptr;
    const ImportIntoOptions* import = nullptr;  // Null for a transient.
};

// A compiled graph whose resources have Vulkan objects, and whose accesses have been checked against those.
class BoundGraph {
public:
    void bind(const CompiledGraph& graph, const DeviceContext& context, TransientPool& pool);

    [[nodiscard]] const CompiledGraph& graph() const { return *graph_; }
    [[nodiscard]] const Binding& binding(ResourceId id) const { return bindings_[index_of(id)]; }
    [[nodiscard]] Resource& resource(ResourceId id) const { return *binding(id).resource; }
    [[nodiscard]] const MemoryReport& memory() const { return memory_; }

    // Of a use that has an access.
    [[nodiscard]] Scope scope(const Use& use, const Access& access) const;

private:
    void bind_import(const ResourceInfo& info, const DeviceContext& context, std::uint64_t round);
    void measure_memory(const TransientPool& pool);

    const CompiledGraph* graph_ = nullptr;
    std::vector<Binding> bindings_;
    std::vector<VkPipelineStageFlags2> shader_stages_;  // By pass.
    MemoryReport memory_;
};

// Throws `invalid_argument` if one of the pass's accesses does not fit its resource, its queue or the others.
void check_accesses(const BoundGraph& bound, const PassInfo& pass);

}  // namespace frameloom::vulkan
