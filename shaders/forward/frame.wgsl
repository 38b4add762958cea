// What `forward` gives every program. Group 0 also has the draw's own uniform block, at binding 1.

// 0 shades; 1 shows a light's visibility; 2 tints its cascades.
override INPASS_SHOW: i32 = 0;

struct InpassFrame {
    // Positions go to the GPU relative to the eye, so that a scene far from the origin does not tremble.
    clip_from_relative: mat4x4f,
    eye: vec3f,
    shown_shadow: u32,
    ambient: vec3f,
    is_orthographic: u32,
    forward: vec3f,
}

@group(0) @binding(0) var<uniform> inpass_frame: InpassFrame;

struct InpassInstance {
    // The rows of the object's transform, with the eye taken from its translation.
    @location(11) x_row: vec4f,
    @location(12) y_row: vec4f,
    @location(13) z_row: vec4f,
    @location(14) tint: vec4f,
    // x is 1 if the object receives shadows, and y is -1 if its transform mirrors.
    @location(15) flags: vec4f,
}

// From the mesh's space to world space, less the eye.
fn inpass_relative_position(instance: InpassInstance, model_position: vec3f) -> vec3f {
    return vec4f(model_position, 1.0) * mat3x4f(instance.x_row, instance.y_row, instance.z_row);
}

// The cofactors keep a normal upright under uneven scale.
fn inpass_world_normal(instance: InpassInstance, model_normal: vec3f) -> vec3f {
    let x = instance.x_row.xyz;
    let y = instance.y_row.xyz;
    let z = instance.z_row.xyz;
    return normalize(model_normal * mat3x3f(cross(y, z), cross(z, x), cross(x, y))) * instance.flags.y;
}

fn inpass_to_eye(relative_position: vec3f) -> vec3f {
    return -normalize(select(relative_position, inpass_frame.forward, inpass_frame.is_orthographic != 0u));
}

// Pass a finished colour through this, so that the view's debug modes work.
fn inpass_show(color: vec4f, world_position: vec3f, world_normal: vec3f, receives: bool) -> vec4f {
    let light = select(0u, inpass_frame.shown_shadow, receives);
    if INPASS_SHOW == 1 {
        return vec4f(vec3f(inpass_visibility(light, world_position, world_normal)), 1.0);
    }
    if INPASS_SHOW == 2 {
        return vec4f(color.rgb * inpass_cascade_tint(light, world_position), color.a);
    }
    return color;
}
