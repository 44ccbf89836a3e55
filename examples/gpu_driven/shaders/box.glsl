// The corners of a box's faces, for the mesh shader and for the vertex shader that stands in for it.

struct Corner {
    vec4 clip;
    vec3 place;
    vec4 face;  // Its normal, and the material.
};

const uint quad[6] = {0, 1, 2, 2, 1, 3};

Corner corner_of(uint drawn, uint face, uint corner) {
    Box box = frame.boxes.at[frame.batches.at[batch].visible[drawn]];
    uint axis = face / 2;
    vec3 normal = vec3(equal(uvec3(axis), uvec3(0, 1, 2))) * (face % 2 == 0 ? 1.0 : -1.0);
    vec2 along = 2.0 * vec2(corner & 1, corner >> 1) - 1.0;
    vec3 place = box.centre + box.reach * (normal + along.x * normal.zxy + along.y * normal.yzx);
    vec4 clip = frame.camera * vec4(place, 1);
    return Corner(vec4(clip.xy - frame.jitter * clip.w, clip.zw), place, vec4(normal, box.material));
}
