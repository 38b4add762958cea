// The lookup at given points, one for each pixel. The lookup is at group 0, from binding 1.

@group(0) @binding(0) var<uniform> points: array<vec4f, 256>;

struct Vertex {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) light: u32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) light: u32) -> Vertex {
    return Vertex(vec4f(4.0 * f32(index % 2u) - 1.0, 4.0 * f32(index / 2u) - 1.0, 0.0, 1.0), light);
}

@fragment
fn fragment(vertex: Vertex) -> @location(0) vec4f {
    let position = points[u32(vertex.position.x)].xyz;
    let shadow = inpass_shadow(vertex.light, position);
    let is_alone = shadow.depth_left * inpass_point(shadow, shadow.slice).inverse_blend_length >= 1.0;
    let visibility = inpass_visibility(vertex.light, position, vec3f(0.0, 1.0, 0.0));
    return vec4f(visibility, f32(shadow.slice) / 255.0, f32(is_alone), 1.0);
}
