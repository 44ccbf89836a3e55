#pragma once

#include <filesystem>
#include <string_view>

namespace frameloom::app {

// Keeps output out of sight until it is whole, so that a failed run harms no earlier one.
// Files are written into a hidden folder beside their place. What is still there at destruction is deleted.
class Staging {
public:
    // For `target` and files beside it. Throws `io` if its folder cannot be written.
    explicit Staging(const std::filesystem::path& target);
    ~Staging();
    Staging(const Staging&) = delete;
    Staging& operator=(const Staging&) = delete;

    // Where to write what is to become `target`. A pipe or a device cannot be replaced, and is written directly.
    [[nodiscard]] std::filesystem::path place_for(const std::filesystem::path& target) const;

    // Writes a whole file there. Throws `io`.
    void write(const std::filesystem::path& target, std::string_view bytes) const;

    // Moves every file into place. A symbolic link stays, and the file that it names is replaced.
    void commit() const;

    // Moves the files to an unused name instead, and returns it: a file's for one, a folder's for several, and an
    // empty path for none.
    [[nodiscard]] std::filesystem::path keep_as_partial() const;

private:
    std::filesystem::path destination_;
    std::filesystem::path folder_;
};

}  // namespace frameloom::app
