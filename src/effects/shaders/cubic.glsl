// Cubic filters from a few bilinear samples (Sigg and Hadwiger, GPU Gems 2, chapter 20).

// Smooth and never negative: for enlarging something that is already blurred.
vec4 b_spline(sampler2D image, vec2 at) {
    vec2 size = vec2(textureSize(image, 0));
    vec2 base = floor(at * size - 0.5) + 0.5;
    vec2 t = at * size - base;
    vec2 s = 1.0 - t;
    vec2 w1 = 2.0 / 3.0 - t * t * (1.0 - 0.5 * t);
    vec2 w3 = t * t * t / 6.0;
    vec2 before = s * s * s / 6.0 + w1;
    vec2 low = (base - 1.0 + w1 / before) / size;
    vec2 high = (base + 1.0 + w3 / (1.0 - before)) / size;
    vec4 upper = mix(textureLod(image, vec2(high.x, low.y), 0.0), textureLod(image, low, 0.0), before.x);
    vec4 lower = mix(textureLod(image, high, 0.0), textureLod(image, vec2(low.x, high.y), 0.0), before.x);
    return mix(lower, upper, before.y);
}

// Sharp: for an image that is resampled every frame. The four corners weigh almost nothing and are left out.
vec4 catmull_rom(sampler2D image, vec2 at) {
    vec2 size = vec2(textureSize(image, 0));
    vec2 base = floor(at * size - 0.5) + 0.5;
    vec2 t = at * size - base;
    vec2 w0 = -0.5 * t * (1.0 - t) * (1.0 - t);
    vec2 w3 = -0.5 * t * t * (1.0 - t);
    vec2 inner = 1.0 - w0 - w3;
    vec2 w2 = t * (0.5 + t * (2.0 - 1.5 * t));
    vec2 low = (base - 1.0) / size;
    vec2 middle = (base + w2 / inner) / size;
    vec2 high = (base + 2.0) / size;
    vec4 sum = inner.x * inner.y * textureLod(image, middle, 0.0) +
               w0.x * inner.y * textureLod(image, vec2(low.x, middle.y), 0.0) +
               w3.x * inner.y * textureLod(image, vec2(high.x, middle.y), 0.0) +
               inner.x * w0.y * textureLod(image, vec2(middle.x, low.y), 0.0) +
               inner.x * w3.y * textureLod(image, vec2(middle.x, high.y), 0.0);
    return sum / (inner.x + inner.y - inner.x * inner.y);
}
