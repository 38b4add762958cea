// The depth pass of a stock material with an alpha threshold. It discards what the scene pass discards.

struct Cutout {
    alpha: f32,
    threshold: f32,
    // Each is 1 or 0.
    has_uvs: f32,
    has_vertex_color: f32,
}

@group(0) @binding(0) var<uniform> cutout: Cutout;
@group(0) @binding(1) var diffuse_map: texture_2d<f32>;
@group(0) @binding(2) var diffuse_sampler: sampler;
@group(0) @binding(3) var alpha_map: texture_2d<f32>;
@group(0) @binding(4) var alpha_sampler: sampler;

struct Vertex {
    @builtin(position) clip_position: vec4f,
    @location(0) uv: vec2f,
    @location(1) alpha: f32,
}

@vertex
fn vertex(caster: InpassCaster, @location(0) position: vec3f, @location(1) uv: vec2f, @location(2) color: vec4f) -> Vertex {
    let alpha = cutout.alpha * mix(1.0, color.a, cutout.has_vertex_color);
    return Vertex(inpass_caster_position(caster, position), uv * cutout.has_uvs, alpha);
}

@fragment
fn fragment(vertex: Vertex) {
    // The top level, because averaged alpha would thin or fill the shadow as the slice's size changes.
    let diffuse = textureSampleLevel(diffuse_map, diffuse_sampler, vertex.uv, 0.0).a;
    if vertex.alpha * diffuse * textureSampleLevel(alpha_map, alpha_sampler, vertex.uv, 0.0).r < cutout.threshold {
        discard;
    }
}
