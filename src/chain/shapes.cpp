#include "chain/shapes.hpp"

#include <algorithm>
#include <vector>

#include "frameloom/chain/plan.hpp"

#include "chain/references.hpp"
#include "chain/refusals.hpp"

namespace frameloom {
namespace {

// Cannot overflow: the anchor is within the limit and the numerator has 32 bits.
std::uint64_t scaled_length(std::uint64_t anchor, const Length& length, const Declaration& declared) {
    if (length.denominator == 0) throw declared.error(ErrorCode::invalid_chain, "has a zero in its size");
    const std::uint64_t half = length.rounding == Rounding::nearest ? length.denominator / 2 : 0;
    return std::max<std::uint64_t>(1, (anchor * length.numerator + half) / length.denominator);
}

Extent limited_extent(std::uint64_t width, std::uint64_t height, const Declaration& declared) {
    if (std::max(width, height) > max_image_side) {
        throw declared.error(ErrorCode::limit_exceeded, "would be ", width, "x", height, "; the limit is ",
                             max_image_side, " texels a side");
    }
    return {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
}

}  // namespace

ShapeTable::ShapeTable(const ChainInputs& inputs) {
    add_known(std::string(chain_input), inputs.input, "the input");
    for (const auto& [name, shape] : inputs.externals) {
        if (shape) add_known(name, *shape, concat("'", name, "'"));
    }
    output_.extent = inputs.output_size.value_or(inputs.input.extent);
    check_extent(*output_.extent, "the output size");
}

void ShapeTable::add_known(const std::string& name, const Shape& shape, const std::string& what) {
    check_extent(shape.extent, what);
    entries_.try_emplace(name, Entry{.mips = shape.mips, .extent = shape.extent, .format = shape.format});
}

void ShapeTable::add_pass(const PassSpec& spec, std::string_view source) {
    entries_.try_emplace(spec.name, Entry{.declared = declaration_of(spec),
                                          .source = std::string(source),
                                          .size = spec.size,
                                          .mips = spec.mips,
                                          .format = spec.format});
}

void ShapeTable::add_texture(const std::string& name, const Pixels* pixels) {
    const std::string what = concat("texture '", name, "'");
    if (!is_outside_name(name) || contains(name)) {
        throw Error(ErrorCode::invalid_chain, what + " needs a name that begins with '@' and that no input has");
    }
    if (pixels) add_known(name, {pixels->extent, pixels->format}, what);
    if (!pixels || pixels->bytes.size() != Shape{pixels->extent, pixels->format}.bytes()) {
        throw Error(ErrorCode::invalid_chain, what + " does not have the bytes that its size and format call for");
    }
}

void ShapeTable::add_resource(const ResourceSpec& spec) {
    if (!is_outside_name(spec.name) || contains(spec.name)) {
        refuse_resource(spec, "needs a name that begins with '@' and that no input, texture or other resource has");
    }
    const bool is_buffer = spec.form == ResourceForm::buffer;
    if (!is_buffer && (spec.size.width.anchor == Anchor::source || spec.size.height.anchor == Anchor::source)) {
        refuse_resource(spec, "has no source for its size to follow; give it one such as size = \"input\"");
    }
    entries_.emplace(spec.name, Entry{.declared = declaration_of(spec),
                                      .size = is_buffer ? Size::absolute({1, 1}) : spec.size,
                                      .format = spec.format});
}

Extent ShapeTable::extent_of(const Size& size, const std::string& pass) {
    const Entry& owner = entries_.at(pass);
    Entry probe{.declared = owner.declared, .source = owner.source, .size = size};
    resolve_extent(probe);
    return *probe.extent;
}

Shape ShapeTable::shape_of(const std::string& name) {
    Entry& entry = entry_for(name, {.declared = {"a pass"}});
    if (!entry.extent) resolve_extent(entry);
    if (!entry.format) resolve_format(entry);
    return {*entry.extent, *entry.format, std::clamp(entry.mips, 1U, full_mip_count(*entry.extent))};
}

ShapeTable::Entry& ShapeTable::entry_for(const std::string& name, const Entry& reader) {
    if (const auto found = entries_.find(name); found != entries_.end()) return found->second;
    std::vector<std::string_view> known;
    known.reserve(entries_.size());
    for (const auto& entry : entries_) known.push_back(entry.first);
    std::ranges::sort(known);
    throw reader.declared.error(ErrorCode::invalid_chain, "needs the size and format of '", name,
                                "', which are not known there", did_you_mean(name, known));
}

ShapeTable::Entry& ShapeTable::anchor_of(const Length& length, const Entry& entry) {
    switch (length.anchor) {
        case Anchor::source:
            return entry_for(entry.source, entry);
        case Anchor::input:
            return entry_for(std::string(chain_input), entry);
        case Anchor::output:
            return output_;
        case Anchor::named:
            return entry_for(length.name, entry);
        case Anchor::texel:
            break;
    }
    return texel_;
}

// Depth first on a stack of its own, since anchors may form a line as long as the chain.
void ShapeTable::resolve_extent(Entry& wanted) {
    std::vector<Entry*> waiting{&wanted};
    while (!waiting.empty()) {
        Entry& entry = *waiting.back();
        entry.awaits_extent = true;
        Entry& across = anchor_of(entry.size.width, entry);
        Entry& down = anchor_of(entry.size.height, entry);
        if (across.extent && down.extent) {
            entry.extent =
                limited_extent(scaled_length(across.extent->width, entry.size.width, entry.declared),
                               scaled_length(down.extent->height, entry.size.height, entry.declared), entry.declared);
            waiting.pop_back();
            continue;
        }
        Entry& next = across.extent ? down : across;
        if (next.awaits_extent) {
            throw next.declared.error(ErrorCode::invalid_chain,
                                      "has a size that depends on itself, in a cycle through ", entry.declared.text,
                                      "; give one of them a size such as size = \"input\"");
        }
        waiting.push_back(&next);
    }
}

void ShapeTable::resolve_format(Entry& wanted) {
    std::vector<Entry*> heirs;
    Entry* entry = &wanted;
    for (; !entry->format; entry = &entry_for(entry->source, *entry)) {
        if (std::exchange(entry->awaits_format, true)) {
            throw entry->declared.error(
                ErrorCode::invalid_chain,
                "takes its format from a source that does not run before it; give it one such as format = \"rgba16f\"");
        }
        heirs.push_back(entry);
    }
    for (Entry* heir : heirs) heir->format = entry->format;
}

}  // namespace frameloom
