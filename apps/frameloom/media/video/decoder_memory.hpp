#pragma once

#include <mutex>

#include "media/source.hpp"

namespace frameloom::app {

// Has a decoder write its pictures into memory that the device reads, so that they are never copied on the host.
// It must outlive the decoder.
class DecoderMemory {
public:
    // Before the decoder is opened.
    void attach(AVCodecContext& decoder);

    // Any thread may call this. Until then, and whenever the lender has nothing, pictures are laid out in the same way
    // in ordinary memory, since a decoder's strides may not change.
    void borrow_from(MemoryLender lender);

private:
    static int get_buffer(AVCodecContext* decoder, AVFrame* frame, int flags);
    AVBufferRef* allocate(std::size_t bytes);

    std::mutex mutex_;
    MemoryLender lender_;
};

}  // namespace frameloom::app
