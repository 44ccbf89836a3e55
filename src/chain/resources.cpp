#include "chain/resources.hpp"

#include <algorithm>

#include "chain/refusals.hpp"

namespace frameloom {
namespace {

constexpr std::uint32_t cube_faces = 6;

std::uint32_t slices_of(const ResourceSpec& spec) {
    return spec.form == ResourceForm::volume ? spec.depth : 1;
}

std::uint64_t count_bytes(const ResourceSpec& spec, const Shape& shape) {
    if (spec.form == ResourceForm::buffer) return spec.bytes;
    std::uint64_t bytes = 0;
    for (std::uint32_t level = 0; level < shape.mips; ++level) {
        bytes += Shape{mip_extent(shape.extent, level), shape.format}.bytes() * std::max(slices_of(spec) >> level, 1U);
    }
    return spec.form == ResourceForm::cube ? cube_faces * bytes : bytes;
}

void check_fits_form(const ResourceSpec& spec, Extent extent) {
    if (spec.form == ResourceForm::buffer && (spec.bytes == 0 || spec.bytes % 4 != 0)) {
        refuse_resource(spec, "has ", spec.bytes, " bytes; give it a positive multiple of four");
    }
    if (spec.form == ResourceForm::volume && (spec.depth < 2 || spec.depth > max_image_side)) {
        refuse_resource(spec, "has a depth of ", spec.depth, "; a volume has from 2 to ", max_image_side, " slices");
    }
    if (spec.form != ResourceForm::volume && spec.depth != 1)
        refuse_resource(spec, "has a depth, which only a volume has");
    if (spec.form == ResourceForm::cube && extent.width != extent.height) {
        refuse_resource(spec, "has faces of ", to_string(extent), "; they must be square");
    }
}

void check_bytes(const PlannedResource& resource) {
    const ResourceSpec& spec = resource.spec;
    if (spec.data && spec.data->size() != resource.bytes) {
        refuse_resource(spec, "has ", spec.data->size(), " bytes of data, but takes ", resource.bytes);
    }
    // What the host has in memory already is not refused here.
    if (!spec.data && resource.bytes > max_resource_bytes) {
        throw declaration_of(spec).error(ErrorCode::limit_exceeded, "would have ", resource.bytes,
                                         " bytes; the limit is ", max_resource_bytes >> 30, " GiB");
    }
}

void find_users(Plan& plan) {
    for (std::size_t index = 0; index < plan.passes.size(); ++index) {
        const auto use = [&](std::size_t used, std::uint32_t frames_back) -> PlannedResource& {
            PlannedResource& resource = plan.resources[used];
            if (resource.first_user < 0) resource.first_user = static_cast<int>(index);
            resource.last_user = static_cast<int>(index);
            resource.frames_kept = std::max(resource.frames_kept, frames_back);
            return resource;
        };
        for (const PlannedInput& input : plan.passes[index].inputs) {
            if (input.resource) use(*input.resource, input.age);
        }
        // Persistent storage is written in a copy of the last frame's, so that a frame can be redone or dropped.
        for (const std::size_t used : plan.passes[index].storage) {
            use(used, plan.resources[used].spec.persistent ? 1 : 0).is_texture = false;
        }
    }
}

}  // namespace

Shape PlannedResource::as_picture() const {
    if (spec.form == ResourceForm::buffer) return {{static_cast<std::uint32_t>(spec.bytes / 4), 1}, Format::r32f};
    const std::uint32_t pictures = spec.form == ResourceForm::cube ? cube_faces : slices_of(spec);
    return {{shape.extent.width, shape.extent.height * pictures}, shape.format};
}

std::vector<PlannedResource> list_resources(const Chain& chain) {
    std::vector<PlannedResource> resources;
    resources.reserve(chain.resources.size() + chain.textures.size());
    for (const ResourceSpec& spec : chain.resources) resources.push_back({.spec = spec, .is_texture = true});
    for (const auto& [name, pixels] : chain.textures) {
        const ResourceSpec spec{.name = name,
                                .size = Size::absolute(pixels->extent),
                                .format = pixels->format,
                                .data = {pixels, &pixels->bytes}};
        resources.push_back({.spec = spec, .is_texture = true});
    }
    return resources;
}

void resolve_resources(Plan& plan, ShapeTable& shapes) {
    find_users(plan);
    for (PlannedResource& resource : plan.resources) {
        if (resource.is_texture) resource.frames_kept = 0;
        resource.shape = shapes.shape_of(resource.spec.name);
        check_fits_form(resource.spec, resource.shape.extent);
        resource.bytes = count_bytes(resource.spec, resource.shape);
        check_bytes(resource);
    }
}

std::uint32_t give_all_mips(PlannedResource& resource, const PassSpec& reader) {
    if (!resource.is_texture) {
        refuse_pass(reader, "wants the mips of '", resource.spec.name,
                    "', which passes write as storage; copy it in a pass, and ask for the mips of that");
    }
    Shape& shape = resource.shape;
    shape.mips = std::max(full_mip_count(shape.extent), full_mip_count({slices_of(resource.spec), 1}));
    resource.bytes = count_bytes(resource.spec, shape);
    return shape.mips;
}

}  // namespace frameloom
