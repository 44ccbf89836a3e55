#pragma once

#include <string_view>
#include <vector>

#include "vulkan/checker.hpp"
#include "vulkan/fake_device.hpp"
#include "vulkan/workload.hpp"

namespace frameloom::vulkan {

// Tells the fake device what an operation's commands would do, by the specification's tables.
class FakePerformer : public Performer {
public:
    explicit FakePerformer(fake::FakeDevice& device) : device_(device) {}

    void perform(const Operation& operation, const Operand& source, const Operand& target,
                 PassContext& context) override;
    void host_will_read(const Buffer& buffer, PassContext& context) override;

private:
    fake::FakeDevice& device_;
};

// A backend on the fake device, with passes of one kind: a dispatch that samples some images and writes one.
struct FakeRig {
    explicit FakeRig(const BackendOptions& options = {}) : harness(fake::FakeDevice::handles(), options) {}

    void use_extensions(const DeviceHandles& handles, const BackendOptions& options) {
        device.has_extensions = true;
        harness.replace_backend(handles, options);
    }

    // Writes a transient that is named after the pass.
    Handle<Image> dispatch(std::string_view name, const std::vector<Handle<Image>>& inputs,
                           QueueId on = queue::graphics, Extent size = {16, 16});
    Handle<Image> dispatch_into(std::string_view name, const std::vector<Handle<Image>>& inputs, Handle<Image> target,
                                QueueId on = queue::graphics);
    Image lasting(std::string_view name, bool shared = false);

    // The commands of one kind that were submitted under a pass's label.
    [[nodiscard]] std::vector<fake::Command> commands(std::string_view pass, fake::Command::Kind kind) const;
    // That pass's barriers on the image of that name.
    [[nodiscard]] std::vector<fake::LoggedBarrier> barriers(std::string_view pass, std::string_view image) const;
    // The last submission that has the pass's own commands.
    [[nodiscard]] fake::Submission& submission_of(std::string_view pass);
    [[nodiscard]] fake::Object& object(std::string_view name);
    [[nodiscard]] ::testing::AssertionResult is_faultless() const;

    fake::FakeDevice device;
    Harness harness;
    Backend& backend = harness.backend;
    Graph& graph = harness.graph;
};

class FakeDeviceTest : public ::testing::Test, protected FakeRig {};

}  // namespace frameloom::vulkan
