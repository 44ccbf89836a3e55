#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "frameloom/chain/builder.hpp"

#include "loaders/mpv/globals.hpp"
#include "loaders/mpv/image.hpp"
#include "loaders/mpv/pass_writer.hpp"

namespace frameloom::mpv {

// Hands out each name once: "blur", then "blur-2".
class UniqueNames {
public:
    std::string take(std::string_view wanted);

private:
    std::map<std::string, std::size_t> uses_;
};

// The channel of an image that holds the picture's alpha.
struct Alpha {
    Image image;
    int channel = 3;
};

// Why a pass is left out.
struct Skip {
    SkipCode code;
    std::string reason;
};

// The chain as it is being made. Glue is a pass of ours between the user's. It is added wherever a hook might want
// it, and `finish` drops what nothing came to read.
class PassList {
public:
    explicit PassList(const ChainInputs& inputs)
        : input_format_(inputs.input.format), encoding_(own_encoding(inputs)), builder_(inputs) {}

    // Both return the name that the pass was given.
    std::string add(std::string_view name, PassWriter writer, const Place& origin, const std::string& owner);
    std::string add_glue(std::string_view name, PassWriter writer, std::string_view code);

    // `code` has `source` bound as HOOKED.
    Image convert(std::string_view name, const Image& source, std::uint32_t components, std::string_view code);
    // Fills `size` with the picture, by the scaler that the program uses.
    Image scale(const Image& picture, Extent size);

    void add_texture(const Image& image) { builder_.add_texture(image.from, image.table->pixels); }
    void add_resource(const Image& image, ResourceSpec spec);
    void skip(const Pass& pass, Skip why);

    // Lets `keep_channels` widen the pass's target.
    void allow_widening(const std::string& pass) { widenable_.insert(pass); }
    // Tells that a hook reads this many channels of an image.
    void keep_channels(const Image& image, std::uint32_t channels);

    // Makes the last pass yield the colour of `picture` with `alpha`, or opaque.
    Chain finish(const Image& picture, const std::optional<Alpha>& alpha) &&;

private:
    std::string append(PassSpec spec, PassWriter writer);
    void drop_unread_glue(Chain& chain, const std::set<std::string>& results) const;

    Format input_format_;
    Encoding encoding_;
    ChainBuilder builder_;
    UniqueNames names_;
    std::set<std::string> hook_names_;
    std::set<std::string> widenable_;
    std::set<std::string> widened_;
    std::map<std::string, PassWriter> writers_;
    std::vector<SkippedPass> skipped_;
};

}  // namespace frameloom::mpv
