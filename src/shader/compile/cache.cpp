#include "shader/compile/cache.hpp"

#include <algorithm>
#include <fstream>
#include <random>
#include <vector>

#include <xxhash.h>

#include "core/text.hpp"

namespace frameloom::shader {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t digest_length = 32;
constexpr std::string_view entry_extension = ".flcache";

// Small entries count as this share of the bound, which bounds the number of files too.
constexpr std::uintmax_t max_entries = 4096;

// The folder is listed once for each such share of the bound that is stored, and so overshoots by no more.
constexpr std::uintmax_t trims_per_fill = 16;
constexpr std::size_t max_memory_bytes = 8U << 20;

std::uintmax_t weight(std::uintmax_t bytes, std::uintmax_t max_bytes) {
    return std::max(bytes, max_bytes / max_entries);
}

}  // namespace

std::string digest(std::initializer_list<std::string_view> parts) {
    std::vector<XXH128_hash_t> hashes;
    for (const std::string_view part : parts) hashes.push_back(XXH3_128bits(part.data(), part.size()));
    XXH128_canonical_t hash;
    XXH128_canonicalFromHash(&hash, XXH3_128bits(hashes.data(), hashes.size() * sizeof(XXH128_hash_t)));
    constexpr std::string_view digits = "0123456789abcdef";
    std::string text;
    for (const unsigned char byte : hash.digest) text += {digits[byte >> 4], digits[byte & 15]};
    return text;
}

Cache::Cache(fs::path folder, std::uintmax_t max_bytes)
    : folder_(std::move(folder)), max_bytes_(max_bytes), stored_since_trim_(max_bytes) {}

fs::path Cache::path_of(std::string_view key) const {
    return folder_ / concat(digest({FRAMELOOM_CACHE_MAKER, key}), entry_extension);
}

std::optional<std::string> Cache::load(std::string_view key) const {
    if (folder_.empty()) return std::nullopt;
    const fs::path path = path_of(key);
    std::ifstream file(path, std::ios::binary | std::ios::ate);
    const auto size = static_cast<std::uintmax_t>(file.tellg());
    if (!file || size < digest_length || size > max_bytes_) return std::nullopt;

    std::string checksum(digest_length, '\0');
    std::string bytes(size - digest_length, '\0');
    file.seekg(0).read(checksum.data(), digest_length).read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    if (!file || checksum != digest({key, bytes})) return std::nullopt;
    std::error_code error;
    fs::last_write_time(path, fs::file_time_type::clock::now(), error);
    return bytes;
}

void Cache::store(std::string_view key, std::string_view bytes) const {
    if (folder_.empty() || bytes.size() > max_bytes_ / 2) return;
    std::error_code error;
    fs::create_directories(folder_, error);

    // Renaming is atomic, so a reader sees a whole entry or none. What a crash leaves behind ages out like an entry.
    const fs::path path = path_of(key);
    const fs::path partial = fs::path(path).replace_extension(concat(std::random_device()(), entry_extension));
    std::ofstream file(partial, std::ios::binary);
    file << digest({key, bytes}) << bytes;
    file.close();
    if (file) fs::rename(partial, path, error);
    if (!file || error) fs::remove(partial, error);

    stored_since_trim_ += weight(bytes.size(), max_bytes_);
    if (stored_since_trim_ >= max_bytes_ / trims_per_fill) {
        stored_since_trim_ = 0;
        trim();
    }
}

std::string Cache::remembered(const std::string& key, const std::function<std::string()>& make) const {
    {
        const std::scoped_lock lock(memory_mutex_);
        if (const auto known = memory_.find(key); known != memory_.end()) return known->second;
    }
    std::optional<std::string> bytes = load(key);
    if (!bytes) store(key, bytes.emplace(make()));

    const std::scoped_lock lock(memory_mutex_);
    if (memory_bytes_ > max_memory_bytes) {
        memory_.clear();
        memory_bytes_ = 0;
    }
    memory_bytes_ += bytes->size();
    return memory_[key] = *bytes;
}

void Cache::trim() const {
    struct Entry {
        fs::file_time_type used;
        std::uintmax_t bytes;
        fs::path path;
    };
    std::vector<Entry> entries;
    std::error_code error;
    for (fs::directory_iterator file(folder_, error), end; !error && file != end; file.increment(error)) {
        if (file->path().extension() != entry_extension) continue;
        std::error_code gone;
        const std::uintmax_t bytes = file->file_size(gone);
        if (!gone) entries.push_back({file->last_write_time(gone), weight(bytes, max_bytes_), file->path()});
    }
    std::sort(entries.begin(), entries.end(), [](const Entry& a, const Entry& b) { return a.used > b.used; });
    std::uintmax_t total = 0;
    for (const Entry& entry : entries) {
        total += entry.bytes;
        if (total > max_bytes_ - max_bytes_ / trims_per_fill) fs::remove(entry.path, error);
    }
}

}  // namespace frameloom::shader
