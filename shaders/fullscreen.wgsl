struct FullscreenVertex {
    @builtin(position) position: vec4f,
    // From 0 at the viewport's top left to 1 at its bottom right.
    @location(0) uv: vec2f,
}

// One triangle that covers the viewport.
@vertex
fn fullscreen(@builtin(vertex_index) index: u32) -> FullscreenVertex {
    let uv = 2.0 * vec2f(f32(index % 2u), f32(index / 2u));
    return FullscreenVertex(vec4f(uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), uv);
}
