#include "vulkan/gpu_performer.hpp"

// A clean run under the validation layer proves something only if the layer, as we set it up, fails a faulty one.
// Each test keeps a dependency from the graph, so that the backend records no barrier or wait for it.

namespace frameloom::vulkan {
namespace {

struct HiddenDependency : Harness {
    explicit HiddenDependency(const BackendOptions& options = {}) : Harness(test::shared_device().handles(), options) {}
    ~HiddenDependency() { backend.wait_idle(); }

    Operand new_buffer() {
        constexpr VkBufferUsageFlags usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
        return {.buffer = backend.create_buffer("hidden", {4}, {.usage = usage, .shared = true})};
    }

    void dispatch(const Operand& source, const Operand& target, QueueId on = queue::graphics) {
        const auto setup = [on](PassBuilder& pass) {
            pass.set_queue(on);
            pass.set_side_effect();
        };
        graph.add_pass("dispatch", setup, [=, this](PassContext& context) {
            performer.record({.method = Method::dispatch, .reading = Reading::storage_buffer}, source, target,
                             context.commands());
        });
    }

    // The target is in the general layout.
    void draw(Reading reading, const Operand& source, const Image& target, VkCommandBuffer commands) {
        const VkRenderingAttachmentInfo attachment{
            .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
            .imageView = target.view(),
            .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
        };
        const VkRenderingInfo rendering{
            .sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
            .renderArea = {{}, {1, 1}},
            .layerCount = 1,
            .colorAttachmentCount = 1,
            .pColorAttachments = &attachment,
        };
        const VkViewport viewport{.width = 1, .height = 1};
        vkCmdBeginRendering(commands, &rendering);
        vkCmdSetViewport(commands, 0, 1, &viewport);
        vkCmdSetScissor(commands, 0, 1, &rendering.renderArea);
        performer.record({.method = Method::draw, .reading = reading}, source, {}, commands);
        vkCmdEndRendering(commands);
    }

    GpuPerformer performer{backend.handles()};
    Operand first = new_buffer();
    Operand second = new_buffer();
    Operand third = new_buffer();
};

using LayerCanary = test::GpuTest;
using StrictLayerCanary = test::StrictGpuTest;

TEST_F(LayerCanary, NoBarrierBetweenTwoDispatches) {
    HiddenDependency rig;
    rig.dispatch(rig.first, rig.second);
    rig.dispatch(rig.second, rig.third);
    rig.run();
    EXPECT_TRUE(test::hazard_was_reported());
}

TEST_F(StrictLayerCanary, NoBarrierBetweenTwoSubmissions) {
    HiddenDependency rig({.merge_submissions = false});
    rig.dispatch(rig.first, rig.second);
    rig.dispatch(rig.second, rig.third, queue::compute);
    rig.run();
    EXPECT_TRUE(test::hazard_was_reported());
}

TEST_F(StrictLayerCanary, NoBarrierBetweenTwoDraws) {
    HiddenDependency rig;
    constexpr ImageDescriptor one_word{.extent = {1, 1}, .format = VK_FORMAT_R32_UINT};
    constexpr ImageOptions drawn_and_read{VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_STORAGE_BIT};
    const Image between = rig.backend.create_image("between", one_word, drawn_and_read);
    const Image last = rig.backend.create_image("last", one_word, drawn_and_read);
    const auto to_general_layout = [&](PassBuilder& pass) {
        for (const Image& image : {between, last})
            (void)pass.write(image.import_into(rig.graph), access::storage_write);
    };
    rig.graph.add_pass("prepare", to_general_layout, records_nothing);
    rig.run();

    rig.graph.add_pass(
        "draw twice", [](PassBuilder& pass) { pass.set_side_effect(); },
        [&](PassContext& context) {
            rig.draw(Reading::storage_buffer, rig.first, between, context.commands());
            rig.draw(Reading::storage_image, {.image = between}, last, context.commands());
        });
    rig.run();
    EXPECT_TRUE(test::hazard_was_reported());
}

}  // namespace
}  // namespace frameloom::vulkan
