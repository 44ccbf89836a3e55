#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "frameloom/chain/plan.hpp"

// What every report of a plan says in the same words.
namespace frameloom {

// As in "previous frame" or "3 frames back, mips". Empty for an ordinary read.
std::string read_manner(const PlannedInput& input);

// As in "2 frames kept".
std::string frames_kept_text(std::uint32_t frames);

// As in "volume 16x16x16 rgba8" or "buffer 1.00 KiB".
std::string form_text(const PlannedResource& resource);

// As in "texture", "persistent, 1 frame kept" or "#2 to #5".
std::string lifetime_text(const PlannedResource& resource);

// Of all its copies.
std::uint64_t held_bytes(const PlannedResource& resource);

// As in "frame modulo 60" or "size 960x540".
std::string meaning_text(const PlannedValue& value);

bool has_vertex_stage(const PlannedPass& pass);

// Empty where the pass's is that of the input.
std::string own_encoding_text(const PlannedPass& pass, const Plan& plan);

std::string_view skip_code_name(SkipCode code);

// By pass, a later one that keeps it running, or the pass itself if it needs none, or nothing if it is culled.
// A plan knows no shader, so a pass counts as both reading and writing its storage.
std::vector<std::optional<std::size_t>> find_keepers(const Plan& plan);

}  // namespace frameloom
