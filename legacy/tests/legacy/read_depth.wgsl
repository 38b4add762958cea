// Puts a depth texture's bits into a colour target, since GL can't copy depth to a buffer.

@group(0) @binding(0) var depth: texture_2d<f32>;

@fragment
fn read_depth(vertex: FullscreenVertex) -> @location(0) vec4f {
    return unpack4x8unorm(bitcast<u32>(textureLoad(depth, vec2i(vertex.position.xy), 0).x));
}
