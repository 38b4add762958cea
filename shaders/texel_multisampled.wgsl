// texel.wgsl for multisampled textures.

alias InputTexture = texture_multisampled_2d<f32>;

fn inpass_texel(input: InputTexture, nearest: sampler, pixel: vec2i, sample_index: i32) -> vec4f {
    return textureLoad(input, pixel, sample_index);
}
