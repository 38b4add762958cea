// One light's post pass: it finds each pixel's surface from the depth buffer. Follows kernels.wgsl.

struct Darkening {
    world_from_clip: mat4x4f,
    parameters: array<vec4f, 2>,
    light: f32,
    // The depth where nothing was drawn.
    empty_depth: f32,
    has_mask: f32,
    sample_count: f32,
    eye: vec3f,
}

@group(0) @binding(0) var<uniform> darkening: Darkening;
@group(0) @binding(1) var scene_depth: InputTexture;
@group(0) @binding(2) var receiver_mask: InputTexture;
@group(0) @binding(3) var nearest: sampler;

fn depth_at(pixel: vec2i, sample_index: i32) -> f32 {
    return inpass_texel(scene_depth, nearest, clamp(pixel, vec2i(0), vec2i(textureDimensions(scene_depth)) - 1), sample_index).x;
}

// Relative to the eye, which keeps differences exact far from the origin.
fn position_at(pixel: vec2i, depth: f32) -> vec3f {
    let uv = (vec2f(pixel) + 0.5) / vec2f(textureDimensions(scene_depth));
    let position = darkening.world_from_clip * vec4f(uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), depth, 1.0);
    return position.xyz / position.w;
}

// The surface's direction along `axis`, from the side on which it goes on without a fold or an edge.
fn tangent_at(pixel: vec2i, axis: vec2i, sample_index: i32) -> vec3f {
    let here = depth_at(pixel, sample_index);
    let near = vec2f(depth_at(pixel + axis, sample_index), depth_at(pixel - axis, sample_index));
    let far = vec2f(depth_at(pixel + 2 * axis, sample_index), depth_at(pixel - 2 * axis, sample_index));
    let bend = abs(2.0 * near - far - here);
    let side = select(-1, 1, bend.x < bend.y);
    return f32(side) * (position_at(pixel + side * axis, select(near.y, near.x, side > 0)) - position_at(pixel, here));
}

fn factor_of_sample(shadow: LegacyShadow, frag_coord: vec4f, sample_index: i32) -> f32 {
    let pixel = vec2i(frag_coord.xy);
    let depth = depth_at(pixel, sample_index);
    let mask = textureLoad(receiver_mask, pixel, sample_index);
    let is_masked = darkening.has_mask > 0.0 && select(mask.x, mask.y, legacy_has(shadow, LEGACY_IS_FILTER)) < 0.5;
    if depth == darkening.empty_depth || is_masked {
        return 1.0;
    }
    var normal = vec3f(0.0);
    if LEGACY_SPARES_BACK_FACES || (LEGACY_KERNELS && LEGACY_SUNS) {
        normal = normalize(cross(tangent_at(pixel, vec2i(0, 1), sample_index), tangent_at(pixel, vec2i(1, 0), sample_index)));
    }
    return legacy_factor(shadow, LegacySurface(frag_coord, darkening.eye + position_at(pixel, depth), normal, 0.0));
}

@fragment
fn darken(vertex: FullscreenVertex) -> @location(0) vec4f {
    let shadow = legacy_shadow(u32(darkening.light), darkening.parameters[0], darkening.parameters[1]);
    // The darkest sample would draw a dark halo around silhouettes, and the first a ragged one.
    var sum = 0.0;
    var sample_index = 0;
    loop {
        sum += factor_of_sample(shadow, vertex.position, sample_index);
        sample_index += 1;
        if f32(sample_index) >= darkening.sample_count {
            break;
        }
    }
    return vec4f(vec3f(sum / darkening.sample_count), 1.0);
}
