#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

namespace frameloom::shader {

// A 128-bit hash of the parts, as 32 hexadecimal digits. Moving bytes from one part to the next changes it.
std::string digest(std::initializer_list<std::string_view> parts);

// Results kept on disk between runs, a file each. Any number of threads and processes may share a folder.
// The cache only ever saves time: a damaged entry is a miss, and a folder that cannot be written is no error.
class Cache {
public:
    static constexpr std::uintmax_t default_max_bytes = 256U << 20;

    // An empty `folder` keeps nothing. Past `max_bytes` the entries used longest ago are removed.
    explicit Cache(std::filesystem::path folder = {}, std::uintmax_t max_bytes = default_max_bytes);

    // `key` is any text that holds every input of the result.
    [[nodiscard]] std::optional<std::string> load(std::string_view key) const;
    void store(std::string_view key, std::string_view bytes) const;

    // The bytes for `key`, from `make` if need be. They are also held in memory, folder or not, because a chain whose
    // size changes asks for the same kernels in every frame.
    [[nodiscard]] std::string remembered(const std::string& key, const std::function<std::string()>& make) const;

private:
    [[nodiscard]] std::filesystem::path path_of(std::string_view key) const;
    void trim() const;

    std::filesystem::path folder_;
    std::uintmax_t max_bytes_;
    mutable std::atomic<std::uintmax_t> stored_since_trim_;
    mutable std::mutex memory_mutex_;
    mutable std::unordered_map<std::string, std::string> memory_;
    mutable std::size_t memory_bytes_ = 0;
};

}  // namespace frameloom::shader
