// What a viewport links into a translated shader. Follows the core's library and light lists, and look.wgsl.

// 0 leaves the colour alone, 1 darkens it, and 2 outputs the factor for the blender to multiply by.
override LEGACY_DARKENING_STEP: i32 = 0;
// Whether the author's code reads the lights' colours. If not, every shadow darkens it, in either look.
override LEGACY_TAKES_LIGHT: bool = true;
// Whether the material's own PostShadow technique stands in for the renderers' darkening.
override LEGACY_HAS_POST_SHADOW: bool = false;

// The author's code does the lighting.
fn legacy_shade(light: InpassLight) -> vec3f {
    return vec3f(0.0);
}

fn inpass_darken(color: vec4f, frag_coord: vec4f, world_position: vec3f, world_normal: vec3f, flags: f32) -> vec4f {
    if LEGACY_DARKENING_STEP == 0 {
        return color;
    }
    let own_flags = select(flags, f32(u32(flags) & ~LEGACY_RECEIVES), LEGACY_HAS_POST_SHADOW);
    legacy_walk_lights(LegacySurface(frag_coord, world_position, world_normal, own_flags), LEGACY_TAKES_LIGHT);
    return legacy_darken(select(color, vec4f(1.0), LEGACY_DARKENING_STEP == 2), legacy_darkening);
}

fn inpass_light_visibility(light: u32, frag_coord: vec4f, world_position: vec3f, world_normal: vec3f, flags: f32) -> f32 {
    return legacy_light_visibility(light, LegacySurface(frag_coord, world_position, world_normal, flags));
}
