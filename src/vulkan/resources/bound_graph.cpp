#include "vulkan/resources/bound_graph.hpp"

#include <cstring>

#include "core/text.hpp"

namespace frameloom::vulkan {
namespace {

// As ==, at a fraction of the cost. Only the padding in front of `stages` and at the end is left out.
bool has_same_bits(const Access& a, const Access& b) {
    constexpr std::size_t head = offsetof(Access, layers) + sizeof(Range);
    constexpr std::size_t tail = offsetof(Access, clears_to_floats) + 1 - offsetof(Access, stages);
    static_assert(sizeof(Access) - head - tail < 2 * sizeof(VkFlags64), "a new member of Access must be compared");
    return std::memcmp(&a, &b, head) == 0 && std::memcmp(&a.stages, &b.stages, tail) == 0;
}

bool is_written(const ResourceInfo& info) {
    for (const Use& use : info.uses) {
        if (use.is_write()) return true;
    }
    return false;
}

Error import_refusal(const ResourceInfo& info, std::string_view why) {
    return {ErrorCode::invalid_argument, concat("the import '", info.name, "' ", why)};
}

}  // namespace

void BoundGraph::bind(const CompiledGraph& graph) {
    graph_ = &graph;
    first_use_ = graph.passes.empty() ? nullptr : graph.passes.front().uses.data();
    const bool has_same_shape = std::exchange(stamp_, 0) == graph.stamp;
    pool_.provide(graph);
    if (!has_same_shape) find_resources();
    const bool has_same_blueprints = bind_resources() && pool_.changed_in() <= bound_in_;

    if (!has_same_shape || !has_same_blueprints || !has_same_accesses()) {
        ++revision_;
        passes_.resize(graph.passes.size());
        if (!graph.passes.empty()) uses_.resize(std::to_address(graph.passes.back().uses.end()) - first_use_);
        for (const PassId id : graph.order) bind_pass(graph.pass(id));
    }
    measure_memory();
    stamp_ = graph.stamp;
    bound_in_ = pool_.round();
}

void BoundGraph::find_resources() {
    bindings_.assign(graph_->resources.size(), {});
    imports_.clear();
    for (const ResourceInfo& info : graph_->resources) {
        if (info.kind != ResourceKind::transient && (info.is<Image>() || info.is<Buffer>()))
            imports_.push_back(info.id);
    }
    import_blueprints_.resize(imports_.size());
}

// Returns whether the imports have the blueprints of those that were in their places.
bool BoundGraph::bind_resources() {
    for (const ResourceId id : pool_.used()) bindings_[index_of(id)].resource = &pool_.object(id);
    bool are_alike = true;
    for (std::uint32_t number = 0; number < imports_.size(); ++number) {
        bind_import(graph_->resource(imports_[number]), number);
        const Blueprint& blueprint = resource(imports_[number]).blueprint();
        are_alike &= std::exchange(import_blueprints_[number], blueprint) == blueprint;
    }
    refuse_objects_borrowed_twice();
    return are_alike;
}

void BoundGraph::bind_import(const ResourceInfo& info, std::uint32_t number) {
    using Reference = const detail::ResourceReference;
    Reference& reference = info.is<Image>() ? static_cast<Reference&>(*info.object<Image>()) : *info.object<Buffer>();
    Resource& resource = Resource::of(reference);
    const ImportIntoOptions& options = Resource::import_of(reference);

    if (&resource.context() != &context_) throw import_refusal(info, "belongs to another backend");
    if (resource.states.empty()) throw import_refusal(info, "is transient; create it through the backend");
    // The graph would take the two for different resources, and not order their passes.
    if (std::exchange(resource.imported_in, pool_.round()) == pool_.round()) {
        throw import_refusal(info, "is in the graph twice; import it once and pass the handle on");
    }
    if (context_.options.host_submits && (options.ready.semaphore || options.done.semaphore)) {
        throw import_refusal(info, "has semaphores, but the host submits; put them in the host's own submission");
    }
    bindings_[index_of(info.id)] = {&resource, &options, number};
}

void BoundGraph::refuse_objects_borrowed_twice() {
    if (std::ranges::none_of(imports_, [&](ResourceId id) { return resource(id).is_borrowed(); })) return;
    objects_.clear();
    for (const ResourceId id : imports_) {
        const Resource& one = resource(id);
        if (!graph_->resource(id).is_used()) continue;
        objects_.push_back(
            {{std::bit_cast<std::uint64_t>(one.image()), std::bit_cast<std::uint64_t>(one.buffer())}, id});
    }
    std::ranges::sort(objects_);
    for (std::size_t i = 1; i < objects_.size(); ++i) {
        const ResourceInfo& first = graph_->resource(objects_[i - 1].second);
        const ResourceInfo& second = graph_->resource(objects_[i].second);
        if (objects_[i - 1].first != objects_[i].first || (!is_written(first) && !is_written(second))) continue;
        throw import_refusal(second, concat("is the same Vulkan object as '", first.name, "'; borrow it once"));
    }
}

bool BoundGraph::has_same_accesses() const {
    for (const PassId id : graph_->order) {
        const PassInfo& pass = graph_->pass(id);
        if (pass.backend_flags != traits(id).backend_flags) return false;
        for (const Use& declared : pass.uses) {
            const BoundUse& kept = use(declared);
            if (kept.has_access && !has_same_bits(kept.access, *static_cast<const Access*>(declared.erased_access))) {
                return false;
            }
        }
    }
    return true;
}

void BoundGraph::bind_pass(const PassInfo& pass) {
    const PassTraits& traits = passes_[index_of(pass.id)] = traits_of(pass, context_);
    for (const Use& declared : pass.uses) {
        BoundUse& bound = uses_[&declared - first_use_];
        const Resource* used = binding(declared.resource).resource;
        bound.has_access = used && declared.erased_access;
        if (!bound.has_access) continue;
        bound.access = *static_cast<const Access*>(declared.erased_access);
        bound.scope = scope_for(bound.access, used->blueprint(), pass, traits);
        bound.layout = layout_for(bound.access, used->blueprint());
        // A write of an extension that is newer than this code is a write all the same.
        if (bound.access.kind == AccessKind::custom && declared.is_write() && pass.kind == PassKind::ordinary &&
            !(bound.scope.access & write_accesses)) {
            bound.scope.access |= VK_ACCESS_2_MEMORY_WRITE_BIT;
        }
        check_access(*this, pass, declared);
        bound.discards = !context_.options.poison && discards_all(bound.access, used->blueprint().image, traits);
    }
}

void BoundGraph::measure_memory() {
    memory_ = {
        .allocated_bytes = pool_.heaps.allocated_bytes(),
        .unshared_bytes = graph_->unshared_bytes,
        .peak_live_bytes = graph_->peak_live_bytes,
    };
    for (const HeapInfo& heap : graph_->heaps) memory_.placed_bytes += heap.size;
}

}  // namespace frameloom::vulkan
