#pragma once

#include <cstddef>
#include <cstdint>

#include "frameloom/chain/plan.hpp"
#include "frameloom/loaders/load.hpp"

namespace frameloom {

// Any bytes either plan or are refused with an `Error`. Those up to a zero are the file `chain`, and the rest is every
// file that it names.
inline int load_and_plan(const std::string& chain, const std::uint8_t* data, std::size_t size) {
    const std::string_view bytes(reinterpret_cast<const char*>(data), size);
    const std::size_t split = bytes.find('\0');
    const auto read_image = [](const std::filesystem::path&) { return Pixels{{1, 1}, Format::r8, {std::byte{}}}; };
    const auto read_file = [&](const std::filesystem::path& file) {
        if (file != chain && split == std::string_view::npos) throw Error(ErrorCode::io, "no such file");
        return std::string(file == chain ? bytes.substr(0, split) : bytes.substr(split + 1));
    };
    try {
        std::ignore =
            plan_chain(load_chains({&chain, 1}, {read_image, read_file}), {.input = {{33, 17}, Format::rgba8}});
    } catch (const Error&) {
        // A refusal is a correct answer.
    }
    return 0;
}

}  // namespace frameloom
