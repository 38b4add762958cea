// One texel of a colour or depth texture. `textureLoad` won't do for depth: wgpu leaves the texture's own GL filter
// linear, so with no sampler GLES and WebGL2 find it incomplete and give 0.

alias InputTexture = texture_2d<f32>;

fn inpass_texel(input: InputTexture, nearest: sampler, pixel: vec2i, sample_index: i32) -> vec4f {
    return textureSampleLevel(input, nearest, (vec2f(pixel) + 0.5) / vec2f(textureDimensions(input)), 0.0);
}
