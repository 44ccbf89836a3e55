#pragma once

#include <map>
#include <string>
#include <vector>

#include "frameloom/chain/spec.hpp"

#include "loaders/sources.hpp"

namespace frameloom::slang {

inline constexpr std::size_t max_passes = 256;
inline constexpr std::size_t max_textures = 256;
inline constexpr std::size_t max_references = 256;
inline constexpr std::size_t max_reference_depth = 16;

// The value of a key, and where it stands.
struct Entry {
    std::string text;
    Location place;
};

using Entries = std::map<std::string, Entry, std::less<>>;

struct Sampling {
    Filter filter = Filter::nearest;
    Wrap wrap = Wrap::border;
    bool mips = false;
};

struct PresetPass {
    std::filesystem::path shader;
    Location place;
    std::string alias;
    Sampling source;  // How it reads the pass before, which is how every other pass reads that one too.
    std::optional<Size> size;
    std::optional<Format> format;  // Only with a size.
    std::uint32_t frame_count_mod = 0;
};

struct PresetTexture {
    std::string name;
    std::filesystem::path file;
    Location place;
    Sampling sampling;
};

// A `.slangp` file, with all that it refers to.
struct Preset {
    std::vector<PresetPass> passes;
    std::vector<PresetTexture> textures;
    Entries overrides;  // Every key, since only the shaders know which are parameters.
};

Preset read_preset(const std::filesystem::path& file, Sources& sources);

}  // namespace frameloom::slang
