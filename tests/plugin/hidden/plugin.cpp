#include "plugin/plugin.hpp"

#include "frameloom/vulkan/passes.hpp"

namespace frameloom::test {
namespace {

struct Secret {
    using Descriptor = int;
    using Access = int;

    static Secret create(int /*descriptor*/, const ResourceInfo& /*info*/, PassResources& /*context*/) { return {}; }
    void destroy() {}
};

Handle<vulkan::Image> paint(vulkan::Graph& graph) {
    return graph.add_pass(
        "paint",
        [](vulkan::PassBuilder& pass) {
            const auto image = pass.create<vulkan::Image>("picture", {.extent = {2, 2}, .format = Format::rgba8});
            return pass.write(image, vulkan::access::color_attachment.cleared({1, 0.4F, 0, 1}));
        },
        [](vulkan::PassContext&) {});
}

Handle<vulkan::Buffer> copy_to_buffer(vulkan::Graph& graph, Handle<vulkan::Image> image) {
    const auto bytes = graph.add_pass(
        "make room", [](vulkan::PassBuilder& pass) { return pass.write(pass.create<vulkan::Buffer>("bytes", {16})); },
        [](vulkan::PassContext&) {});
    return vulkan::copy(graph, image, bytes);
}

Handle<Score> score(BasicGraph<>& graph) {
    return graph.add_pass(
        "score", [](auto& pass) { return pass.write(pass.template create<Score>("score", 40)); },
        [](Handle<Score> handle, PassResources& context) { context.get(handle).points += 2; });
}

AnyHandle keep_secret(BasicGraph<>& graph) {
    return graph.add_pass(
        "secret", [](auto& pass) { return pass.write(pass.template create<Secret>("secret", 0)); },
        [](PassResources&) {});
}

void refuse() {
    throw Error(ErrorCode::unsupported, "the plugin refuses");
}

ErrorCode catch_from(void (*call)()) {
    try {
        call();
    } catch (const Error& error) {
        return error.code();
    }
    throw std::logic_error("nothing was thrown");
}

}  // namespace

extern "C" [[gnu::visibility("default")]] const Plugin test_plugin{paint,       copy_to_buffer, score,
                                                                   keep_secret, refuse,         catch_from};

}  // namespace frameloom::test
