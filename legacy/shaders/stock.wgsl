// Lighting.j3md and Unshaded.j3md. Uses look.wgsl and stock_textures.wgsl.

override IS_LIT: bool = true;
override IS_VERTEX_LIT: bool = false;
override HAS_SPECULAR: bool = false;
override IS_GAMMA_CORRECTED: bool = true;
override DISCARDS: bool = false;
override DESATURATES: bool = false;
override IS_SKY: bool = false;
// A material that multiplies what lies behind it would apply the shadow twice.
override IS_DARKENED: bool = true;
// 0 is none, 1 linear, 2 exponential, and 3 exponential in the square.
override FOG: i32 = 0;

struct Material {
    ambient: vec3f,
    alpha_threshold: f32,
    diffuse: vec4f,
    specular: vec3f,
    shininess: f32,
    fresnel: vec3f,
    parallax_height: f32,
    fog_color: vec3f,
    normal_type: f32,
    // The start and end of linear fog, or the density.
    fog: vec2f,
    desaturation: f32,
    light_count: f32,
}

@group(0) @binding(1) var<uniform> material: Material;

struct Surface {
    // The texture's and the vertex's colours together.
    albedo: vec3f,
    alpha: f32,
    gloss: vec3f,
    // The reflected colour, and its share of the specular term.
    reflection: vec4f,
    normal: vec3f,
    to_eye: vec3f,
}

var<private> surface: Surface;

struct PlainVertex {
    @builtin(position) @invariant clip_position: vec4f,
    @location(0) relative_position: vec3f,
    @location(1) world_normal: vec3f,
    // The geometry's ambient light, and its flags.
    @location(2) @interpolate(flat, either) tint: vec4f,
}

fn attenuation(light: InpassLight) -> f32 {
    let share = light.distance * light.inverse_range;
    if IS_GAMMA_CORRECTED {
        let cone = light.cone * light.cone;
        return saturate((1.0 - share) / (1.0 + share * light.distance)) * cone * cone;
    }
    return saturate(1.0 - share) * light.cone;
}

fn legacy_shade(light: InpassLight) -> vec3f {
    let reach = attenuation(light);
    var factors = vec2f(max(dot(surface.normal, light.to_light), 0.0) * reach, 0.0);
    if HAS_SPECULAR {
        factors.y = factors.x * pow(max(dot(surface.normal, normalize(light.to_light + surface.to_eye)), 0.0), material.shininess);
    }
    // A ramp or a reflection can be bright where the light is not, but must end where the light does.
    let is_reached = select(0.0, 1.0, reach > 0.0);
    let diffuse = material.diffuse.rgb * surface.albedo * through_ramp(factors.x, is_reached);
    if !HAS_SPECULAR && !HAS_REFLECTION {
        return light.color * diffuse;
    }
    let highlight = material.specular * through_ramp(factors.y, is_reached);
    return light.color * (diffuse + surface.gloss * mix(highlight, surface.reflection.rgb * is_reached, surface.reflection.a));
}

fn start_surface(relative_position: vec3f, normal: vec3f) {
    surface = Surface(vec3f(1.0), material.diffuse.a, vec3f(1.0), vec4f(0.0), normal, inpass_to_eye(relative_position));
}

fn facing_normal(vertex: PlainVertex, is_front: bool) -> vec3f {
    return normalize(vertex.world_normal) * select(-1.0, 1.0, is_front);
}

fn through_fog(color: vec3f, distance: f32) -> vec3f {
    let thickness = distance * material.fog.x;
    let linear = (material.fog.y - distance) / (material.fog.y - material.fog.x);
    let clear = select(exp(-thickness * select(1.0, thickness, FOG == 3)), linear, FOG == 1);
    return mix(material.fog_color, color, saturate(clear));
}

// `vertex_light` is the lights' sum, if the vertex stage took it.
fn finish_surface(vertex: PlainVertex, mesh_normal: vec3f, vertex_light: vec3f) -> vec4f {
    if DISCARDS && surface.alpha < material.alpha_threshold {
        discard;
    }
    let place = LegacySurface(vertex.clip_position, vertex.relative_position + inpass_frame.eye, mesh_normal, vertex.tint.w);
    var color = material.ambient * vertex.tint.rgb * surface.albedo + vertex_light;
    var factor: f32;
    if IS_LIT && !IS_VERTEX_LIT {
        color += legacy_walk_lights(place, true);
        factor = legacy_darkening;
    } else {
        factor = legacy_look_factor(place);
    }
    if !IS_LIT {
        color = material.diffuse.rgb * surface.albedo;
    }
    if DESATURATES {
        color = mix(color, vec3f(dot(color, vec3f(0.2126, 0.7152, 0.0722))), material.desaturation);
    }
    if FOG != 0 {
        color = through_fog(color, length(vertex.relative_position));
    }
    return legacy_darken(vec4f(color, surface.alpha), select(1.0, factor, IS_DARKENED));
}

fn place_vertex(instance: InpassInstance, position: vec3f, normal: vec3f) -> PlainVertex {
    let relative = inpass_relative_position(instance, position);
    var clip_position = inpass_frame.clip_from_relative * vec4f(relative, 1.0);
    if IS_SKY {
        clip_position.z = 0.0;
    }
    return PlainVertex(clip_position, relative, inpass_world_normal(instance, normal), instance.tint);
}

@vertex
fn plain_vertex(instance: InpassInstance, @location(0) position: vec3f, @location(1) normal: vec3f) -> PlainVertex {
    return place_vertex(instance, position, normal);
}

@fragment
fn plain_fragment(vertex: PlainVertex, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let normal = facing_normal(vertex, is_front);
    start_surface(vertex.relative_position, normal);
    return finish_surface(vertex, normal, vec3f(0.0));
}
