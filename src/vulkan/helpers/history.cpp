#include "frameloom/vulkan/history.hpp"

#include "core/text.hpp"

namespace frameloom::vulkan {
namespace {

Image create_for_history(Backend& backend, std::string_view name, const ImageDescriptor& descriptor) {
    return backend.create_image(name, descriptor, {});
}

Buffer create_for_history(Backend& backend, std::string_view name, const BufferDescriptor& descriptor) {
    return backend.create_buffer(name, descriptor, {});
}

}  // namespace

template <class R>
typename HistoryPair<R>::Handles HistoryPair<R>::import_into(Graph& graph, const typename R::Descriptor& descriptor) {
    if (!current_ || descriptor != descriptor_) {
        R first = create_for_history(*backend_, concat(name_, " a"), descriptor);
        current_ = create_for_history(*backend_, concat(name_, " b"), descriptor);
        previous_ = std::move(first);
        descriptor_ = descriptor;
        is_valid_ = false;
    }
    swap_if_written();
    return {previous_.import_into(graph), current_.import_into(graph), is_valid_};
}

template <class R>
void HistoryPair<R>::forget() {
    swap_if_written();
    is_valid_ = false;
}

template <class R>
void HistoryPair<R>::swap_if_written() {
    if (!current_ || current_.written_in() <= swapped_after_) return;
    swapped_after_ = std::max(current_.written_in(), previous_.written_in());
    std::swap(previous_, current_);
    is_valid_ = true;
}

template class HistoryPair<Image>;
template class HistoryPair<Buffer>;

}  // namespace frameloom::vulkan
