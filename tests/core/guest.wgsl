// A caster that makes its own vertices: a square, shifted along x by a uniform. Follows `CASTER_WGSL`.

@group(0) @binding(0) var<uniform> shift: vec4f;

@vertex
fn square(caster: InpassCaster, @builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    let corner = index % 3u + index / 3u;
    return inpass_caster_position(caster, vec3f(f32(corner % 2u) - 0.5 + shift.x, 0.0, f32(corner / 2u) - 0.5));
}
