// The depth prepass. Uses frame.wgsl.

@vertex
fn vertex(instance: InpassInstance, @location(0) position: vec3f) -> @builtin(position) @invariant vec4f {
    return inpass_frame.clip_from_relative * vec4f(inpass_relative_position(instance, position), 1.0);
}
