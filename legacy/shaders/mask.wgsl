// Marks where post passes must not darken: red for renderers, and green for filters. The mask starts white.

override WRITES_DEPTH: bool = true;

struct Vertex {
    @builtin(position) @invariant clip_position: vec4f,
    @location(0) @interpolate(flat, either) takes_shadows: vec2f,
}

@vertex
fn vertex(instance: InpassInstance, @location(0) position: vec3f) -> Vertex {
    let flags = u32(instance.tint.w);
    // What writes no depth would get the shadow of whatever lies behind it.
    let takes_shadows = vec2((flags & 1u) != 0u, (flags & 2u) != 0u) & vec2(WRITES_DEPTH);
    let clip_position = inpass_frame.clip_from_relative * vec4f(inpass_relative_position(instance, position), 1.0);
    return Vertex(select(clip_position, vec4f(2.0, 2.0, 2.0, 1.0), all(takes_shadows)), vec2f(takes_shadows));
}

@fragment
fn fragment(vertex: Vertex) -> @location(0) vec4f {
    return vec4f(vertex.takes_shadows, 0.0, 1.0);
}
