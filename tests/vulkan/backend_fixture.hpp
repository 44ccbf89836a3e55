#pragma once

#include <cstring>
#include <optional>
#include <span>
#include <vector>

#include "frameloom/vulkan/backend.hpp"
#include "frameloom/vulkan/passes.hpp"

#include "support/executors.hpp"
#include "support/gpu.hpp"

namespace frameloom::vulkan {

using test::in_reverse;
using test::on_threads;

using Words = std::vector<std::uint32_t>;

inline constexpr auto records_nothing = [](PassContext&) {};
inline constexpr VkImageUsageFlags copy_usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;

inline Words words_of(const Buffer& buffer) {
    Words words(buffer.size() / 4);
    std::memcpy(words.data(), buffer.bytes().data(), buffer.size());
    return words;
}

// A backend and a graph, and the steps that most tests share.
struct Harness {
    explicit Harness(const DeviceHandles& device, const BackendOptions& options = {})
        : held_backend(std::in_place, device, options) {}

    void replace_backend(const DeviceHandles& device, const BackendOptions& options = {}) {
        held_backend.emplace(device, options);
    }

    // A transient that nothing has written yet.
    Handle<Image> transient(std::string_view name, const ImageDescriptor& descriptor) {
        return graph.add_pass(
            "declare", [&](PassBuilder& pass) { return pass.write(pass.create<Image>(name, descriptor)); },
            records_nothing);
    }

    Handle<Buffer> upload(const Words& words, VkBufferUsageFlags usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT) {
        const Buffer buffer =
            backend.create_buffer("upload", {words.size() * 4}, {.usage = usage, .host = HostAccess::upload});
        std::memcpy(buffer.bytes().data(), words.data(), buffer.size());
        return buffer.import_into(graph);
    }

    Buffer readback_buffer(std::size_t word_count, VkBufferUsageFlags usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT) {
        return backend.create_buffer("readback", {word_count * 4}, {.usage = usage, .host = HostAccess::readback});
    }

    // Of an image with four bytes to a texel. The buffer is filled once the frame has finished.
    Buffer read_back(Handle<Image> image, const CopyOptions& options = {}) {
        const ImageDescriptor& descriptor = graph.descriptor(image);
        const Extent size = mip_extent(descriptor.extent, options.mip);
        Buffer buffer = readback_buffer(std::size_t{size.width} * size.height * descriptor.layers * descriptor.depth);
        graph.finalize(copy(graph, image, buffer.import_into(graph), options), access::host_read);
        return buffer;
    }

    void submit(const SubmitOptions& options = {}) {
        backend.begin_frame();
        const CompiledGraph& compiled = backend.compile(graph);
        jobs ? backend.submit_in_parallel(compiled, *jobs, options) : backend.submit(compiled, options);
        graph.reset();
    }

    void run() {
        submit();
        backend.wait_idle();
    }

    std::optional<Backend> held_backend;
    Backend& backend = *held_backend;
    Graph graph;
    std::optional<RecordingJobs> jobs;  // For `submit`.
};

class BackendTest : public test::GpuTest, protected Harness {
protected:
    BackendTest() : Harness(test::shared_device().handles()) {}
};

class EngineTest : public test::GpuTest, protected Harness {
protected:
    explicit EngineTest(const BackendOptions& options = {}) : Harness(test::engine_device().handles(), options) {}

    [[nodiscard]] bool has(std::string_view feature) const { return backend.handles().features.has(feature); }
};

}  // namespace frameloom::vulkan
