#pragma once

#include <vector>

#include "vulkan/resources/transient_pool.hpp"
#include "vulkan/sync/access_rules.hpp"

namespace frameloom::vulkan {

// What stands behind one of a graph's resources. It is empty for a type of the host's own, or an unused transient.
struct Binding {
    Resource* resource = nullptr;
    const ImportIntoOptions* import = nullptr;  // Null for a transient.
    std::uint32_t import_number = 0;
};

// A use of an image or a buffer, with what follows from its access.
struct BoundUse {
    bool has_access = false;  // If not, the rest means nothing.
    bool discards = false;    // All of every subresource that it names.
    VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;
    Scope scope;
    Access access;
};

// A compiled graph whose resources have Vulkan objects, and whose accesses have been checked against those.
class BoundGraph {
public:
    BoundGraph(const DeviceContext& context, TransientPool& pool) : context_(context), pool_(pool) {}

    void bind(const CompiledGraph& graph);
    // The same for two graphs only if they have the same schedule, placement, blueprints and accesses.
    [[nodiscard]] std::uint64_t revision() const { return revision_; }

    [[nodiscard]] const DeviceContext& context() const { return context_; }
    [[nodiscard]] const CompiledGraph& graph() const { return *graph_; }
    [[nodiscard]] const Binding& binding(ResourceId id) const { return bindings_[index_of(id)]; }
    [[nodiscard]] Resource& resource(ResourceId id) const { return *binding(id).resource; }
    [[nodiscard]] std::span<const ResourceId> imports() const { return imports_; }
    [[nodiscard]] const MemoryReport& memory() const { return memory_; }

    // Of surviving passes. They stay where they are while the revision does.
    [[nodiscard]] const PassTraits& traits(PassId id) const { return passes_[index_of(id)]; }
    [[nodiscard]] const BoundUse& use(const Use& use) const { return uses_[&use - first_use_]; }

private:
    void find_resources();
    bool bind_resources();
    void bind_import(const ResourceInfo& info, std::uint32_t number);
    void refuse_objects_borrowed_twice();
    [[nodiscard]] bool has_same_accesses() const;
    void bind_pass(const PassInfo& pass);
    void measure_memory();

    const DeviceContext& context_;
    TransientPool& pool_;
    const CompiledGraph* graph_ = nullptr;
    const Use* first_use_ = nullptr;
    std::uint64_t stamp_ = 0;     // Of the graph that was last bound whole.
    std::uint64_t bound_in_ = 0;  // The round of that.
    std::uint64_t revision_ = 0;
    std::vector<Binding> bindings_;
    std::vector<ResourceId> imports_;
    std::vector<Blueprint> import_blueprints_;
    std::vector<std::pair<std::array<std::uint64_t, 2>, ResourceId>> objects_;  // Kept for its storage.
    std::vector<PassTraits> passes_;
    std::vector<BoundUse> uses_;
    MemoryReport memory_;
};

// Throws `invalid_argument` if an access does not fit its resource or its queue, and `unsupported` if not the device.
void check_access(const BoundGraph& bound, const PassInfo& pass, const Use& use);

}  // namespace frameloom::vulkan
