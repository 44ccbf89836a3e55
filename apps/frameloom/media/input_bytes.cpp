#include "media/input_bytes.hpp"

#include <algorithm>
#include <cerrno>

#include <fmt/format.h>

#include "media/ffmpeg.hpp"
#include "media/interrupt.hpp"
#include "system/platform.hpp"

namespace frameloom::app {

void InputBytes::Close::operator()(std::FILE* file) const {
    if (file != stdin) std::fclose(file);
}

InputBytes::InputBytes(const std::filesystem::path& path)
    : failure_(path == "-" ? "cannot read standard input" : fmt::format("cannot read '{}'", path.string())),
      file_(path == "-" ? stdin : std::fopen(path.string().c_str(), "rb")) {
    if (!file_) check(AVERROR(errno), failure_);
    is_seekable_ = path != "-" && std::filesystem::is_regular_file(path);
}

int InputBytes::descriptor() const {
    return platform::descriptor_of(file_.get());
}

int InputBytes::read_some(std::span<std::byte> into) try {
    char* bytes = reinterpret_cast<char*>(into.data());
    if (position_ < remembered_.size()) {
        const std::size_t count = remembered_.copy(bytes, into.size(), position_);
        position_ += count;
        return static_cast<int>(count);
    }
    while (!platform::wait_for_bytes(descriptor(), std::chrono::milliseconds(100))) {
        if (interrupted()) return AVERROR_EXIT;
    }
    const std::int64_t count = platform::read_some(descriptor(), into);
    if (count < 0) return AVERROR(errno);
    if (is_remembering_) position_ = remembered_.append(bytes, count).size();
    return count == 0 ? AVERROR_EOF : static_cast<int>(count);
} catch (const std::bad_alloc&) {
    return AVERROR(ENOMEM);  // No exception may pass through FFmpeg.
}

std::size_t InputBytes::read(std::span<std::byte> into) {
    constexpr std::size_t most_at_once = std::size_t{1} << 30;
    std::size_t done = 0;
    while (done < into.size()) {
        const int count = read_some(into.subspan(done, std::min(into.size() - done, most_at_once)));
        if (count == AVERROR_EOF || count == AVERROR_EXIT) break;
        done += check(count, failure_);
    }
    return done;
}

void InputBytes::remember() {
    is_remembering_ = !is_seekable_;
}

void InputBytes::stop_remembering() {
    is_remembering_ = false;
}

void InputBytes::rewind() {
    position_ = 0;
    if (is_seekable_ && platform::seek(descriptor(), 0, SEEK_SET) < 0) check(AVERROR(errno), failure_);
}

}  // namespace frameloom::app
