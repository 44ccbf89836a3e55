#pragma once

#include <optional>
#include <vector>

#include "vulkan/backend_fixture.hpp"

// Random frames of work on images and buffers of unsigned words, with the values that they must give.

namespace frameloom::vulkan {

// An image, or a buffer with a range for each layer, of as many words as such a layer has.
struct Storage {
    bool is_image = false;
    bool is_shared = false;
    std::uint32_t side = 1;
    std::uint32_t mips = 1;
    std::uint32_t layers = 1;
    bool is_depth_stencil = false;  // Then its two "layers" are those aspects.
};

inline constexpr std::uint32_t largest_side = 16;
// Between the starts of a buffer's ranges.
inline constexpr VkDeviceSize range_stride = 4 * largest_side * largest_side;

// One mip and layer of an image, or one range of a buffer. It holds side * side words.
struct Cell {
    std::size_t storage = 0;
    std::uint32_t mip = 0;
    std::uint32_t layer = 0;
    std::uint32_t side = 1;
    bool is_image = false;
    bool is_depth_stencil = false;

    [[nodiscard]] ByteRange bytes() const { return {layer * range_stride, VkDeviceSize{4} * side * side}; }
};

// How a pass declares an operation. The last three stand for commands that only the fake device records.
enum class Spelling : std::uint8_t { plain, custom, render_area, build, trace, conditional };

enum class Method : std::uint8_t { copy, dispatch, draw };
enum class Reading : std::uint8_t { sampled_image, storage_image, storage_buffer, uniform_buffer, copied };

// A copy takes the source's top left corner, or its first words. A shader writes
// `source[i % size] * 5 + constant`. If it keeps the target, a dispatch adds three times the old word, and a draw
// leaves the top row alone.
struct Operation {
    Method method = Method::copy;
    Reading reading = Reading::copied;
    Cell source;
    Cell target;
    bool keeps_target = false;
    std::uint32_t constant = 0;
    Spelling spelling = Spelling::plain;
};

struct WorkPass {
    QueueId queue{};
    std::vector<Operation> operations;
};

// Storage 0 is a buffer that the host fills once. The next few last from frame to frame, and the rest are transient.
struct WorkFrame {
    struct Result {
        std::size_t storage;  // A buffer that the host reads.
        Words expected;
    };

    std::vector<Storage> storages;
    std::vector<WorkPass> passes;
    std::vector<Result> results;
    std::vector<std::size_t> released;  // Lasting storages that go to the external family.
};

// `wide` adds ranges, custom accesses, render areas and releases. `fake` adds the rest of the spellings, and stencil.
enum class Reach : std::uint8_t { basic, wide, fake };

struct Workload {
    Reach reach = Reach::basic;
    std::size_t lasting_count = 0;
    Words seed_words;
    std::vector<WorkFrame> frames;
};

Workload random_workload(unsigned seed, std::size_t frame_count, std::size_t passes_per_frame,
                         Reach reach = Reach::basic);

// The objects behind one end of an operation.
struct Operand {
    Cell cell;
    Image image;
    Buffer buffer;
};

// Carries out operations on some device.
class Performer {
public:
    virtual ~Performer() = default;
    virtual void perform(const Operation& operation, const Operand& source, const Operand& target,
                         PassContext& context) = 0;
    virtual void host_will_read(const Buffer& /*buffer*/, PassContext& /*context*/) {}
};

// Declares a workload's frames on a backend.
class WorkloadPlayer {
public:
    WorkloadPlayer(Backend& backend, const Workload& workload, Performer& performer);

    // Returns the buffers of the frame's results, in their order.
    const std::vector<Buffer>& declare(Graph& graph, std::size_t frame);

private:
    struct Slot {
        Handle<Image> image;
        Handle<Buffer> buffer;
    };

    void declare_pass(Graph& graph, const WorkFrame& frame, const WorkPass& work);
    void declare_operation(PassBuilder& pass, const WorkFrame& frame, const Operation& operation);

    const Workload& workload_;
    Performer& performer_;
    std::vector<Operand> lasting_;
    std::vector<std::vector<Buffer>> results_;  // By frame.
    std::vector<Slot> slots_;
};

}  // namespace frameloom::vulkan
