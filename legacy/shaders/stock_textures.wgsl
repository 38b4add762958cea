// The stock materials' entry points for textures, vertex colours and vertex lighting.

override HAS_DIFFUSE_MAP: bool = false;
override HAS_SPECULAR_MAP: bool = false;
override HAS_NORMAL_MAP: bool = false;
override HAS_HEIGHT_MAP: bool = false;
override HAS_ALPHA_MAP: bool = false;
override HAS_COLOR_RAMP: bool = false;
override HAS_LIGHT_MAP: bool = false;
override HAS_SPHERE_MAP: bool = false;
override HAS_CUBE_MAP: bool = false;
override HAS_REFLECTION: bool = false;
override HAS_VERTEX_COLOR: bool = false;
override HAS_TANGENTS: bool = false;
override HAS_SEPARATE_UV: bool = false;
override HEIGHT_IS_ALPHA: bool = false;
override IS_STEEP: bool = false;

@group(2) @binding(0) var diffuse_map: texture_2d<f32>;
@group(2) @binding(1) var diffuse_sampler: sampler;
@group(2) @binding(2) var specular_map: texture_2d<f32>;
@group(2) @binding(3) var specular_sampler: sampler;
@group(2) @binding(4) var normal_map: texture_2d<f32>;
@group(2) @binding(5) var normal_sampler: sampler;
@group(2) @binding(6) var height_map: texture_2d<f32>;
@group(2) @binding(7) var height_sampler: sampler;
@group(2) @binding(8) var alpha_map: texture_2d<f32>;
@group(2) @binding(9) var alpha_sampler: sampler;
@group(2) @binding(10) var color_ramp: texture_2d<f32>;
@group(2) @binding(11) var ramp_sampler: sampler;
@group(2) @binding(12) var light_map: texture_2d<f32>;
@group(2) @binding(13) var light_sampler: sampler;
@group(2) @binding(14) var sphere_map: texture_2d<f32>;
@group(2) @binding(15) var sphere_sampler: sampler;
@group(2) @binding(16) var cube_map: texture_cube<f32>;
@group(2) @binding(17) var cube_sampler: sampler;

struct TexturedVertex {
    @builtin(position) @invariant clip_position: vec4f,
    @location(0) relative_position: vec3f,
    @location(1) world_normal: vec3f,
    @location(2) @interpolate(flat, either) tint: vec4f,
    @location(3) uvs: vec4f,
    @location(4) color: vec4f,
    @location(5) tangent: vec4f,
    @location(6) diffuse_light: vec3f,
    @location(7) specular_light: vec3f,
}

fn through_ramp(factor: f32, is_reached: f32) -> vec3f {
    if HAS_COLOR_RAMP {
        return textureSampleLevel(color_ramp, ramp_sampler, vec2f(factor, 0.0), 0.0).rgb * is_reached;
    }
    return vec3f(factor);
}

@vertex
fn textured_vertex(
    instance: InpassInstance,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv_0: vec2f,
    @location(3) uv_1: vec2f,
    @location(4) color: vec4f,
    @location(5) tangent: vec4f,
) -> TexturedVertex {
    let plain = place_vertex(instance, position, normal);
    let world_tangent = vec4f(tangent.xyz, 0.0) * mat3x4f(instance.x_row, instance.y_row, instance.z_row);
    var vertex = TexturedVertex(
        plain.clip_position,
        plain.relative_position,
        plain.world_normal,
        plain.tint,
        vec4f(uv_0, select(uv_0, uv_1, HAS_SEPARATE_UV)),
        select(vec4f(1.0), color, HAS_VERTEX_COLOR),
        vec4f(world_tangent, tangent.w * instance.flags.y),
        vec3f(0.0),
        vec3f(0.0),
    );
    if IS_VERTEX_LIT {
        let place = LegacySurface(vec4f(0.0), plain.relative_position + inpass_frame.eye, plain.world_normal, plain.tint.w);
        start_surface(plain.relative_position, plain.world_normal);
        surface.gloss = vec3f(0.0);
        vertex.diffuse_light = legacy_vertex_lights(place, u32(material.light_count));
        if HAS_SPECULAR {
            surface.gloss = vec3f(1.0);
            surface.albedo = vec3f(0.0);
            vertex.specular_light = legacy_vertex_lights(place, u32(material.light_count));
        }
    }
    return vertex;
}

// The tangent, the bitangent and the normal. A mesh without tangents gets them from how its coordinates change.
fn tangent_frame(vertex: TexturedVertex, normal: vec3f, is_front: bool) -> mat3x3f {
    let front = normal * select(-1.0, 1.0, is_front);
    var tangent = vertex.tangent;
    if !HAS_TANGENTS {
        let steps = mat2x3f(dpdx(vertex.relative_position), dpdy(vertex.relative_position));
        let uv_x = dpdx(vertex.uvs.xy);
        let uv_y = dpdy(vertex.uvs.xy);
        let turn = sign(uv_x.x * uv_y.y - uv_x.y * uv_y.x);
        let along_u = steps * vec2f(uv_y.y, -uv_x.y) * turn;
        tangent = vec4f(along_u, dot(cross(front, along_u), steps * vec2f(-uv_y.x, uv_x.x)) * turn);
    }
    let across = tangent.xyz - front * dot(front, tangent.xyz);
    let unit = across * inverseSqrt(max(dot(across, across), 1e-36));
    return mat3x3f(unit, cross(front, unit) * select(1.0, -1.0, tangent.w < 0.0), normal);
}

fn height_at(uv: vec2f, gradients: mat2x2f) -> f32 {
    let texel = textureSampleGrad(height_map, height_sampler, uv, gradients[0], gradients[1]);
    return select(texel.r, texel.a, HEIGHT_IS_ALPHA);
}

// `to_eye` is in tangent space.
fn parallax_uv(uv: vec2f, to_eye: vec3f) -> vec2f {
    let gradients = mat2x2f(dpdx(uv), dpdy(uv));
    if !IS_STEEP {
        return uv + (height_at(uv, gradients) - 0.6) * material.parallax_height * to_eye.z * to_eye.xy;
    }
    // March down the view ray until it is under the relief, and then place the crossing between the last two steps.
    let scale = 0.3 * material.parallax_height;
    let whole_shift = to_eye.xy / max(to_eye.z, 1e-3) * scale;
    let stride = 1.0 / clamp(mix(6.0, 1000.0 * scale, 1.0 - to_eye.z), 1.0, 256.0);
    var depth = 0.0;
    var clearances = vec2f(1.0 - height_at(uv, gradients));
    loop {
        depth += stride;
        clearances = vec2f(clearances.y, 1.0 - depth - height_at(uv - whole_shift * depth, gradients));
        if clearances.y <= 0.0 || depth >= 1.0 {
            break;
        }
    }
    return uv - whole_shift * (depth + stride * clearances.y / max(clearances.x - clearances.y, 1e-6));
}

fn reflection(normal: vec3f) -> vec4f {
    // jME3 reflects the vector to the eye, not from it, and users' maps are made to suit.
    let direction = reflect(surface.to_eye, normal);
    let share = material.fresnel.x + material.fresnel.y * pow(max(1.0 + dot(surface.to_eye, normal), 1e-6), material.fresnel.z);
    if HAS_SPHERE_MAP {
        let uv = direction.xy * inverseSqrt(max(8.0 * (direction.z + 1.0), 1e-6)) + 0.5;
        return vec4f(textureSample(sphere_map, sphere_sampler, uv).rgb, share);
    }
    return vec4f(textureSample(cube_map, cube_sampler, direction).rgb, share);
}

@fragment
fn textured_fragment(vertex: TexturedVertex, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let plain = PlainVertex(vertex.clip_position, vertex.relative_position, vertex.world_normal, vertex.tint);
    let normal = facing_normal(plain, is_front);
    start_surface(vertex.relative_position, normal);
    var uv = vertex.uvs.xy;
    if (HAS_NORMAL_MAP || HAS_HEIGHT_MAP) && !IS_VERTEX_LIT {
        let frame = tangent_frame(vertex, normal, is_front);
        if HAS_HEIGHT_MAP {
            uv = parallax_uv(uv, surface.to_eye * frame);
        }
        if HAS_NORMAL_MAP {
            let mapped = textureSample(normal_map, normal_sampler, uv).xyz * 2.0 - 1.0;
            surface.normal = normalize(frame * (mapped * vec3f(1.0, material.normal_type, 1.0)));
        }
    }
    var color = vertex.color;
    if HAS_DIFFUSE_MAP {
        color *= textureSample(diffuse_map, diffuse_sampler, uv);
    }
    surface.albedo = color.rgb;
    surface.alpha *= color.a;
    if HAS_ALPHA_MAP {
        surface.alpha *= textureSample(alpha_map, alpha_sampler, uv).r;
    }
    if HAS_SPECULAR_MAP {
        surface.gloss = textureSample(specular_map, specular_sampler, uv).rgb;
    }
    if HAS_LIGHT_MAP {
        let baked = textureSample(light_map, light_sampler, vertex.uvs.zw).rgb;
        surface.albedo *= baked;
        surface.gloss *= baked;
    }
    if HAS_REFLECTION {
        surface.reflection = reflection(normal);
    }
    let vertex_light = vertex.diffuse_light * surface.albedo + vertex.specular_light * surface.gloss;
    return finish_surface(plain, normal, select(vec3f(0.0), vertex_light, IS_VERTEX_LIT));
}
