#pragma once

#include <string_view>

#include "frameloom/vulkan/backend.hpp"

namespace frameloom::test {

// A resource type of the host's own, which it shares with its plugins.
struct Score {
    static constexpr std::string_view shared_type_name = "frameloom::test::Score";
    using Descriptor = int;
    using Access = int;

    static Score create(int points, const ResourceInfo& /*info*/, PassResources& /*context*/) { return {points}; }
    void destroy() {}

    int points = 0;
};

// What the plugin exports, under the name "test_plugin".
struct Plugin {
    // A transient of 2x2 texels of rgba8, cleared to orange.
    Handle<vulkan::Image> (*paint)(vulkan::Graph& graph);
    // The bytes of `image`, in a transient buffer.
    Handle<vulkan::Buffer> (*copy_to_buffer)(vulkan::Graph& graph, Handle<vulkan::Image> image);
    // A transient, made with 40 points and given 2 more.
    Handle<Score> (*score)(BasicGraph<>& graph);
    // A transient of a type that the plugin keeps to itself, and calls `Secret`.
    AnyHandle (*keep_secret)(BasicGraph<>& graph);
    // Throws `unsupported` from its own code.
    void (*refuse)();
    // The code of the `Error` that `call` throws.
    ErrorCode (*catch_from)(void (*call)());
};

}  // namespace frameloom::test
