#include "vulkan/sync/state_table.hpp"

#include "vulkan/device/formats.hpp"

namespace frameloom::vulkan {
namespace {

// A ring buffer's ranges end somewhere else in every frame, and would cut it ever finer.
constexpr std::size_t most_stretches_remembered = 64;

std::uint32_t stretch_at(std::span<const VkDeviceSize> cuts, VkDeviceSize offset) {
    return static_cast<std::uint32_t>(std::ranges::upper_bound(cuts, offset) - cuts.begin());
}

// The host has seen it finish, and a submission shows all that has finished to every later command.
void forget_if_finished(TrackedState& state, const PerQueue<std::uint64_t>& completed) {
    const auto is_finished = [&](QueueId queue) { return state.reads[queue].value <= completed[queue]; };
    if (state.write.value > completed[state.write_queue] || !std::ranges::all_of(all_queues, is_finished)) return;
    state.write = {};
    state.write_queue = state.last_queue;
    state.reads = {};
}

void join_equal_stretches(Resource& buffer) {
    std::size_t last = 0;
    for (std::size_t next = 1; next < buffer.states.size(); ++next) {
        if (buffer.states[next] == buffer.states[last]) continue;
        buffer.cuts[last] = buffer.cuts[next - 1];
        buffer.states[++last] = buffer.states[next];
    }
    buffer.states.resize(last + 1);
    buffer.cuts.resize(last);
}

}  // namespace

void StateTable::load() {
    const CompiledGraph& graph = bound_.graph();
    grids_.assign(graph.resources.size(), {});
    states_.clear();
    cuts_.clear();
    for (const ResourceInfo& info : graph.resources) {
        const Binding& binding = bound_.binding(info.id);
        if (!binding.resource || !info.is_used()) continue;
        Grid& grid = grids_[index_of(info.id)];
        grid.first = static_cast<std::uint32_t>(states_.size());
        const Blueprint& blueprint = binding.resource->blueprint();
        if (!blueprint.is_image) {
            load_buffer(info, grid);
            continue;
        }
        grid = {grid.first, binding.resource->plane_count(), blueprint.image.mips, blueprint.image.layers};
        states_.insert(states_.end(), binding.resource->states.begin(), binding.resource->states.end());
        states_.resize(grid.first + grid.size());
    }
}

void StateTable::load_buffer(const ResourceInfo& info, Grid& grid) {
    const Resource& buffer = bound_.resource(info.id);
    const VkDeviceSize size = buffer.blueprint().buffer_size;
    grid.first_cut = static_cast<std::uint32_t>(cuts_.size());
    cuts_.insert(cuts_.end(), buffer.cuts.begin(), buffer.cuts.end());
    for (const Use& use : info.uses) {
        if (!bound_.use(use).has_access) continue;
        const ByteRange range = *within(bound_.use(use).access.byte_range, size);
        if (range.offset > 0) cuts_.push_back(range.offset);
        if (range.offset + range.size < size) cuts_.push_back(range.offset + range.size);
    }
    std::sort(cuts_.begin() + grid.first_cut, cuts_.end());
    cuts_.erase(std::unique(cuts_.begin() + grid.first_cut, cuts_.end()), cuts_.end());
    grid.layers = static_cast<std::uint32_t>(cuts_.size() - grid.first_cut + 1);

    if (buffer.states.empty()) return states_.resize(grid.first + grid.size());
    states_.push_back(buffer.states.front());
    for (const VkDeviceSize cut : cuts_of(grid)) states_.push_back(buffer.states[stretch_at(buffer.cuts, cut)]);
}

void StateTable::store(ResourceId id, const TimelineShift& shift, const PerQueue<std::uint64_t>& completed) const {
    Resource& resource = bound_.resource(id);
    const auto first = states_.begin() + grid(id).first;
    resource.states.assign(first, first + static_cast<std::ptrdiff_t>(grid(id).size()));
    for (TrackedState& state : resource.states) {
        state.showing_barrier = no_index;
        state.write.value = shift(state.write_queue, state.write.value);
        shift.apply(state.reads);
    }
    if (resource.blueprint().is_image) return;

    const bool is_cut_up = resource.cuts.size() >= most_stretches_remembered;
    resource.cuts.assign(cuts_of(grid(id)).begin(), cuts_of(grid(id)).end());
    if (is_cut_up) {
        for (TrackedState& state : resource.states) forget_if_finished(state, completed);
    }
    join_equal_stretches(resource);
}

Box StateTable::box_among_many(ResourceId id, const Access& access) const {
    const Grid& cells = grid(id);
    const Blueprint& blueprint = bound_.resource(id).blueprint();
    Box box = cells.whole();
    if (!blueprint.is_image) {
        const ByteRange range = *within(access.byte_range, blueprint.buffer_size);
        const std::uint32_t first = stretch_at(cuts_of(cells), range.offset);
        box.layers = {first, stretch_at(cuts_of(cells), range.offset + range.size - 1) - first + 1};
        return box;
    }
    if (cells.planes == 2 && access.aspects) box.planes = {access.aspects == VK_IMAGE_ASPECT_DEPTH_BIT ? 0U : 1U, 1};
    box.mips = *within(access.mips, cells.mips);
    if (is_attachment(access.kind) && access.mips.count == Range::remaining) box.mips.count = 1;
    if (blueprint.image.depth == 1) box.layers = *within(access.layers, cells.layers);
    return box;
}

Part StateTable::part_of(ResourceId id, const Box& box) const {
    const Blueprint& blueprint = bound_.resource(id).blueprint();
    if (blueprint.is_image) {
        Part part{aspects_of(blueprint.image.format.vk), box.mips, box.layers};
        if (box.planes.count < grid(id).planes) part.aspects = VK_IMAGE_ASPECT_DEPTH_BIT << box.planes.first;
        // Under `maintenance9`, a count of 1 would mean the first slice alone.
        if (blueprint.image.depth > 1) part.layers = {0, VK_REMAINING_ARRAY_LAYERS};
        return part;
    }
    const auto cuts = cuts_of(grid(id));
    const std::size_t last = box.layers.first + box.layers.count - 1;
    const VkDeviceSize offset = box.layers.first == 0 ? 0 : cuts[box.layers.first - 1];
    return {.bytes = {offset, last == cuts.size() ? VK_WHOLE_SIZE : cuts[last] - offset}};
}

}  // namespace frameloom::vulkan
