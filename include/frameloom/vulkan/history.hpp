#pragma once

#include <string>
#include <string_view>

#include "frameloom/vulkan/backend.hpp"

namespace frameloom::vulkan {

/// Two long-lived images or buffers that take turns: a frame reads what the last one wrote, and writes the other.
template <class R>
class HistoryPair {
public:
    struct Handles {
        Handle<R> previous;
        Handle<R> current;
        /// False while `previous` has no content: at first, after `forget`, and when the descriptor has changed.
        bool is_valid = false;
    };

    /// The backend must outlive it.
    HistoryPair(Backend& backend, std::string_view name) : backend_(&backend), name_(name) {}

    /// Adds both to this frame's graph. They swap once a frame that wrote `current` has been submitted or recorded.
    /// The descriptor's `usage` must cover every access. Throws as `Backend::create_image` does.
    [[nodiscard]] Handles import_into(Graph& graph, const typename R::Descriptor& descriptor);

    /// For a cut: what the frames so far wrote is no longer valid.
    void forget();

private:
    void swap_if_written();

    Backend* backend_;
    std::string name_;
    typename R::Descriptor descriptor_{};
    R previous_{};
    R current_{};
    std::uint64_t swapped_after_ = 0;
    bool is_valid_ = false;
};

extern template class HistoryPair<Image>;
extern template class HistoryPair<Buffer>;

}  // namespace frameloom::vulkan
