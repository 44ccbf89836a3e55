#include "vulkan/fake_fixture.hpp"

#include <algorithm>

namespace frameloom::vulkan {
namespace {

using fake::Touch;

fake::Part part_of(const Operand& operand) {
    const fake::Id id = operand.image ? fake::id_of(operand.image.handle()) : fake::id_of(operand.buffer.handle());
    const Cell& cell = operand.cell;
    static_assert(range_stride == fake::buffer_part_bytes);
    if (cell.is_depth_stencil) return {id, cell.mip, 0, VkImageAspectFlags{VK_IMAGE_ASPECT_DEPTH_BIT} << cell.layer};
    return {id, cell.mip, cell.layer};
}

constexpr VkPipelineStageFlags2 building = VK_PIPELINE_STAGE_2_ACCELERATION_STRUCTURE_BUILD_BIT_KHR;
constexpr VkPipelineStageFlags2 tracing = VK_PIPELINE_STAGE_2_RAY_TRACING_SHADER_BIT_KHR;
constexpr VkAccessFlags2 structure_read = VK_ACCESS_2_ACCELERATION_STRUCTURE_READ_BIT_KHR;

// A build reads geometry or a structure. A trace is by a pipeline with its table, or by a query in a dispatch.
Touch extension_read(const Operation& operation) {
    const bool is_even = operation.constant % 2 == 0;
    if (operation.spelling == Spelling::build)
        return {{}, building, is_even ? VK_ACCESS_2_SHADER_READ_BIT : structure_read};
    if (operation.spelling == Spelling::conditional) {
        return {{}, VK_PIPELINE_STAGE_2_CONDITIONAL_RENDERING_BIT_EXT, VK_ACCESS_2_CONDITIONAL_RENDERING_READ_BIT_EXT};
    }
    return is_even ? Touch{{}, tracing, VK_ACCESS_2_SHADER_READ_BIT}
                   : Touch{{}, VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT, structure_read};
}

Touch source_touch(const Operation& operation) {
    const auto shader = operation.method == Method::draw ? VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT
                                                         : VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT;
    if (operation.spelling >= Spelling::build) return extension_read(operation);
    if (operation.source.is_depth_stencil && operation.method != Method::copy) {
        return {{}, shader, VK_ACCESS_2_SHADER_SAMPLED_READ_BIT, VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL};
    }
    switch (operation.reading) {
        case Reading::sampled_image:
            return {{}, shader, VK_ACCESS_2_SHADER_SAMPLED_READ_BIT, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
        case Reading::storage_image:
        case Reading::storage_buffer:
            return {{}, shader, VK_ACCESS_2_SHADER_STORAGE_READ_BIT, VK_IMAGE_LAYOUT_GENERAL};
        case Reading::uniform_buffer:
            return {{}, shader, VK_ACCESS_2_UNIFORM_READ_BIT};
        default:
            return {{},
                    VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT,
                    VK_ACCESS_2_TRANSFER_READ_BIT,
                    VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL};
    }
}

Touch target_touch(const Operation& operation) {
    const auto if_kept = [&](VkAccessFlags2 read) { return operation.keeps_target ? read : 0; };
    if (operation.spelling == Spelling::build)
        return {{}, building, VK_ACCESS_2_ACCELERATION_STRUCTURE_WRITE_BIT_KHR | structure_read};
    if (operation.spelling == Spelling::trace && operation.constant % 2 == 0) {
        return {{}, tracing, VK_ACCESS_2_SHADER_STORAGE_WRITE_BIT | if_kept(VK_ACCESS_2_SHADER_STORAGE_READ_BIT)};
    }
    if (operation.target.is_depth_stencil && operation.method == Method::draw) {
        return {{},
                VK_PIPELINE_STAGE_2_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_2_LATE_FRAGMENT_TESTS_BIT,
                VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT | VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_READ_BIT,
                VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
    }
    switch (operation.method) {
        case Method::dispatch:
            return {{},
                    VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT,
                    VK_ACCESS_2_SHADER_STORAGE_WRITE_BIT | if_kept(VK_ACCESS_2_SHADER_STORAGE_READ_BIT),
                    VK_IMAGE_LAYOUT_GENERAL};
        case Method::draw:
            return {{},
                    VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT,
                    VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT | if_kept(VK_ACCESS_2_COLOR_ATTACHMENT_READ_BIT),
                    VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
        default:
            return {{},
                    VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT,
                    VK_ACCESS_2_TRANSFER_WRITE_BIT,
                    VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL};
    }
}

Touch placed(Touch touch, const Operand& operand) {
    touch.part = part_of(operand);
    if (!operand.image) touch.layout = VK_IMAGE_LAYOUT_UNDEFINED;
    return touch;
}

Touch written(const Operation& operation, const Operand& target) {
    Touch touch = placed(target_touch(operation), target);
    touch.writes = true;
    touch.needs_content = operation.keeps_target;
    return touch;
}

template <class MakeTarget>
Handle<Image> add_dispatch(FakeRig& rig, std::string_view name, const std::vector<Handle<Image>>& inputs, QueueId on,
                           const MakeTarget& make_target) {
    return rig.graph.add_pass(
        name,
        [&](PassBuilder& pass) {
            pass.set_queue(on);
            for (const auto input : inputs) pass.read(input, access::sampled);
            return pass.write(make_target(pass), access::storage_write);
        },
        [&rig, inputs](Handle<Image> target, PassContext& context) {
            const Operation operation{.method = Method::dispatch, .reading = Reading::sampled_image};
            for (const auto input : inputs) {
                rig.device.touch(context.commands(), placed(source_touch(operation), {.image = context.get(input)}));
            }
            rig.device.touch(context.commands(), written(operation, {.image = context.get(target)}));
        });
}

}  // namespace

void FakePerformer::perform(const Operation& operation, const Operand& source, const Operand& target,
                            PassContext& context) {
    device_.touch(context.commands(), placed(source_touch(operation), source));
    device_.touch(context.commands(), written(operation, target));
}

void FakePerformer::host_will_read(const Buffer& buffer, PassContext& context) {
    device_.touch(context.commands(),
                  {{fake::id_of(buffer.handle())}, VK_PIPELINE_STAGE_2_HOST_BIT, VK_ACCESS_2_HOST_READ_BIT});
}

Handle<Image> FakeRig::dispatch(std::string_view name, const std::vector<Handle<Image>>& inputs, QueueId on,
                                Extent size) {
    return add_dispatch(*this, name, inputs, on, [&](PassBuilder& pass) {
        return pass.create<Image>(name, {.extent = size, .format = Format::rgba8});
    });
}

Handle<Image> FakeRig::dispatch_into(std::string_view name, const std::vector<Handle<Image>>& inputs,
                                     Handle<Image> target, QueueId on) {
    return add_dispatch(*this, name, inputs, on, [&](PassBuilder&) { return target; });
}

Image FakeRig::lasting(std::string_view name, bool shared) {
    constexpr VkImageUsageFlags usage =
        copy_usage | VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    return backend.create_image(name, {.extent = {16, 16}, .format = Format::rgba8}, {usage, shared});
}

std::vector<fake::Command> FakeRig::commands(std::string_view pass, fake::Command::Kind kind) const {
    std::vector<fake::Command> found;
    for (const auto& submission : device.log.submissions) {
        std::copy_if(submission.commands.begin(), submission.commands.end(), std::back_inserter(found),
                     [&](const fake::Command& command) { return command.label == pass && command.kind == kind; });
    }
    return found;
}

std::vector<fake::LoggedBarrier> FakeRig::barriers(std::string_view pass, std::string_view image) const {
    std::vector<fake::LoggedBarrier> found;
    for (const auto& command : commands(pass, fake::Command::Kind::barrier)) {
        for (const auto& barrier : command.barriers) {
            if (barrier.object && device.log.objects.at(barrier.object).name == image) found.push_back(barrier);
        }
    }
    return found;
}

fake::Submission& FakeRig::submission_of(std::string_view pass) {
    auto& all = device.log.submissions;
    for (auto submission = all.rbegin(); submission != all.rend(); ++submission) {
        for (const auto& command : submission->commands) {
            if (command.label == pass) return *submission;
        }
    }
    throw std::out_of_range("no submission has that pass");
}

fake::Object& FakeRig::object(std::string_view name) {
    for (auto& [id, candidate] : device.log.objects) {
        if (candidate.name == name) return candidate;
    }
    throw std::out_of_range("no object has that name");
}

::testing::AssertionResult FakeRig::is_faultless() const {
    if (!device.misuses.empty()) return ::testing::AssertionFailure() << device.misuses.front();
    const auto faults = fake::find_faults(device.log);
    if (faults.empty()) return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure() << faults.size() << " faults, the first " << faults.front();
}

}  // namespace frameloom::vulkan
