// A scene pass that has never heard of shadows.

@group(0) @binding(0) var<uniform> clip_from_world: mat4x4f;

@vertex
fn vertex(@location(0) position: vec3f) -> @builtin(position) vec4f {
    return clip_from_world * vec4f(position, 1.0);
}

@fragment
fn fragment() -> @location(0) vec4f {
    return vec4f(0.8, 0.8, 0.8, 1.0);
}
