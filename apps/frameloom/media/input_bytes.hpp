#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <string>

namespace frameloom::app {

// The bytes of a file or a pipe; "-" is standard input. Waiting for them ends at Ctrl-C.
class InputBytes {
public:
    // Throws `io`.
    explicit InputBytes(const std::filesystem::path& path);

    // As many as have arrived. Negative FFmpeg codes stand for the end, an interruption or an error.
    int read_some(std::span<std::byte> into);

    // As many as there are before the end or an interruption. Throws `io`.
    std::size_t read(std::span<std::byte> into);

    // Between these two calls the bytes of a pipe are kept, and `rewind` goes back to the first.
    void remember();
    void stop_remembering();
    void rewind();

    [[nodiscard]] bool is_seekable() const { return is_seekable_; }
    [[nodiscard]] int descriptor() const;

    // "cannot read 'NAME'", to begin a message with.
    [[nodiscard]] const std::string& failure() const { return failure_; }

private:
    struct Close {
        void operator()(std::FILE* file) const;
    };

    std::string failure_;
    std::unique_ptr<std::FILE, Close> file_;
    bool is_seekable_ = false;
    bool is_remembering_ = false;
    std::string remembered_;
    std::size_t position_ = 0;  // In `remembered_`.
};

}  // namespace frameloom::app
