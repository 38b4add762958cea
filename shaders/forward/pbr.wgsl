// glTF's metallic-roughness material, by the formulas of its specification's appendix B.

// For each texture: -1 if there is none, or else its set of coordinates.
override BASE_COLOR_UV: i32 = -1;
override METALLIC_ROUGHNESS_UV: i32 = -1;
override NORMAL_UV: i32 = -1;
override OCCLUSION_UV: i32 = -1;
override EMISSIVE_UV: i32 = -1;
override IS_MASKED: bool = false;
override IS_BLENDED: bool = false;
override IS_UNLIT: bool = false;

struct Material {
    base_color: vec4f,
    emissive: vec3f,
    alpha_cutoff: f32,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
}

@group(0) @binding(1) var<uniform> material: Material;
@group(2) @binding(0) var base_color_texture: texture_2d<f32>;
@group(2) @binding(1) var base_color_sampler: sampler;
@group(2) @binding(2) var metallic_roughness_texture: texture_2d<f32>;
@group(2) @binding(3) var metallic_roughness_sampler: sampler;
@group(2) @binding(4) var normal_texture: texture_2d<f32>;
@group(2) @binding(5) var normal_sampler: sampler;
@group(2) @binding(6) var occlusion_texture: texture_2d<f32>;
@group(2) @binding(7) var occlusion_sampler: sampler;
@group(2) @binding(8) var emissive_texture: texture_2d<f32>;
@group(2) @binding(9) var emissive_sampler: sampler;

struct PlainVertex {
    @builtin(position) @invariant clip_position: vec4f,
    // At the centroid, so that under MSAA a silhouette's pixel is not shaded at a point outside its triangle.
    // Dividing by w, which is 1, cancels the error of drivers that correct for perspective at the pixel's centre.
    @location(0) @interpolate(perspective, centroid) relative_position: vec4f,
    @location(1) @interpolate(perspective, centroid) world_normal: vec3f,
    // The tint, and whether the object receives shadows.
    @location(2) @interpolate(flat, either) instance: vec4f,
}

struct TexturedVertex {
    @builtin(position) @invariant clip_position: vec4f,
    @location(0) @interpolate(perspective, centroid) relative_position: vec4f,
    @location(1) @interpolate(perspective, centroid) world_normal: vec3f,
    @location(2) @interpolate(flat, either) instance: vec4f,
    @location(3) uvs: vec4f,
    @location(4) color: vec4f,
}

fn place(instance: InpassInstance, position: vec3f, normal: vec3f) -> PlainVertex {
    let relative = inpass_relative_position(instance, position);
    let clip_position = inpass_frame.clip_from_relative * vec4f(relative, 1.0);
    return PlainVertex(clip_position, vec4f(relative, 1.0), inpass_world_normal(instance, normal), vec4f(instance.tint.rgb, instance.flags.x));
}

@vertex
fn plain_vertex(instance: InpassInstance, @location(0) position: vec3f, @location(1) normal: vec3f) -> PlainVertex {
    return place(instance, position, normal);
}

@vertex
fn textured_vertex(
    instance: InpassInstance,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv_0: vec2f,
    @location(3) uv_1: vec2f,
    @location(4) color: vec4f,
) -> TexturedVertex {
    let plain = place(instance, position, normal);
    return TexturedVertex(plain.clip_position, plain.relative_position, plain.world_normal, plain.instance, vec4f(uv_0, uv_1), color);
}

struct Surface {
    base_color: vec4f,
    metallic: f32,
    roughness: f32,
    occlusion: f32,
    emissive: vec3f,
    world_position: vec3f,
    to_eye: vec3f,
    // Shadows follow the mesh's normal, and shading the mapped one.
    mesh_normal: vec3f,
    shading_normal: vec3f,
    receives: bool,
}

var<private> surface: Surface;

const PI = 3.14159265;

fn inpass_shade(light: InpassLight) -> vec3f {
    let n_dot_l = dot(surface.shading_normal, light.to_light);
    let irradiance = n_dot_l * inpass_falloff(light);
    if irradiance <= 0.0 {
        return vec3f(0.0);
    }

    let halfway = normalize(light.to_light + surface.to_eye);
    let n_dot_h = saturate(dot(surface.shading_normal, halfway));
    let n_dot_v = abs(dot(surface.shading_normal, surface.to_eye));
    let alpha = max(surface.roughness * surface.roughness, 0.002);
    let alpha_2 = alpha * alpha;
    let peak = n_dot_h * n_dot_h * (alpha_2 - 1.0) + 1.0;
    let cosines = vec2f(n_dot_l, n_dot_v);
    let masking = cosines + sqrt(alpha_2 + (1.0 - alpha_2) * cosines * cosines);
    let specular = alpha_2 / (peak * peak * masking.x * masking.y);

    let grazing = 1.0 - saturate(dot(surface.to_eye, halfway));
    let schlick = grazing * grazing * grazing * grazing * grazing;
    let dielectric = mix(surface.base_color.rgb, vec3f(specular), 0.04 + 0.96 * schlick);
    let metal = mix(surface.base_color.rgb, vec3f(1.0), schlick) * specular;
    let reflected = mix(dielectric, metal, surface.metallic) * light.color * (irradiance / PI);

    var shadowed = light;
    // llvmpipe runs this for the pixels that returned above too. With no shadow they at least miss no cache.
    shadowed.shadow_index = select(0u, light.shadow_index, surface.receives & (irradiance > 0.0));
    return reflected * inpass_visibility_of(shadowed, surface.world_position, surface.mesh_normal);
}

fn start_surface(relative_position: vec3f, world_normal: vec3f, instance: vec4f, is_front: bool) {
    let normal = normalize(world_normal) * select(-1.0, 1.0, is_front);
    surface = Surface(
        material.base_color * vec4f(instance.rgb, 1.0),
        material.metallic,
        material.roughness,
        1.0,
        material.emissive,
        relative_position + inpass_frame.eye,
        inpass_to_eye(relative_position),
        normal,
        normal,
        instance.w > 0.5,
    );
}

fn finish_surface() -> vec4f {
    if IS_MASKED && surface.base_color.a < material.alpha_cutoff {
        discard;
    }
    var color = surface.base_color.rgb;
    if !IS_UNLIT {
        color = color * inpass_frame.ambient * surface.occlusion + surface.emissive + inpass_lights(surface.world_position);
    }
    let alpha = select(1.0, surface.base_color.a, IS_BLENDED);
    return inpass_show(vec4f(color, alpha), surface.world_position, surface.mesh_normal, surface.receives);
}

@fragment
fn plain_fragment(vertex: PlainVertex, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    start_surface(vertex.relative_position.xyz / vertex.relative_position.w, vertex.world_normal, vertex.instance, is_front);
    return finish_surface();
}

fn pick(uvs: vec4f, uv_set: i32) -> vec2f {
    return select(uvs.xy, uvs.zw, uv_set == 1);
}

// A tangent frame from screen-space derivatives (Schüler, "Normal Mapping without Precomputed Tangents").
fn mapped_normal(relative_position: vec3f, uv: vec2f, is_front: bool) -> vec3f {
    let normal = surface.mesh_normal;
    let across_x = cross(dpdy(relative_position), normal);
    let across_y = cross(normal, dpdx(relative_position));
    // The sign makes up for which way the target's y runs, and turns the frame over with a back face.
    let handedness = sign(dot(dpdx(relative_position), across_x)) * select(-1.0, 1.0, is_front);
    let tangent = across_x * dpdx(uv.x) + across_y * dpdy(uv.x);
    // glTF's v runs down the image, and its normal maps' y up.
    let bitangent = -(across_x * dpdx(uv.y) + across_y * dpdy(uv.y));
    let scale = handedness * material.normal_scale * inverseSqrt(max(max(dot(tangent, tangent), dot(bitangent, bitangent)), 1e-36));
    let mapped = textureSample(normal_texture, normal_sampler, uv).xyz * 2.0 - 1.0;
    return normalize((tangent * mapped.x + bitangent * mapped.y) * scale + normal * max(mapped.z, 1e-3));
}

@fragment
fn textured_fragment(vertex: TexturedVertex, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    start_surface(vertex.relative_position.xyz / vertex.relative_position.w, vertex.world_normal, vertex.instance, is_front);
    surface.base_color *= vertex.color;
    if BASE_COLOR_UV >= 0 {
        surface.base_color *= textureSample(base_color_texture, base_color_sampler, pick(vertex.uvs, BASE_COLOR_UV));
    }
    if METALLIC_ROUGHNESS_UV >= 0 {
        let texel = textureSample(metallic_roughness_texture, metallic_roughness_sampler, pick(vertex.uvs, METALLIC_ROUGHNESS_UV));
        surface.roughness *= texel.g;
        surface.metallic *= texel.b;
    }
    if NORMAL_UV >= 0 {
        surface.shading_normal = mapped_normal(vertex.relative_position.xyz, pick(vertex.uvs, NORMAL_UV), is_front);
    }
    if OCCLUSION_UV >= 0 {
        let texel = textureSample(occlusion_texture, occlusion_sampler, pick(vertex.uvs, OCCLUSION_UV));
        surface.occlusion = mix(1.0, texel.r, material.occlusion_strength);
    }
    if EMISSIVE_UV >= 0 {
        surface.emissive *= textureSample(emissive_texture, emissive_sampler, pick(vertex.uvs, EMISSIVE_UV)).rgb;
    }
    return finish_surface();
}
