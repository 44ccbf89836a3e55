#include "video/host_pool.hpp"

#include <map>
#include <mutex>
#include <utility>
#include <vector>

namespace frameloom::video {
namespace {

// A free buffer goes once it has lain unused for this long while others were being made, as after a change of size.
constexpr std::uint64_t most_idle_frames = 8;
constexpr std::size_t most_wanted = 64;

}  // namespace

struct HostPool::Shelves {
    struct Block {
        vulkan::Buffer buffer;
        std::span<std::byte> bytes;
    };
    struct Free {
        std::byte* first;
        std::uint64_t since;
    };

    // The one given back last, which is likeliest to be in the cache, among those not more than twice too large.
    std::byte* take_free(std::size_t bytes) {
        const std::scoped_lock lock(mutex);
        const auto fitting = free.lower_bound(bytes);
        if (fitting == free.end() || fitting->first / 2 > bytes) return nullptr;
        return free.extract(std::prev(free.upper_bound(fitting->first))).mapped().first;
    }

    void give_back(std::byte* first) {
        const std::scoped_lock lock(mutex);
        free.emplace(blocks.at(first).bytes.size(), Free{first, frame});
    }

    static Lease lease(const std::shared_ptr<Shelves>& shelves, std::size_t bytes) {
        std::byte* first = shelves->take_free(bytes);
        if (first == nullptr) return nullptr;
        return {first, [shelves](std::byte* returned) { shelves->give_back(returned); }};
    }

    std::mutex mutex;
    std::map<const std::byte*, Block> blocks;  // By their first byte.
    std::multimap<std::size_t, Free> free;     // By their size.
    std::vector<std::size_t> wanted;
    std::uint64_t frame = 0;
};

HostPool::HostPool(vulkan::Backend& backend, std::string name)
    : backend_(backend), name_(std::move(name)), shelves_(std::make_shared<Shelves>()) {}

HostPool::Lease HostPool::take(std::size_t bytes) {
    restock();
    if (Lease lease = Shelves::lease(shelves_, bytes)) return lease;
    add_buffer(bytes);
    return Shelves::lease(shelves_, bytes);
}

HostPool::Lease HostPool::lend(std::size_t bytes) {
    if (Lease lease = Shelves::lease(shelves_, bytes)) return lease;
    const std::scoped_lock lock(shelves_->mutex);
    if (shelves_->wanted.size() < most_wanted) shelves_->wanted.push_back(bytes);
    return nullptr;
}

void HostPool::restock() {
    std::unique_lock lock(shelves_->mutex);
    shelves_->frame = backend_.frame().number;
    const std::vector<std::size_t> wanted = std::exchange(shelves_->wanted, {});
    lock.unlock();
    for (const std::size_t bytes : wanted) add_buffer(bytes);
}

void HostPool::add_buffer(std::size_t bytes) {
    // The memory for readbacks is cached, and a decoder reads its earlier pictures again.
    constexpr vulkan::BufferOptions options{
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
        .host = vulkan::HostAccess::readback,
    };
    const vulkan::Buffer buffer = backend_.create_buffer(name_, {bytes + alignment}, options);
    void* first = buffer.bytes().data();
    std::size_t room = buffer.bytes().size();
    const std::span aligned(static_cast<std::byte*>(std::align(alignment, bytes, first, room)), bytes);

    Shelves& shelves = *shelves_;
    const std::scoped_lock lock(shelves.mutex);
    std::erase_if(shelves.free, [&](const auto& entry) {
        return entry.second.since + most_idle_frames < shelves.frame && shelves.blocks.erase(entry.second.first) > 0;
    });
    shelves.blocks.emplace(aligned.data(), Shelves::Block{buffer, aligned});
    shelves.free.emplace(bytes, Shelves::Free{aligned.data(), shelves.frame});
}

std::optional<HostPool::Place> HostPool::find(const std::byte* first, std::size_t bytes) const {
    const std::scoped_lock lock(shelves_->mutex);
    const auto after = shelves_->blocks.upper_bound(first);
    if (after == shelves_->blocks.begin()) return std::nullopt;
    const vulkan::Buffer& buffer = std::prev(after)->second.buffer;
    const std::size_t offset =
        reinterpret_cast<std::uintptr_t>(first) - reinterpret_cast<std::uintptr_t>(buffer.bytes().data());
    if (offset > buffer.size() || bytes > buffer.size() - offset) return std::nullopt;
    return Place{buffer, offset};
}

}  // namespace frameloom::video
