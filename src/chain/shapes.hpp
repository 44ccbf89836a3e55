#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "frameloom/chain/recipe.hpp"

#include "chain/refusals.hpp"

namespace frameloom {

// The shape of each name in a chain, worked out when it is first asked for. A size may follow any pass that does not
// follow it in turn, so there is no fixed order to do this in.
class ShapeTable {
public:
    // Throws for an input, an external or an output size that is empty or too large.
    explicit ShapeTable(const ChainInputs& inputs);

    // `source` is the spec's source with the default filled in. A name that is known already is left as it is.
    void add_pass(const PassSpec& spec, std::string_view source);
    void add_texture(const std::string& name, const Pixels* pixels);
    void add_resource(const ResourceSpec& spec);

    [[nodiscard]] bool contains(const std::string& name) const { return entries_.contains(name); }

    // Throws `invalid_chain` for a cycle or an unknown name, and `limit_exceeded` for a size past the limit.
    Shape shape_of(const std::string& name);

    // What `size` would come to as the size of that pass. Throws as `shape_of` does.
    Extent extent_of(const Size& size, const std::string& pass);

private:
    struct Entry {
        Declaration declared;
        std::string source;
        Size size;
        std::uint32_t mips = 1;
        std::optional<Extent> extent;
        std::optional<Format> format;
        bool awaits_extent = false;
        bool awaits_format = false;
    };

    void add_known(const std::string& name, const Shape& shape, const std::string& what);
    Entry& entry_for(const std::string& name, const Entry& reader);
    Entry& anchor_of(const Length& length, const Entry& entry);
    void resolve_extent(Entry& wanted);
    void resolve_format(Entry& wanted);

    std::unordered_map<std::string, Entry> entries_;
    Entry output_;
    Entry texel_{.extent = Extent{1, 1}};
};

}  // namespace frameloom
