// Copies the scene's colour and depth as an old filter expects them: bottom row first, with OpenGL's depth.

struct Upturn {
    sample_count: f32,
    is_reversed: f32,
}

@group(0) @binding(0) var<uniform> upturn: Upturn;
@group(0) @binding(1) var scene: InputTexture;
@group(0) @binding(2) var nearest: sampler;

fn opposite_texel(vertex: FullscreenVertex) -> vec2i {
    return vec2i(vec2f(vertex.uv.x, 1.0 - vertex.uv.y) * vec2f(textureDimensions(scene)));
}

@fragment
fn upturn_color(vertex: FullscreenVertex) -> @location(0) vec4f {
    var sum = vec4f(0.0);
    for (var index = 0; index < i32(upturn.sample_count); index++) {
        sum += textureLoad(scene, opposite_texel(vertex), index);
    }
    return sum / upturn.sample_count;
}

@fragment
fn upturn_depth(vertex: FullscreenVertex) -> @builtin(frag_depth) f32 {
    let depth = inpass_texel(scene, nearest, opposite_texel(vertex), 0).x;
    return select(depth, 1.0 - depth, upturn.is_reversed != 0.0);
}
