#pragma once

#include <string>

#include "frameloom/graph/execution.hpp"
#include "frameloom/graph/resource.hpp"

namespace frameloom::detail {

// The resource contract with its types erased. An optional part that a type lacks is null.
struct ResourceType {
    using UseHook = void (*)(const ResourceInfo&, const Use&, PassResources&);
    using TransferHook = void (*)(const ResourceInfo&, const Use&, QueueId peer, PassResources&);

    const void* tag = nullptr;
    void* (*create)(const ResourceInfo&, PassResources&, Arena&) = nullptr;
    void (*destroy)(void* object) noexcept = nullptr;
    RetiredId (*retire)(void* object, const TimelineValues&, RecycleQueue&) = nullptr;
    UseHook pre_read = nullptr;
    UseHook pre_write = nullptr;
    TransferHook pre_release = nullptr;
    TransferHook pre_acquire = nullptr;
    bool (*reads_conflict)(const void*, const void*) = nullptr;
    bool (*same_access)(const void*, const void*) = nullptr;
    std::string (*describe)(const void* descriptor) = nullptr;
    std::string (*describe_access)(const void* access) = nullptr;
};

template <class R, class Context>
class ResourceEraser {
public:
    static constexpr ResourceType erase() {
        ResourceType type{.tag = &type_tag<R>, .create = &create, .destroy = &destroy, .retire = &retire};
        if constexpr (requires { requires R::destroys_at_once; }) type.retire = nullptr;
        // A hook is found by its name where it can be, so that a wrong signature fails to compile.
        if constexpr (
            requires { &R::pre_read; } || requires(R r, D d, A a, Context& c) { r.pre_read(d, a, c); }) {
            type.pre_read = [](const ResourceInfo& info, const Use& use, PassResources& c) {
                object(info).pre_read(descriptor(info), access(use.erased_access), context(c));
            };
        }
        if constexpr (
            requires { &R::pre_write; } || requires(R r, D d, A a, Context& c) { r.pre_write(d, a, c); }) {
            type.pre_write = [](const ResourceInfo& info, const Use& use, PassResources& c) {
                object(info).pre_write(descriptor(info), access(use.erased_access), context(c));
            };
        }
        add_transfer_hooks(type);
        add_queries(type);
        return type;
    }

private:
    using D = const typename R::Descriptor&;
    using A = const typename R::Access&;

    static R& object(const ResourceInfo& info) { return *static_cast<R*>(info.erased_object); }
    static D descriptor(const void* erased) { return *static_cast<const typename R::Descriptor*>(erased); }
    static D descriptor(const ResourceInfo& info) { return descriptor(info.erased_descriptor); }
    static A access(const void* erased) { return *static_cast<const typename R::Access*>(erased); }
    static Context& context(PassResources& resources) { return static_cast<Context&>(resources); }

    static void* create(const ResourceInfo& info, PassResources& resources, Arena& arena) {
        void* storage = arena.allocate(sizeof(R), alignof(R));
        return new (storage) R(R::create(descriptor(info), info, context(resources)));
    }
    static void destroy(void* erased) noexcept {
        static_cast<R*>(erased)->destroy();
        static_cast<R*>(erased)->~R();
    }
    static RetiredId retire(void* erased, const TimelineValues& after, RecycleQueue& queue) {
        const RetiredId id =
            queue.retire(after, [kept = std::move(*static_cast<R*>(erased))]() mutable { kept.destroy(); });
        static_cast<R*>(erased)->~R();
        return id;
    }

    static constexpr void add_transfer_hooks(ResourceType& type) {
        if constexpr (
            requires { &R::pre_release; } ||
            requires(R r, D d, A a, Context& c) { r.pre_release(d, a, QueueId{}, c); }) {
            type.pre_release = [](const ResourceInfo& info, const Use& use, QueueId to, PassResources& c) {
                object(info).pre_release(descriptor(info), access(use.erased_access), to, context(c));
            };
        }
        if constexpr (
            requires { &R::pre_acquire; } ||
            requires(R r, D d, A a, Context& c) { r.pre_acquire(d, a, QueueId{}, c); }) {
            type.pre_acquire = [](const ResourceInfo& info, const Use& use, QueueId from, PassResources& c) {
                object(info).pre_acquire(descriptor(info), access(use.erased_access), from, context(c));
            };
        }
    }

    static constexpr void add_queries(ResourceType& type) {
        if constexpr (
            requires { &R::reads_conflict; } || requires(A a) { R::reads_conflict(a, a); }) {
            type.reads_conflict = [](const void* a, const void* b) { return R::reads_conflict(access(a), access(b)); };
            type.same_access = [](const void* a, const void* b) { return access(a) == access(b); };
        }
        if constexpr (requires(D d) { R::describe(d); }) {
            type.describe = [](const void* erased) { return std::string(R::describe(descriptor(erased))); };
        }
        if constexpr (requires(A a) { R::describe_access(a); }) {
            type.describe_access = [](const void* erased) { return std::string(R::describe_access(access(erased))); };
        }
    }
};

template <class R, class Context>
inline constexpr ResourceType resource_type = ResourceEraser<R, Context>::erase();

// A callable in the arena, with its types erased.
struct Callback {
    void (*run)(void* closure, PassResources&) = nullptr;
    void* closure = nullptr;
};

}  // namespace frameloom::detail
