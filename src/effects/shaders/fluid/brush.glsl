// The brushes are a table with a column for each: the pointer, then three that move by themselves.
// Row 0 is the stroke of this frame: where it ends (xy) and how far it moved (zw), in UV.
// Row 1 is its ink (rgb) and how hard it presses (a), which is 0 for a lifted brush.

const int brush_count = 4;
const int stroke_row = 0;
const int ink_row = 1;

// How much of a point a stroke covers, with a Gaussian falloff. `size` is that of the image being painted.
float stroke_coverage(vec4 stroke, float radius, vec2 size) {
    vec2 to_radii = size / (radius * min(size.x, size.y));
    vec2 point = (stroke.xy - uv) * to_radii;
    vec2 path = stroke.zw * to_radii;
    vec2 offset = point - path * clamp(dot(point, path) / max(dot(path, path), 1e-12), 0.0, 1.0);
    return exp(-dot(offset, offset));
}
