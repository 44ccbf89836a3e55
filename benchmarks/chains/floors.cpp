#include "floors.hpp"

#include "copy_kernel.hpp"
#include "core/text.hpp"
#include "shader/spirv/index.hpp"
#include "steps/pass_shaders.hpp"

namespace frameloom::benchmarks {
namespace {

bool is_software(const Bench& bench) {
    return bench.device.summary().kind == "CPU";
}

double count_multiplies(const shader::Shader& program) {
    const shader::Module module = shader::parse(program.spirv);
    const shader::Index index(module);
    const auto components = [&](shader::Id value) { return index.float_components(index[index[value].type]); };
    double count = 0;
    for (const shader::Instruction& instruction : module.code) {
        if (instruction.op == spv::OpFMul || instruction.op == spv::OpVectorTimesScalar ||
            instruction.op == spv::OpDot) {
            count += components(instruction[0]);
        } else if (instruction.op == spv::OpMatrixTimesVector) {
            count += components(instruction.result) * components(instruction[1]);
        }
    }
    return count;
}

// Bytes copied a second: by a shader on the graphics queue, and by the copy engine on any other.
double time_copies(const Bench& bench, vulkan::HostAccess from, vulkan::HostAccess to, QueueId queue) {
    const VkDeviceSize bytes = is_software(bench) ? 16U << 20 : 255U << 20;
    vulkan::Backend backend(bench.device.handles());
    constexpr VkBufferUsageFlags usage =
        VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
    const vulkan::Buffer source =
        backend.create_buffer("source", {bytes}, {.usage = usage, .shared = true, .host = from});
    const vulkan::Buffer target =
        backend.create_buffer("target", {bytes}, {.usage = usage, .shared = true, .host = to});
    const CopyKernel kernel(backend, source, target);
    const bool by_shader = queue == vulkan::queue::graphics;
    // Several to a frame, so that the cost of a submission does not count.
    constexpr int copies = 4;
    vulkan::Graph graph;
    const auto render = [&] {
        backend.begin_frame();
        graph.reset();
        const Handle<vulkan::Buffer> read = source.import_into(graph);
        Handle<vulkan::Buffer> written = target.import_into(graph);
        for (int copy = 0; copy < copies; ++copy) {
            written = graph.add_pass(
                "copy",
                [&](vulkan::PassBuilder& pass) {
                    pass.set_queue(queue);
                    pass.read(read, by_shader ? vulkan::access::storage_read : vulkan::access::transfer_read);
                    return pass.write(written,
                                      by_shader ? vulkan::access::storage_write : vulkan::access::transfer_write);
                },
                [&](Handle<vulkan::Buffer>, vulkan::PassContext& context) {
                    if (by_shader) return kernel.record(context);
                    const VkBufferCopy region{.size = bytes};
                    context.functions().vkCmdCopyBuffer(context.commands(), source.handle(), target.handle(), 1,
                                                        &region);
                });
        }
        backend.submit(backend.compile(graph));
    };
    return 1e3 * copies * static_cast<double>(bytes) /
           time_frames(
               render, [&] { backend.wait_idle(); }, bench.round_ms)
               .wall_ms;
}

}  // namespace

Work count_work(const Plan& plan) {
    const steps::PlanShaders shaders = steps::compile_shaders(plan, {}, {shader::Cache(), Executor()});
    Work work{.end_bytes = static_cast<double>(plan.input.bytes() + plan.output().shape.bytes())};
    for (std::size_t number = 0; number < plan.passes.size(); ++number) {
        const PlannedPass& pass = plan.passes[number];
        const steps::PassShader& fitted = shaders.passes[number];
        work.multiplies += count_multiplies(*fitted.shader) * pass.shape.extent.width * pass.shape.extent.height;
        work.bytes += static_cast<double>(pass.shape.bytes());
        for (std::size_t sampler = 0; sampler < fitted.inputs.size(); ++sampler) {
            if (!fitted.shader->samplers[sampler].used) continue;
            const std::optional<std::size_t> from = pass.inputs[fitted.inputs[sampler]].pass;
            work.bytes += static_cast<double>((from ? plan.passes[*from].shape : plan.input).bytes());
        }
    }
    return work;
}

double measure_copy_bandwidth(const Bench& bench) {
    return 2 * time_copies(bench, vulkan::HostAccess::none, vulkan::HostAccess::none, vulkan::queue::graphics);
}

double measure_multiply_rate(const Bench& bench) {
    // Four independent chains, each step feeding the next, which no compiler can shorten.
    constexpr int steps = 256, rounds = 16;
    std::string text =
        concat("layout(location = 0) in vec2 uv; layout(location = 0) out vec4 color;\n",
               "void main() { vec4 x = uv.xyxy * vec4(0.1, 0.2, 0.3, 0.4); for (int i = 0; i < ", rounds, "; ++i) {");
    for (int step = 0; step < steps; ++step) text += "x = fma(x, x, vec4(0.1));";
    text += "} color = x; }";
    const Extent extent = is_software(bench) ? Extent{64, 64} : Extent{1920, 1080};
    const PassSpec pass{
        .name = "arithmetic", .program = FragmentProgram{{.glsl = text}}, .size = Size::absolute(extent)};
    ResidentChain chain(bench, {.recipe = fixed_recipe({pass}), .post = {.stage = Stage::compute}},
                        {noise_picture({1, 1}, Format::rgba8)});
    return 1e3 * 4 * steps * rounds * extent.width * extent.height / chain.time().wall_ms;
}

BusRates measure_bus(const Bench& bench) {
    using vulkan::HostAccess;
    return {time_copies(bench, HostAccess::upload, HostAccess::none, vulkan::queue::transfer),
            time_copies(bench, HostAccess::none, HostAccess::readback, vulkan::queue::readback)};
}

}  // namespace frameloom::benchmarks
