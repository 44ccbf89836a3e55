#include <algorithm>
#include <array>
#include <random>

#include "vulkan/workload.hpp"

namespace frameloom::vulkan {
namespace {

// The CPU's version of an operation.
Words outcome(const Operation& operation, const Words& source, const Words& old) {
    const std::uint32_t side = operation.target.side;
    Words words(std::size_t{side} * side);
    for (std::uint32_t i = 0; i < words.size(); ++i) {
        if (operation.method == Method::copy) {
            words[i] = source.at(operation.source.is_image ? i / side * operation.source.side + i % side : i);
            continue;
        }
        words[i] = source[i % source.size()] * 5 + operation.constant;
        if (operation.keeps_target && operation.method == Method::dispatch) words[i] += old[i] * 3;
        if (operation.keeps_target && operation.method == Method::draw && i < side) words[i] = old[i];
    }
    return words;
}

class WorkloadGenerator {
public:
    WorkloadGenerator(unsigned seed, Reach reach) : random_(seed), reach_(reach) {}

    Workload generate(std::size_t frame_count, std::size_t passes_per_frame) {
        Workload workload{
            .reach = reach_, .lasting_count = 6, .seed_words = Words(std::size_t{largest_side} * largest_side)};
        std::generate(workload.seed_words.begin(), workload.seed_words.end(), std::ref(random_));
        add_storage({.is_shared = true, .side = largest_side});
        models_[0].cells[0] = workload.seed_words;
        while (models_.size() < workload.lasting_count) add_storage(random_storage(false));

        while (workload.frames.size() < frame_count) {
            models_.resize(workload.lasting_count);
            for (Model& model : models_) model.consumer.reset();
            frame_ = {};
            for (std::size_t i = 0; i < passes_per_frame; ++i) add_pass();
            for (std::size_t i = models_.size(); i-- > 1;) {
                if (below(3) == 0) add_result(i);
            }
            for (std::size_t i = 1; i < workload.lasting_count && reach_ != Reach::basic; ++i) {
                if (!models_[i].consumer && below(4) == 0) frame_.released.push_back(i);
            }
            for (const Model& model : models_) frame_.storages.push_back(model.storage);
            workload.frames.push_back(frame_);
        }
        return workload;
    }

private:
    struct Model {
        Storage storage;
        std::vector<Words> cells;         // Empty until written.
        std::optional<QueueId> consumer;  // Of the current version, which only one family may use.
    };

    std::uint32_t below(std::size_t count) { return static_cast<std::uint32_t>(random_() % count); }

    Storage random_storage(bool must_be_image, bool may_be_depth = true) {
        Storage storage{.is_image = must_be_image || below(3) != 0, .is_shared = below(3) == 0};
        storage.side = largest_side >> below(3);
        if (storage.is_image && below(2) == 0) storage.mips = 1 + below(3);
        if (storage.is_image && below(3) == 0) storage.layers = 1 + below(3);
        if (!storage.is_image && reach_ != Reach::basic) storage.layers = 1 + below(3);
        storage.is_depth_stencil = reach_ == Reach::fake && storage.is_image && may_be_depth && below(4) == 0;
        if (storage.is_depth_stencil) storage.layers = 2;
        return storage;
    }

    std::size_t add_storage(const Storage& storage) {
        models_.push_back({storage, std::vector<Words>(std::size_t{storage.mips} * storage.layers)});
        return models_.size() - 1;
    }

    Words& words_in(const Cell& cell) {
        Model& model = models_[cell.storage];
        return model.cells[cell.mip * model.storage.layers + cell.layer];
    }

    Cell random_cell(std::size_t index) {
        const Storage& storage = models_[index].storage;
        const std::uint32_t mip = below(storage.mips);
        return {index, mip, below(storage.layers), storage.side >> mip, storage.is_image, storage.is_depth_stencil};
    }

    // Recent storages are likelier, so that lifetimes end and memory is reused.
    Cell random_cell() {
        const std::size_t count = models_.size();
        return random_cell(below(3) == 0 ? below(count) : count - 1 - below(std::min<std::size_t>(count, 4)));
    }

    [[nodiscard]] bool is_free_for(const Cell& cell, const WorkPass& pass) const {
        const Model& model = models_[cell.storage];
        const auto is_in = [&](const Operation& other) {
            return other.target.storage == cell.storage || other.source.storage == cell.storage;
        };
        return (model.storage.is_shared || model.consumer.value_or(pass.queue) == pass.queue) &&
               std::none_of(pass.operations.begin(), pass.operations.end(), is_in);
    }

    Cell pick_target(const WorkPass& pass, Method method) {
        for (int attempt = below(2) * 4; attempt > 0; --attempt) {
            const Cell cell = random_cell();
            if (cell.is_depth_stencil && method == Method::dispatch) continue;
            if (cell.storage != 0 && is_free_for(cell, pass) && (cell.is_image || method != Method::draw)) return cell;
        }
        return random_cell(add_storage(random_storage(method == Method::draw, method != Method::dispatch)));
    }

    Cell pick_source(const WorkPass& pass, const Operation& operation) {
        const Cell& target = operation.target;
        for (int attempt = 0; attempt < 12; ++attempt) {
            const Cell cell = random_cell();
            const bool is_target =
                cell.storage == target.storage && cell.mip == target.mip && cell.layer == target.layer;
            const bool is_large_enough = operation.method != Method::copy || cell.side >= target.side;
            if (!is_target && is_large_enough && !words_in(cell).empty() && is_free_for(cell, pass)) return cell;
        }
        return random_cell(0);
    }

    void add_operation(WorkPass& pass, Operation operation) {
        words_in(operation.target) = outcome(operation, words_in(operation.source), words_in(operation.target));
        models_[operation.source.storage].consumer = pass.queue;
        models_[operation.target.storage].consumer.reset();
        pass.operations.push_back(operation);
    }

    Spelling pick_spelling(const Operation& operation) {
        if (operation.method == Method::draw) {
            return operation.keeps_target && operation.target.side > 1 && below(2) == 0 ? Spelling::render_area
                                                                                        : Spelling::plain;
        }
        const bool is_on_buffers =
            operation.method == Method::dispatch && !operation.source.is_image && !operation.target.is_image;
        if (reach_ == Reach::fake && is_on_buffers) return static_cast<Spelling>(index_of(Spelling::build) + below(3));
        return !operation.source.is_depth_stencil && below(3) == 0 ? Spelling::custom : Spelling::plain;
    }

    void add_pass() {
        constexpr std::array queues{queue::graphics, queue::graphics, queue::graphics, queue::compute,
                                    queue::compute,  queue::transfer, queue::readback};
        WorkPass pass{queues[below(queues.size())]};
        const auto method = static_cast<Method>(below(pass.queue == queue::graphics  ? 3
                                                      : pass.queue == queue::compute ? 2
                                                                                     : 1));
        for (int count = method == Method::draw ? 1 : 1 + below(2); count > 0; --count) {
            Operation operation{.method = method, .target = pick_target(pass, method), .constant = below(1000)};
            operation.source = pick_source(pass, operation);
            if (method != Method::copy) {
                operation.reading = static_cast<Reading>((operation.source.is_image ? 0 : 2) + below(2));
                operation.keeps_target = !words_in(operation.target).empty() && below(3) != 0;
                if (operation.source.is_depth_stencil) operation.reading = Reading::sampled_image;
            }
            if (reach_ != Reach::basic) operation.spelling = pick_spelling(operation);
            add_operation(pass, operation);
        }
        frame_.passes.push_back(pass);
    }

    void add_result(std::size_t storage) {
        const Cell source = random_cell(storage);
        if (words_in(source).empty()) return;
        WorkPass pass{models_[storage].consumer.value_or(QueueId(below(4)))};
        const Cell target = random_cell(add_storage({.is_shared = true, .side = source.side}));
        add_operation(pass, {.source = source, .target = target});
        frame_.passes.push_back(pass);
        frame_.results.push_back({target.storage, words_in(target)});
    }

    std::mt19937 random_;
    Reach reach_;
    std::vector<Model> models_;
    WorkFrame frame_;
};

}  // namespace

Workload random_workload(unsigned seed, std::size_t frame_count, std::size_t passes_per_frame, Reach reach) {
    return WorkloadGenerator(seed, reach).generate(frame_count, passes_per_frame);
}

}  // namespace frameloom::vulkan
