// An ordinary shader. The lookup's WGSL is put before it, and the one call to it is the only change.

struct Frame {
    clip_from_world: mat4x4f,
    to_sun: vec3f,
    sun_shadow: u32,
}

@group(0) @binding(0) var<uniform> frame: Frame;

struct Vertex {
    @builtin(position) clip_position: vec4f,
    @location(0) world_position: vec3f,
    @location(1) world_normal: vec3f,
    @location(2) color: vec3f,
}

@vertex
fn vertex(
    @location(0) model_position: vec3f,
    @location(1) model_normal: vec3f,
    @location(2) center: vec3f,
    @location(3) half_size: vec3f,
    @location(4) color: vec3f,
) -> Vertex {
    let world_position = center + half_size * model_position;
    return Vertex(frame.clip_from_world * vec4f(world_position, 1.0), world_position, model_normal, color);
}

@fragment
fn fragment(vertex: Vertex) -> @location(0) vec4f {
    var sunlight = saturate(dot(vertex.world_normal, frame.to_sun));
    sunlight *= inpass_visibility(frame.sun_shadow, vertex.world_position, vertex.world_normal);
    return vec4f(vertex.color * (0.15 + sunlight), 1.0);
}
