// Multiplies shadowed pixels by a colour. Follows the core's lookup and its full-screen triangle.

struct Tint {
    world_from_clip: mat4x4f,
    color: vec3f,
    light: f32,
    empty_depth: f32,
    has_mask: f32,
}

@group(0) @binding(0) var<uniform> tint: Tint;
@group(0) @binding(1) var scene_depth: texture_2d<f32>;
@group(0) @binding(2) var receiver_mask: texture_2d<f32>;
@group(0) @binding(3) var nearest: sampler;

@fragment
fn tint_shadows(vertex: FullscreenVertex) -> @location(0) vec4f {
    let pixel = vec2i(vertex.position.xy);
    // `textureLoad` would give 0 on GLES and WebGL2.
    let depth = textureSampleLevel(scene_depth, nearest, vertex.uv, 0.0).x;
    if depth == tint.empty_depth || (tint.has_mask > 0.0 && textureLoad(receiver_mask, pixel, 0).r < 0.5) {
        discard;
    }
    let position = tint.world_from_clip * vec4f(vertex.uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), depth, 1.0);
    let visibility = inpass_visibility(u32(tint.light), position.xyz / position.w, vec3f(0.0));
    return vec4f(mix(tint.color, vec3f(1.0), visibility), 1.0);
}
