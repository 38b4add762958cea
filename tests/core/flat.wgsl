@vertex
fn vertex(@location(0) model_position: vec3f) -> @builtin(position) vec4f {
    return vec4f(model_position, 1.0);
}

@fragment
fn fragment() -> @location(0) vec4f {
    return vec4f(1.0);
}
