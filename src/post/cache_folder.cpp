#include <cstdlib>

#include "frameloom/post/post_stack.hpp"

namespace frameloom {
namespace {

// The XDG base directory rules ignore a relative path.
std::filesystem::path absolute_folder_in(const char* variable) {
    const char* value = std::getenv(variable);
    const std::filesystem::path folder = value != nullptr ? value : "";
    return folder.is_absolute() ? folder : "";
}

std::filesystem::path user_cache_folder() {
    if (auto chosen = absolute_folder_in("XDG_CACHE_HOME"); !chosen.empty()) return chosen;
#if defined(_WIN32)
    return absolute_folder_in("LOCALAPPDATA");
#else
    const std::filesystem::path home = absolute_folder_in("HOME");
#if defined(__APPLE__)
    return home.empty() ? home : home / "Library" / "Caches";
#else
    return home.empty() ? home : home / ".cache";
#endif
#endif
}

}  // namespace

std::filesystem::path default_cache_folder() {
    const std::filesystem::path caches = user_cache_folder();
    return caches.empty() ? caches : caches / "frameloom";
}

}  // namespace frameloom
