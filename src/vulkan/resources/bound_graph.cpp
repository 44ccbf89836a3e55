#include "vulkan/resources/bound_graph.hpp"

#include "core/text.hpp"
#include "vulkan/sync/access_rules.hpp"

namespace frameloom::vulkan {

void BoundGraph::bind(const CompiledGraph& graph, const DeviceContext& context, TransientPool& pool) {
    graph_ = &graph;
    pool.provide(graph.heaps);
    bindings_.assign(graph.resources.size(), {});
    for (const ResourceInfo& info : graph.resources) {
        if (!info.is<Image>() && !info.is<Buffer>()) continue;
        if (info.kind != ResourceKind::transient) {
            bind_import(info, context, pool.round());
        } else if (info.is_used()) {
            bindings_[index_of(info.id)].resource = &pool.take(info);
        }
    }

    shader_stages_.resize(graph.passes.size());
    for (const PassId id : graph.order) {
        shader_stages_[index_of(id)] = default_shader_stages(graph.pass(id));
        check_accesses(*this, graph.pass(id));
    }
    measure_memory(pool);
}

void BoundGraph::bind_import(const ResourceInfo& info, const DeviceContext& context, std::uint64_t round) {
    using Reference = const detail::ResourceReference;
    Reference& reference = info.is<Image>() ? static_cast<Reference&>(*info.object<Image>()) : *info.object<Buffer>();
    Resource& resource = Resource::of(reference);
    const ImportIntoOptions& options = Resource::import_of(reference);

    const auto refusal = [&](std::string_view why) {
        return Error(ErrorCode::invalid_argument, concat("the import '", info.name, "' ", why));
    };
    if (&resource.context() != &context) throw refusal("belongs to another backend");
    if (resource.states.empty()) throw refusal("is transient; create it through the backend");
    // The graph would take the two for different resources, and not order their passes.
    if (std::exchange(resource.imported_in, round) == round) {
        throw refusal("is in the graph twice; import it once and pass the handle on");
    }
    if (context.options.host_submits && (options.ready.semaphore || options.done.semaphore)) {
        throw refusal("has semaphores, but the host submits; put them in the host's own submission");
    }
    bindings_[index_of(info.id)] = {&resource, &options};
}

Scope BoundGraph::scope(const Use& use, const Access& access) const {
    return scope_for(access, resource(use.resource).blueprint(), graph_->pass(use.pass),
                     shader_stages_[index_of(use.pass)]);
}

void BoundGraph::measure_memory(const TransientPool& pool) {
    memory_ = {
        .allocated_bytes = pool.allocated_bytes(),
        .unshared_bytes = graph_->unshared_bytes,
        .peak_live_bytes = graph_->peak_live_bytes,
    };
    for (const HeapInfo& heap : graph_->heaps) memory_.placed_bytes += heap.size;
}

}  // namespace frameloom::vulkan
