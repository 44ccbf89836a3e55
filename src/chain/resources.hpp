#pragma once

#include "frameloom/chain/plan.hpp"

#include "chain/shapes.hpp"

// The planning of named images and buffers.
namespace frameloom {

// The chain's resources, then its textures as resources: the order in which references count them.
std::vector<PlannedResource> list_resources(const Chain& chain);

// Works out each resource's size and its users. Refuses one whose declaration or data does not fit its form.
void resolve_resources(Plan& plan, ShapeTable& shapes);

// Returns how many mips the resource then has. Refuses one that is not a texture.
std::uint32_t give_all_mips(PlannedResource& resource, const PassSpec& reader);

}  // namespace frameloom
