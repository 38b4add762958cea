// The least and greatest depth in each block of a depth buffer. Follows texel.wgsl, fullscreen.wgsl and
// a declaration of `BLOCK`.

@group(0) @binding(0) var depth_buffer: InputTexture;
@group(0) @binding(1) var nearest: sampler;

@fragment
fn reduce(vertex: FullscreenVertex) -> @location(0) vec2u {
    let first = vec2i(vertex.position.xy) * BLOCK;
    let end = min(first + BLOCK, vec2i(textureDimensions(depth_buffer)));
    var range = vec2f(1.0, 0.0);
    for (var y = first.y; y < end.y; y++) {
        for (var x = first.x; x < end.x; x++) {
            // The first sample is enough: the conservative cascades catch what it misses.
            let depth = inpass_texel(depth_buffer, nearest, vec2i(x, y), 0).x;
            // A cleared pixel is 0 or 1, by the camera's convention.
            if depth > 0.0 && depth < 1.0 {
                range = vec2f(min(range.x, depth), max(range.y, depth));
            }
        }
    }
    // Not every device can draw to a float target.
    return bitcast<vec2u>(range);
}
