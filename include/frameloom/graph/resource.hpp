#pragma once

#include <concepts>
#include <type_traits>

namespace frameloom {

struct ResourceInfo;

/// What a graph asks of a resource type `R`, whose passes run with a `Context`:
///
///     struct Texture {
///         using Descriptor = ...;  // what to create
///         using Access = ...;      // how a pass uses it: stages, layout, mips, layers
///         static Texture create(const Descriptor&, const ResourceInfo&, Context&);  // before its first pass
///         void destroy();  // after its last pass, or later from a recycle queue; must not throw
///     };
///
/// Each of these is optional. The first four are not called for a use that was declared with no access.
///
///     void pre_read(const Descriptor&, const Access&, Context&);
///     void pre_write(const Descriptor&, const Access&, Context&);
///     void pre_release(const Descriptor&, const Access& consumer, QueueId to, Context&);
///     void pre_acquire(const Descriptor&, const Access& consumer, QueueId from, Context&);
///     bool is_shared() const;  // of an import: it has no single owner
///     static std::string describe(const Descriptor&);
///     static std::string describe_access(const Access&);
///     static bool reads_conflict(const Access&, const Access&);  // needs `==` on accesses
///     static constexpr std::string_view shared_type_name = "engine::Texture";  // unique in the process
///     static constexpr bool destroys_at_once = true;  // `destroy` frees nothing that a device uses: no recycle queue
///
/// With a `shared_type_name`, `R` is one type to a host and its plugins. Without, a DLL or a library with hidden
/// visibility has an `R` of its own, which `is<R>()` elsewhere does not know.
///
/// `reads_conflict` says that two accesses need the resource in different states, as image layouts do. It must be
/// symmetric, and false for equal accesses. Conflicting reads are ordered as writes are. And since the first read of
/// a version with a given access may have to change the state, later readers on other queues wait for it.
template <class R, class Context>
concept GraphResource =
    std::is_nothrow_move_constructible_v<R> && std::copy_constructible<typename R::Descriptor> &&
    std::copy_constructible<typename R::Access> &&
    requires(R object, const typename R::Descriptor& descriptor, const ResourceInfo& info, Context& context) {
        { R::create(descriptor, info, context) } -> std::same_as<R>;
        object.destroy();
    };

}  // namespace frameloom
