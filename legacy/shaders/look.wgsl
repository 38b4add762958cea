// How the host's shadows reach a material. Follows kernels.wgsl, and uses the core's light lists.
//
// The material defines `fn legacy_shade(light: InpassLight) -> vec3f`, the light's unshadowed contribution.

// Whether any of the old classes is applied in-pass, and whether any light is one of the new API's.
override LEGACY_OLD_SHADOWS: bool = true;
override LEGACY_NEW_SHADOWS: bool = true;
// Whether any light is directional, any is a lamp, and any belongs to only a part of the scene.
override LEGACY_WALKS_SUNS: bool = true;
override LEGACY_WALKS_LAMPS: bool = true;
override LEGACY_SCOPES: bool = true;
// Whether the target is a fixed-point one.
override LEGACY_CLAMPS: bool = true;
override LEGACY_SHOWS_FACTOR: bool = false;
// A filter found its surfaces in the depth buffer.
override LEGACY_WRITES_DEPTH: bool = true;

// A surface's flags. The number of its light scope follows them.
const LEGACY_RECEIVES = 1u;
const LEGACY_IS_FILTERED = 2u;
const LEGACY_SCOPE_COUNT = 4096u;

var<private> legacy_surface: LegacySurface;
// The product of the shadows that darken the whole colour.
var<private> legacy_darkening: f32;
// What the walk over the lights is for. Both are constant at each call, so the unused half folds away.
var<private> legacy_wants_light: bool;
var<private> legacy_wants_shadows: bool;

fn legacy_shadow_of(row: i32, shadow_index: u32) -> LegacyShadow {
    return legacy_shadow(shadow_index, inpass_light_extra(row, 0), inpass_light_extra(row, 1));
}

// A light of the new API has no parameters.
fn legacy_is_new(shadow: LegacyShadow) -> bool {
    return LEGACY_NEW_SHADOWS && shadow.bits == 0u;
}

// Leaves out the code for whatever types the light is known not to have.
fn legacy_sight_of(shadow: LegacyShadow, light: InpassLight, world_position: vec3f) -> LegacySight {
    if light.known_type == INPASS_DIRECTIONAL_TYPE || !(LEGACY_SPOTS || LEGACY_POINTS) {
        return legacy_sight(shadow, inpass_sun_shadow(i32(shadow.light), world_position));
    }
    if light.known_type == INPASS_ANY_TYPE && LEGACY_SUNS {
        return legacy_sight(shadow, inpass_shadow(shadow.light, world_position));
    }
    var seen = inpass_lamp_shadow(i32(shadow.light), world_position);
    if light.known_type == INPASS_SPOT_TYPE {
        seen.slice = 0;
        return LegacySight(seen, true, false);
    }
    if light.known_type == INPASS_POINT_TYPE {
        return LegacySight(seen, false, true);
    }
    return legacy_sight(shadow, seen);
}

fn legacy_factor_on(shadow: LegacyShadow, light: InpassLight, surface: LegacySurface) -> f32 {
    let needs = select(LEGACY_RECEIVES, select(0u, LEGACY_IS_FILTERED, LEGACY_WRITES_DEPTH), legacy_has(shadow, LEGACY_IS_FILTER));
    let has_old_class = array(LEGACY_OLD_SHADOWS, LEGACY_SUNS, LEGACY_SPOTS, LEGACY_POINTS, LEGACY_SPOTS || LEGACY_POINTS)[light.known_type];
    var factor = 1.0;
    if ((u32(surface.flags) & needs) != 0u) & (shadow.light != 0u) {
        if legacy_is_new(shadow) {
            factor = inpass_visibility_of(light, surface.position, surface.normal);
        } else if has_old_class {
            factor = legacy_factor_of(shadow, legacy_darkness_in(shadow, legacy_sight_of(shadow, light, surface.position), surface));
        }
    }
    return factor;
}

// jME3 lights only what lies below the node that holds the light. Those nodes are numbered depth first.
fn legacy_is_in_scope(row: i32, surface: LegacySurface) -> bool {
    let scopes = u32(inpass_light_extra(row, 1).w);
    let own = u32(surface.flags) >> 2u;
    return !LEGACY_SCOPES || (own >= scopes / LEGACY_SCOPE_COUNT && own <= scopes % LEGACY_SCOPE_COUNT);
}

fn inpass_shade(light: InpassLight) -> vec3f {
    var share = 1.0;
    if legacy_wants_shadows && (LEGACY_OLD_SHADOWS || LEGACY_NEW_SHADOWS) {
        var shadow = legacy_shadow_of(light.row, light.shadow_index);
        // A surface that takes no light has none for a shadow to remove, so it is darkened in either look.
        if !legacy_wants_light && !legacy_is_new(shadow) {
            shadow.bits |= LEGACY_DARKENS_ALL;
        }
        let factor = legacy_factor_on(shadow, light, legacy_surface);
        let darkens_all = legacy_has(shadow, LEGACY_DARKENS_ALL);
        legacy_darkening *= select(1.0, factor, darkens_all);
        share = select(factor, 1.0, darkens_all);
    }
    if !legacy_wants_light || !legacy_is_in_scope(light.row, legacy_surface) {
        return vec3f(0.0);
    }
    return legacy_shade(light) * share;
}

// Sums `legacy_shade` over the lights that reach a visible surface, and leaves their shadows in `legacy_darkening`.
fn legacy_walk_lights(surface: LegacySurface, wants_light: bool) -> vec3f {
    legacy_surface = surface;
    legacy_darkening = 1.0;
    legacy_wants_light = wants_light;
    legacy_wants_shadows = true;
    var sum = vec3f(0.0);
    if LEGACY_WALKS_SUNS && INPASS_SUNS {
        sum += inpass_suns(surface.position);
    }
    if LEGACY_WALKS_LAMPS && INPASS_LAMPS {
        sum += inpass_lamps(surface.position);
    }
    return sum;
}

// The same sum without shadows, for a vertex, which may lie outside every cluster.
fn legacy_vertex_lights(surface: LegacySurface, light_count: u32) -> vec3f {
    legacy_surface = surface;
    legacy_wants_light = true;
    legacy_wants_shadows = false;
    return inpass_light_run(0u, light_count, INPASS_ANY_TYPE, surface.position);
}

// What the old classes' shadows multiply a finished colour by.
fn legacy_look_factor(surface: LegacySurface) -> f32 {
    if !LEGACY_OLD_SHADOWS {
        return 1.0;
    }
    legacy_walk_lights(surface, false);
    return legacy_darkening;
}

// jME3 darkened what was already in the target, so a colour is clamped first where the target would clamp it.
fn legacy_darken(color: vec4f, factor: f32) -> vec4f {
    if LEGACY_SHOWS_FACTOR {
        return vec4f(vec3f(factor), 1.0);
    }
    return vec4f(select(color.rgb, min(color.rgb, vec3f(1.0)), LEGACY_CLAMPS) * factor, color.a);
}

// How much of the light in `row` its shadow lets through. It is 1 for a shadow that darkens the whole colour.
fn legacy_light_visibility(row: u32, surface: LegacySurface) -> f32 {
    let light = inpass_light(i32(row), INPASS_ANY_TYPE, surface.position);
    let shadow = legacy_shadow_of(light.row, light.shadow_index);
    return select(legacy_factor_on(shadow, light, surface), 1.0, legacy_has(shadow, LEGACY_DARKENS_ALL));
}
