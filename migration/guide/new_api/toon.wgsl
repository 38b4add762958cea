struct Toon {
    tint: vec3f,
    bands: f32,
}

@group(0) @binding(1) var<uniform> material: Toon;

struct Surface {
    @builtin(position) clip_position: vec4f,
    @location(0) world_position: vec3f,
    @location(1) world_normal: vec3f,
}

var<private> surface: Surface;

@vertex
fn vertex(instance: InpassInstance, @location(0) position: vec3f, @location(1) normal: vec3f) -> Surface {
    let from_eye = inpass_relative_position(instance, position);
    let clip_position = inpass_frame.clip_from_relative * vec4f(from_eye, 1.0);
    return Surface(clip_position, inpass_frame.eye + from_eye, inpass_world_normal(instance, normal));
}

fn inpass_shade(light: InpassLight) -> vec3f {
    let normal = normalize(surface.world_normal);
    let banded = ceil(max(dot(normal, light.to_light), 0.0) * material.bands) / material.bands;
    let visibility = inpass_visibility(light.shadow_index, surface.world_position, normal);
    return light.color / 3.14159265 * inpass_falloff(light) * banded * visibility;
}

@fragment
fn fragment(interpolated: Surface) -> @location(0) vec4f {
    surface = interpolated;
    return vec4f(material.tint * (inpass_frame.ambient + inpass_lights(surface.world_position)), 1.0);
}
