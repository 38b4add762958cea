// The built-in programs that draw into the array. Follows caster.wgsl.

@vertex
fn solid(caster: InpassCaster, @location(0) model_position: vec3f) -> @builtin(position) vec4f {
    return inpass_caster_position(caster, model_position);
}

@group(0) @binding(0) var alpha_texture: texture_2d<f32>;
@group(0) @binding(1) var alpha_sampler: sampler;
// The threshold is in x.
@group(0) @binding(2) var<uniform> cutout: vec4f;

struct CutoutVertex {
    @builtin(position) clip_position: vec4f,
    @location(0) uv: vec2f,
    @location(1) alpha: f32,
}

@vertex
fn cutout_vertex(caster: InpassCaster, @location(0) model_position: vec3f, @location(1) uv: vec2f) -> CutoutVertex {
    return CutoutVertex(inpass_caster_position(caster, model_position), uv, 1.0);
}

@vertex
fn colored_cutout_vertex(
    caster: InpassCaster,
    @location(0) model_position: vec3f,
    @location(1) uv: vec2f,
    @location(2) color: vec4f,
) -> CutoutVertex {
    return CutoutVertex(inpass_caster_position(caster, model_position), uv, color.a);
}

@fragment
fn cutout_fragment(vertex: CutoutVertex) {
    // The top level, because averaged alpha would thin or fill the shadow as the slice's size changes.
    if textureSampleLevel(alpha_texture, alpha_sampler, vertex.uv, 0.0).a * vertex.alpha < cutout.x {
        discard;
    }
}
