#pragma once

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>

// Or a plugin with hidden visibility would have an `Error` of its own, which libc++ does not catch as the host's.
#if defined(__GNUC__) && !defined(_WIN32)
#define FRAMELOOM_VISIBLE [[gnu::visibility("default")]]
#else
#define FRAMELOOM_VISIBLE
#endif

namespace frameloom {

/// What kind of failure an `Error` is. Later releases may add codes.
enum class ErrorCode {
    invalid_argument,   ///< A value that the call does not accept.
    wrong_state,        ///< A call out of order, such as executing a graph twice.
    stale_handle,       ///< A handle to a version that a later write replaced.
    foreign_handle,     ///< A handle of another graph, of an earlier frame, or of none.
    unwritten_read,     ///< A read of a resource that nothing wrote.
    undeclared_access,  ///< A pass reached for a resource that it did not declare.
    two_families,       ///< One version is used by two queue families and is not shared.
    alias_overlap,      ///< Two members of an alias group are alive at once.
    invalid_chain,      ///< Passes that cannot be planned, or a chain file that does not describe any.
    invalid_shader,     ///< A shader that does not compile or does not fit its pass.
    unsupported,        ///< Something that the device or Frameloom cannot do.
    limit_exceeded,     ///< Past a documented limit.
    io,                 ///< A file that cannot be read or written.
    out_of_memory,      ///< The device or the host has no memory left.
    device_lost,        ///< The device is gone; only destruction is still possible.
    vulkan,             ///< Any other failure of a Vulkan call.
};

/// A place in what the user wrote. A field that does not apply is empty, or 0.
struct FRAMELOOM_VISIBLE Location {
    std::string file;
    std::uint32_t line = 0;  ///< From 1.
    std::string pass;

    bool operator==(const Location&) const = default;
};

/// The one exception type of the library. `what()` names the place, the cause and the way out.
class FRAMELOOM_VISIBLE Error : public std::runtime_error {
public:
    Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}
    Error(ErrorCode code, const std::string& message, Location location)
        : std::runtime_error(message), code_(code), location_(std::make_shared<const Location>(std::move(location))) {}

    [[nodiscard]] ErrorCode code() const noexcept { return code_; }

    /// The place that the message names, for an editor to jump to. Errors about chains and shaders have one.
    [[nodiscard]] Location location() const { return location_ ? *location_ : Location{}; }

private:
    ErrorCode code_;
    std::shared_ptr<const Location> location_;  // Shared, since copying an exception must not throw.
};

}  // namespace frameloom
