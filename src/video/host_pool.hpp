#pragma once

#include <memory>
#include <optional>
#include <string>

#include "frameloom/vulkan/backend.hpp"

namespace frameloom::video {

// Buffers of cached host memory that the device can copy to and from, each used by one holder at a time.
// Only `lend`, and letting go of a lease, may happen on another thread than the backend's.
class HostPool {
public:
    static constexpr std::size_t alignment = 64;

    // It points at the buffer's bytes, and gives the buffer back when its last copy goes.
    using Lease = std::shared_ptr<std::byte>;

    struct Place {
        vulkan::Buffer buffer;
        std::size_t offset = 0;
    };

    HostPool(vulkan::Backend& backend, std::string name);

    [[nodiscard]] Lease take(std::size_t bytes);

    // Only a buffer that is free. If there is none, `restock` makes one.
    [[nodiscard]] Lease lend(std::size_t bytes);
    void restock();

    // Where these bytes are, if they all lie in one of the pool's buffers.
    [[nodiscard]] std::optional<Place> find(const std::byte* first, std::size_t bytes) const;

private:
    struct Shelves;

    void add_buffer(std::size_t bytes);

    vulkan::Backend& backend_;
    std::string name_;
    std::shared_ptr<Shelves> shelves_;  // Shared with the leases, which may outlast the pool.
};

}  // namespace frameloom::video
