// Clears and copies rectangles of depth. A render pass can only clear a whole layer, and GL cannot copy depth.

// Bound without comparison, because GL reads 0 from a depth texture with no sampler.
@group(0) @binding(0) var source: texture_2d_array<f32>;
@group(0) @binding(1) var nearest: sampler;

// A strip of four vertices. `clip_rect` has two opposite corners.
fn get_corner(index: u32, clip_rect: vec4f) -> vec4f {
    return vec4f(select(clip_rect.xy, clip_rect.zw, vec2(index % 2u == 1u, index >= 2u)), 0.0, 1.0);
}

@vertex
fn clear(@builtin(vertex_index) index: u32, @location(0) clip_rect: vec4f) -> @builtin(position) vec4f {
    return get_corner(index, clip_rect);
}

struct CopyVertex {
    @builtin(position) position: vec4f,
    // The offset in texels from the destination to the source, and the source's layer.
    @location(0) @interpolate(flat, either) source: vec3f,
}

@vertex
fn copy_vertex(@builtin(vertex_index) index: u32, @location(0) clip_rect: vec4f, @location(1) offset_and_layer: vec4f) -> CopyVertex {
    return CopyVertex(get_corner(index, clip_rect), offset_and_layer.xyz);
}

@fragment
fn copy_fragment(vertex: CopyVertex) -> @builtin(frag_depth) f32 {
    let uv = (vertex.position.xy + vertex.source.xy) / vec2f(textureDimensions(source));
    return textureSampleLevel(source, nearest, uv, i32(vertex.source.z), 0.0).x;
}
