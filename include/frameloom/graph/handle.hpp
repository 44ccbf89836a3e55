#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace frameloom {

/// A pass, counted from 0 in the order of registration.
enum class PassId : std::uint32_t { none = UINT32_MAX };
/// A resource through all of its versions, counted from 0.
enum class ResourceId : std::uint32_t { none = UINT32_MAX };
/// One content of a resource, from the write that makes it to the write that replaces it.
enum class VersionId : std::uint32_t { none = UINT32_MAX };
/// A split barrier, counted from 0 each frame.
enum class EventId : std::uint32_t {};
/// A set of resources that the caller says may share memory.
enum class AliasGroupId : std::uint32_t { none = UINT32_MAX };
/// A queue, below `max_queues`. What the numbers mean is up to the backend.
enum class QueueId : std::uint8_t {};
/// The queues that own resources together. `none` is outside the partition, as the host is.
enum class FamilyId : std::uint32_t { none = UINT32_MAX };

/// Where a pass runs unless it says otherwise.
inline constexpr QueueId default_queue{0};
/// How many queues a graph can have.
inline constexpr std::size_t max_queues = 16;

/// The number behind an id, for indexing.
template <class Id>
    requires std::is_enum_v<Id>
[[nodiscard]] constexpr std::size_t index_of(Id id) {
    return static_cast<std::size_t>(id);
}

namespace detail {
struct GraphState;
}

/// A handle whose resource type is forgotten. It is good in the graph that made it, until that graph is reset.
class AnyHandle {
public:
    /// A handle to nothing.
    AnyHandle() = default;

    [[nodiscard]] VersionId version() const { return version_; }
    /// Whether a graph made this handle. `is_valid` of the graph tells whether it can still be used.
    explicit operator bool() const { return frame_ != 0; }
    bool operator==(const AnyHandle&) const = default;

private:
    friend struct detail::GraphState;
    AnyHandle(VersionId version, std::uint32_t frame) : version_(version), frame_(frame) {}

    VersionId version_ = VersionId::none;
    std::uint32_t frame_ = 0;
};

/// One version of a resource of type `R`. Cheap to copy; owns nothing.
template <class R>
class Handle : public AnyHandle {
public:
    /// A handle to nothing.
    Handle() = default;

private:
    template <class>
    friend class BasicGraph;
    template <class>
    friend class BasicPassBuilder;
    explicit Handle(AnyHandle handle) : AnyHandle(handle) {}
};

}  // namespace frameloom
