#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "frameloom/graph/graph.hpp"
#include "frameloom/graph/snapshot.hpp"

#include "core/text.hpp"
#include "support/refusal.hpp"

namespace frameloom::test {

using Lines = std::vector<std::string>;

struct LogContext : PassResources {
    Lines log;
};

// A resource with every optional hook, each of which writes a line to the log.
struct Texture {
    struct Descriptor {
        std::uint64_t bytes = 100;
        std::uint64_t alignment = 1;
        std::uint32_t memory_class = 0;
    };
    using Access = std::string;

    std::string name;
    Lines* log = nullptr;
    bool shared = false;

    static Texture create(const Descriptor&, const ResourceInfo& info, LogContext& context) {
        context.log.push_back(concat("create ", info.name));
        return {.name = std::string(info.name), .log = &context.log};
    }
    void destroy() { log->push_back("destroy " + name); }
    void pre_read(const Descriptor&, const Access& access, LogContext& context) {
        context.log.push_back(concat("read ", name, " ", access));
    }
    void pre_write(const Descriptor&, const Access& access, LogContext& context) {
        context.log.push_back(concat("write ", name, " ", access));
    }
    void pre_release(const Descriptor&, const Access& access, QueueId to, LogContext& context) {
        context.log.push_back(concat("release ", name, " ", access, " to ", index_of(to)));
    }
    void pre_acquire(const Descriptor&, const Access& access, QueueId from, LogContext& context) {
        context.log.push_back(concat("acquire ", name, " ", access, " from ", index_of(from)));
    }
    [[nodiscard]] bool is_shared() const { return shared; }
    static std::string describe(const Descriptor& descriptor) { return concat(descriptor.bytes, " bytes"); }
    static std::string describe_access(const Access& access) { return access; }
};

using LogGraph = BasicGraph<LogContext>;
using LogBuilder = LogGraph::Builder;

inline constexpr QueueId graphics{0};
inline constexpr QueueId compute{1};
inline constexpr QueueId third{2};

struct PassLine {
    QueueId queue = graphics;
    Lines reads;
    Lines writes;  // created if the name is new
    bool side_effect = false;
};

// A graph wired by names, so that a test reads like the frame that it is about.
struct Scene {
    LogGraph graph;
    LogContext context;
    std::map<std::string, Handle<Texture>> handles;
    std::map<std::string, Texture::Descriptor> descriptors;

    void add(const std::string& name, const PassLine& line) {
        const auto setup = [&](LogBuilder& pass) {
            pass.set_queue(line.queue);
            if (line.side_effect) pass.set_side_effect();
            for (const std::string& read : line.reads) pass.read(handles.at(read), "in");
            for (const std::string& write : line.writes) {
                if (!handles.contains(write)) handles[write] = pass.create<Texture>(write, descriptors[write]);
                handles[write] = pass.write(handles[write], "out");
            }
        };
        graph.add_pass(name, setup, [name](LogContext& running) { running.log.push_back("run " + name); });
    }

    void import(const std::string& name, const ImportOptions& options = {}, bool shared = false) {
        handles[name] = graph.import_resource(name, {}, Texture{name, &context.log, shared}, options);
    }

    const CompiledGraph& compile(const std::vector<FamilyId>& families = {}, MemoryMode memory = MemoryMode::heap) {
        const auto needs = [](const ResourceInfo& resource) {
            const Texture::Descriptor& descriptor = *resource.descriptor<Texture>();
            return MemoryRequirements{descriptor.bytes, descriptor.alignment, descriptor.memory_class};
        };
        return graph.compile({.families = families, .memory_requirements = needs, .memory = memory});
    }

    [[nodiscard]] const PassInfo& pass(std::string_view name) const {
        const auto passes = graph.compiled().passes;
        return *std::find_if(passes.begin(), passes.end(), [&](const PassInfo& each) { return each.name == name; });
    }
    [[nodiscard]] const ResourceInfo& resource(const std::string& name) const { return graph.info(handles.at(name)); }
};

inline const std::vector<FamilyId> two_families{FamilyId{0}, FamilyId{1}};

// A deferred frame with ambient occlusion on the compute queue.
inline void add_deferred_frame(Scene& scene, bool unused_has_side_effect = false) {
    scene.add("depth", {.writes = {"d"}});
    scene.add("ssao", {.queue = compute, .reads = {"d"}, .writes = {"ao"}});
    scene.add("shadow", {.writes = {"s"}});
    scene.add("unused", {.reads = {"d"}, .writes = {"x"}, .side_effect = unused_has_side_effect});
    scene.add("particles", {.writes = {"p"}});
    scene.add("light", {.reads = {"s", "ao"}, .writes = {"hdr"}});
    scene.add("blend", {.reads = {"p", "ao"}, .writes = {"hdr"}});
    scene.add("present", {.reads = {"hdr"}, .side_effect = true});
}

}  // namespace frameloom::test
