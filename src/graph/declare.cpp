#include <algorithm>

#include "frameloom/core/error.hpp"

#include "core/text.hpp"
#include "graph/state.hpp"

namespace frameloom {
namespace {

using detail::Declarations;
using detail::GraphState;
using detail::Phase;
using detail::Version;

inline std::string_view keep_name(detail::Arena& arena, std::string_view name) {
    char* const text = static_cast<char*>(arena.allocate(name.size() + 1, 1));
    *std::copy(name.begin(), name.end(), text) = '\0';
    return {text, name.size()};
}

std::string_view join_names(detail::Arena& arena, std::string_view prefix, std::string_view name) {
    char* const text = static_cast<char*>(arena.allocate(prefix.size() + name.size(), 1));
    return {text, std::copy(name.begin(), name.end(), std::copy(prefix.begin(), prefix.end(), text))};
}

[[noreturn]] void throw_stale(const Declarations& frame, const Version& version) {
    throw Error(ErrorCode::stale_handle,
                concat("pass '", frame.passes.back().name, "' uses a stale handle to '", frame[version.resource].name,
                       "', which pass '", frame[version.replaced_by].name,
                       "' has written since; use the handle that the write returned"));
}

[[noreturn]] void throw_unwritten(const Declarations& frame, const Version& version) {
    throw Error(ErrorCode::unwritten_read,
                concat("pass '", frame.passes.back().name, "' reads '", frame[version.resource].name,
                       "', which nothing has written; write it first, and read the handle that the write returns"));
}

// The version that the open pass names by `handle`.
inline Version& current_version(GraphState& state, AnyHandle handle) {
    state.require(Phase::in_setup, "declare a use outside a setup callback");
    if (!state.owns(handle)) GraphState::throw_foreign_handle(handle, &state.frame.passes.back());
    Version& version = state.frame[handle.version()];
    if (version.replaced_by != PassId::none) throw_stale(state.frame, version);
    return version;
}

inline VersionId add_version(Declarations& frame, const Version& version) {
    frame.versions.add(version);
    return static_cast<VersionId>(frame.versions.size() - 1);
}

VersionId add_resource(Declarations& frame, std::string_view name, const detail::ResourceType& type,
                       const void* descriptor, PassId creator) {
    const auto id = static_cast<ResourceId>(frame.resources.size());
    ResourceInfo& resource = frame.resources.add({});
    resource.name = keep_name(frame.arena, name);
    resource.id = id;
    resource.erased_descriptor = descriptor;
    resource.type = type.tag;
    frame.details.add({.type = &type, .creator = creator});
    if (type.pre_read != nullptr || type.pre_write != nullptr) frame.has_use_hooks = true;
    return add_version(frame, {.resource = id});
}

inline void add_use(Declarations& frame, ResourceId resource, VersionId consumes, VersionId produces,
                    const void* access) {
    const PassId pass = frame.passes.back().id;
    const void* type = frame[resource].type;
    frame.uses.add({pass, resource, consumes, produces, access, type});
}

void do_nothing(void* /*closure*/, PassResources& /*context*/) {}

}  // namespace

OpenScope GraphCore::open_scope(std::string_view name) {
    state_->require(Phase::declaring, "open a scope");
    Declarations& frame = state_->frame;
    const ScopeInfo* outer = frame.open_scope;
    ScopeInfo scope{.name = keep_name(frame.arena, name), .parent = outer};
    scope.path = outer ? join_names(frame.arena, join_names(frame.arena, outer->path, "/"), name) : scope.name;
    frame.open_scope = frame.arena.make<ScopeInfo>(scope);
    return {state_, outer};
}

OpenScope::OpenScope(std::shared_ptr<GraphState> state, const ScopeInfo* outer)
    : state_(std::move(state)), outer_(outer), frame_stamp_(state_->frame_stamp) {}

OpenScope::~OpenScope() {
    if (state_->frame_stamp == frame_stamp_) state_->frame.open_scope = outer_;
}

void GraphCore::declare_pass(std::string_view name, detail::Callback (*setup)(void*), void* closure) {
    begin_pass(name);
    try {
        end_pass(setup(closure));
    } catch (...) {
        state_->phase = Phase::failed;
        throw;
    }
}

void GraphCore::begin_pass(std::string_view name) {
    state_->require(Phase::declaring, "add a pass");
    Declarations& frame = state_->frame;
    const auto id = static_cast<PassId>(frame.passes.size());
    const std::string_view kept_name = keep_name(frame.arena, name);
    PassInfo& pass = frame.passes.add({});
    pass.name = kept_name;
    pass.id = id;
    pass.scope = frame.open_scope;
    state_->phase = Phase::in_setup;
}

void GraphCore::end_pass(detail::Callback callback) {
    Declarations& frame = state_->frame;
    frame.callbacks.add(callback);
    frame.use_ends.add(static_cast<std::uint32_t>(frame.uses.size()));
    state_->phase = Phase::declaring;
}

PassInfo& GraphCore::open_pass() {
    state_->require(Phase::in_setup, "change a pass outside its setup callback");
    return state_->frame.passes.back();
}

void GraphCore::set_queue(QueueId queue) {
    PassInfo& pass = open_pass();
    if (index_of(queue) >= max_queues) {
        throw Error(ErrorCode::limit_exceeded, concat("pass '", pass.name, "' asks for queue ", index_of(queue),
                                                      "; queues are numbered from 0 to ", max_queues - 1));
    }
    pass.logical_queue = queue;
}

AnyHandle GraphCore::declare_transient(std::string_view name, const detail::ResourceType& type,
                                       const void* descriptor) {
    state_->require_declaring("create a resource");
    const PassId creator = state_->phase == Phase::in_setup ? state_->frame.passes.back().id : PassId::none;
    return state_->handle_of(add_resource(state_->frame, name, type, descriptor, creator));
}

AnyHandle GraphCore::declare_import(std::string_view name, const detail::ResourceType& type, const void* descriptor,
                                    void* object, const ImportOptions& options) {
    state_->require_declaring("import a resource");
    Declarations& frame = state_->frame;
    if (options.owner) begin_pass(join_names(frame.arena, "owner of ", name));
    const VersionId id = add_resource(frame, name, type, descriptor, PassId::none);
    frame[id].has_content = true;
    ResourceInfo& resource = frame.resources.back();
    resource.kind = options.scratch ? ResourceKind::scratch : ResourceKind::imported;
    resource.erased_object = object;
    if (options.owner) {
        add_own_pass(PassKind::owner, *options.owner, [&] {
            frame[id].producer = open_pass().id;
            add_use(frame, resource.id, VersionId::none, id, nullptr);
        });
    }
    return state_->handle_of(id);
}

void GraphCore::declare_read(AnyHandle handle, const void* access) {
    Declarations& frame = state_->frame;
    Version& version = current_version(*state_, handle);
    if (!version.has_content) throw_unwritten(frame, version);
    const PassId pass = frame.passes.back().id;
    version.last_reader = pass;
    // Reading back its own write, a pass needs of others only what it started from.
    add_use(frame, version.resource, version.producer == pass ? version.previous : handle.version(), VersionId::none,
            access);
}

AnyHandle GraphCore::declare_write(AnyHandle handle, const void* access) {
    Declarations& frame = state_->frame;
    Version& old = current_version(*state_, handle);
    PassInfo& pass = frame.passes.back();
    const ResourceId resource = old.resource;
    VersionId written = handle.version();
    if (old.producer != pass.id && frame.details[index_of(resource)].creator != pass.id) {
        old.replaced_by = pass.id;
        written = add_version(frame, {.resource = resource, .previous = old.has_content ? written : VersionId::none});
    }
    Version& version = frame[written];
    version.producer = pass.id;
    version.has_content = true;
    if (frame[resource].kind == ResourceKind::imported) pass.has_side_effect = true;
    add_use(frame, resource, version.previous, written, access);
    return state_->handle_of(written);
}

AnyHandle GraphCore::declare_final(AnyHandle handle, const void* access) {
    Declarations& frame = state_->frame;
    const std::string_view name = info(handle).name;
    const Version version = frame[handle.version()];
    // An import that nobody wrote belongs to whoever read it.
    const PassId holder = version.producer != PassId::none ? version.producer : version.last_reader;
    begin_pass(join_names(frame.arena, "finalize ", name));
    add_own_pass(PassKind::finalize, holder != PassId::none ? frame[holder].logical_queue : default_queue, [&] {
        if (!version.has_content) throw_unwritten(frame, version);
        open_pass().has_side_effect = true;
        handle = declare_write(handle, access);
    });
    return handle;
}

// Completes the open pass as one that the graph adds by itself.
template <class Setup>
void GraphCore::add_own_pass(PassKind kind, QueueId queue, const Setup& setup) {
    try {
        open_pass().kind = kind;
        set_queue(queue);
        setup();
        end_pass({.run = &do_nothing});
    } catch (...) {
        state_->phase = Phase::failed;
        throw;
    }
}

void GraphCore::add_flush_point(detail::Callback callback, bool before) {
    state_->require_declaring("add a flush point");
    (before ? state_->frame.pre_execution : state_->frame.post_execution).push_back(callback);
}

void GraphCore::mark_shared(AnyHandle handle) {
    state_->require_declaring("mark a resource as shared");
    state_->frame[info(handle).id].is_shared = true;
}

AliasGroupId GraphCore::add_alias_group() {
    state_->require_declaring("add an alias group");
    return static_cast<AliasGroupId>(state_->frame.alias_group_count++);
}

void GraphCore::join_alias_group(AliasGroupId group, AnyHandle handle) {
    state_->require_declaring("join an alias group");
    ResourceInfo& resource = state_->frame[info(handle).id];
    const auto refuse = [&resource](std::string_view reason) {
        throw Error(ErrorCode::invalid_argument, concat("'", resource.name, "' cannot join an alias group: ", reason));
    };
    if (index_of(group) >= state_->frame.alias_group_count) refuse("the group is not one of this frame");
    if (resource.kind != ResourceKind::transient) refuse("it is an import, whose memory is not the graph's");
    if (resource.alias_group != AliasGroupId::none && resource.alias_group != group) refuse("it is in another one");
    resource.alias_group = group;
}

}  // namespace frameloom
