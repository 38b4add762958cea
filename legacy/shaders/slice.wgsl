// Draws one slice of the array over the whole viewport. Follows the core's lookup.

struct Slice {
    // The first texel, and the size. It is 0 for a slice that holds nothing.
    rect: vec4f,
    layer: f32,
    depth_scale: f32,
    light: f32,
    has_depth_shells: f32,
}

@group(0) @binding(0) var<uniform> slice: Slice;

// OpenGL's window depth: 0 is nearest the light, and 1 is empty.
fn old_depth(uv: vec2f) -> f32 {
    let stored = inpass_stored_depth(slice.rect.xy + uv * slice.rect.zw, i32(slice.layer));
    let bias = 2.0 * inpass_slice_record(i32(slice.light), 0).depth_step;
    return select(1.0, (1.0 - inpass_decode_depth(stored - bias, slice.has_depth_shells > 0.0)) * slice.depth_scale, stored > 0.0 && slice.rect.z > 0.0);
}

// The first row is the bottom one, as OpenGL's texture coordinates expect.
@fragment
fn copy_slice(vertex: FullscreenVertex) -> @builtin(frag_depth) f32 {
    return old_depth(vec2f(vertex.uv.x, 1.0 - vertex.uv.y));
}

@fragment
fn show_slice(vertex: FullscreenVertex) -> @location(0) vec4f {
    let depth = old_depth(vertex.uv);
    return vec4f(vec3f(select(0.6 * depth, 1.0, depth == 1.0)), 1.0);
}
