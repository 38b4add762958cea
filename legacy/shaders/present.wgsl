// Copies a viewport's own colour buffer into the user's target.

@group(0) @binding(1) var scene_color: InputTexture;

@fragment
fn present(vertex: FullscreenVertex) -> @location(0) vec4f {
    return textureLoad(scene_color, vec2i(vertex.uv * vec2f(textureDimensions(scene_color))), 0);
}
