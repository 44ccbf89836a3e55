#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "frameloom/chain/recipe.hpp"

#include "loaders/sources.hpp"

namespace frameloom::slang {

// A `.slang` file or an include.
struct ShaderFile {
    // Plain GLSL, and the line after it if that is for the loader.
    struct Piece {
        std::string_view code;
        std::string_view directive;
        std::uint32_t line = 0;  // Of the directive.
    };

    std::filesystem::path path;
    std::string text;
    std::vector<Piece> pieces;
};

// A `.slang` file with its includes in place and its stages apart.
struct SlangShader {
    std::string vertex;
    std::string fragment;
    std::string name;
    std::optional<Format> format;
    bool holds_integers = false;  // Its format is R32_UINT, whose bytes `format` carries.
    std::vector<Parameter> parameters;
    std::vector<const ShaderFile*> files;  // Each once.
};

// Reads each file once, however many passes include it.
class ShaderFiles {
public:
    explicit ShaderFiles(Sources& sources) : sources_(sources) {}

    // As in RetroArch, includes and pragmas are read as text, whatever `#if` or comment they stand in.
    SlangShader expand(const std::filesystem::path& file, const Location& named_at);

private:
    class Expansion;

    const ShaderFile& read(const std::filesystem::path& file, const Location& named_at);

    Sources& sources_;
    std::map<std::filesystem::path, std::unique_ptr<ShaderFile>> files_;
};

}  // namespace frameloom::slang
