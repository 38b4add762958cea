// jME3's six edge filters and its steps from visibility to a darkening factor. Follows the core's lookup.

// Set these to false in a pipeline that has no such light, and their code is compiled out.
override LEGACY_BILINEAR: bool = true;
// Any of the five other filters.
override LEGACY_KERNELS: bool = true;
override LEGACY_SUNS: bool = true;
override LEGACY_SPOTS: bool = true;
override LEGACY_POINTS: bool = true;
override LEGACY_FADES: bool = true;
override LEGACY_SPARES_BACK_FACES: bool = true;

const LEGACY_MODE_BILINEAR = 1u;
const LEGACY_MODE_DITHER = 2u;
const LEGACY_MODE_POISSON = 4u;

const LEGACY_IS_FILTER = 1u << 15u;
const LEGACY_SPARES_BACK = 1u << 16u;
const LEGACY_HAS_RIM = 1u << 17u;
const LEGACY_ODD_HEIGHT = 1u << 18u;
const LEGACY_DARKENS_ALL = 1u << 19u;
const LEGACY_STRETCHES = 1u << 20u;

// jME3's cascades were a multiple of this many world units wide.
const LEGACY_CASCADE_STEP = 20.0;
// The slices keep a guard for kernels this many times as wide as their texels would make them.
const LEGACY_MAX_STRETCH = 4.0;
const LEGACY_SLOPE_BIAS = 5.0;

const LEGACY_POISSON = array(
    vec2f(-0.1711046, -0.425016), vec2f(-0.7829809, 0.2162201), vec2f(-0.2380269, -0.8835521),
    vec2f(0.4198045, 0.1687819), vec2f(-0.684418, -0.3186957), vec2f(0.6026866, -0.2587841),
    vec2f(-0.2412762, 0.3913516), vec2f(0.4720655, -0.7664126), vec2f(0.9571564, 0.2680693),
    vec2f(-0.5238616, 0.802707), vec2f(0.5653144, 0.60262), vec2f(0.0123658, 0.8627419),
);

struct LegacySurface {
    frag_coord: vec4f,
    // In world space.
    position: vec3f,
    normal: vec3f,
    // What the host knows of the geometry. The kernels ignore it.
    flags: f32,
}

// A light's index in the core, and its `ShadowParameters`.
struct LegacyShadow {
    light: u32,
    intensity: f32,
    // The filter mode in 3 bits, the thickness in 4, 16 × log2 of the map's size in 8, and then the flags.
    bits: u32,
    // Where the fade starts, along the view from the world's origin, and 1 / its length.
    fade: vec2f,
    // The view depths at which jME3's own cascades met.
    old_splits: vec3f,
}

fn legacy_shadow(light: u32, first: vec4f, second: vec4f) -> LegacyShadow {
    return LegacyShadow(light, first.x, u32(first.y), first.zw, second.xyz);
}

fn legacy_has(shadow: LegacyShadow, flag: u32) -> bool {
    return (shadow.bits & flag) != 0u;
}

// A light, as seen from a surface.
struct LegacySight {
    seen: InpassShadow,
    is_spot: bool,
    is_cube: bool,
}

fn legacy_sight(shadow: LegacyShadow, seen: InpassShadow) -> LegacySight {
    let has_rim = legacy_has(shadow, LEGACY_HAS_RIM);
    let is_spot = LEGACY_SPOTS & (has_rim | !LEGACY_POINTS) & !seen.is_directional;
    return LegacySight(seen, is_spot, LEGACY_POINTS & !is_spot & !seen.is_directional);
}

fn legacy_view_direction(seen: InpassShadow) -> vec3f {
    return inpass_light_record(seen.row).forward;
}

fn legacy_nearest_tap(point: InpassPoint, offset: vec2f, extra_depth: f32) -> f32 {
    return inpass_tap(point, floor(point.texel + offset) + 0.5 - point.texel, extra_depth);
}

// The move in world space that shifts a point on a cube's face by `offset` texels, and keeps its depth.
fn legacy_step_on_face(point: InpassPoint, offset: vec2f) -> vec3f {
    let axis = normalize(point.depth_gradient);
    let across = point.x_gradient - axis * dot(axis, point.x_gradient);
    let down = point.y_gradient - axis * dot(axis, point.y_gradient);
    return (across * offset.x + down * offset.y) / dot(across, across);
}

// One step of the old kernel on a cascade, in world units, so that the penumbra keeps its width.
fn legacy_old_step(shadow: LegacyShadow, point: InpassPoint, view_depth: f32) -> f32 {
    let texel_size = 1.0 / vec2f(length(point.x_gradient), length(point.y_gradient));
    let widths = (point.rect.zw - point.rect.xy) * texel_size;
    let old_width = LEGACY_CASCADE_STEP * ceil(max(widths.x, widths.y) / LEGACY_CASCADE_STEP);
    let halvings = f32((shadow.bits >> 7u) & 255u) / 16.0 + dot(step(shadow.old_splits, vec3f(view_depth)), vec3f(1.0));
    return min(old_width * exp2(-halvings), LEGACY_MAX_STRETCH * min(texel_size.x, texel_size.y));
}

// The texels crossed by a unit step to the right and a unit step up in jME3's cascades, which were upright.
fn legacy_old_axes(point: InpassPoint) -> mat2x2f {
    let to_light = normalize(point.depth_gradient);
    let right = normalize(select(cross(vec3f(0.0, 1.0, 0.0), to_light), vec3f(1.0, 0.0, 0.0), abs(to_light.y) > 0.999999));
    let gradients = mat2x3f(point.x_gradient, point.y_gradient);
    return mat2x2f(right * gradients, cross(to_light, right) * gradients);
}

fn legacy_kernel(shadow: LegacyShadow, sight: LegacySight, point: InpassPoint, surface: LegacySurface) -> f32 {
    let seen = sight.seen;
    let mode = shadow.bits & 7u;
    let thickness = f32((shadow.bits >> 3u) & 15u) / 10.0;
    // Offsets are OpenGL's, whose y points up both on the screen and in a map.
    let pixel = vec2u(surface.frag_coord.xy) + vec2u(0u, u32(!legacy_has(shadow, LEGACY_ODD_HEIGHT)));
    let side = array(1u, 1u, 2u, 4u, 1u, 8u)[mode];
    let count = select(side * side, 12u, mode == LEGACY_MODE_POISSON);
    let spacing = select(thickness, 2.0, mode == LEGACY_MODE_DITHER);
    let shift = select(vec2f(0.0), vec2f(-0.5, 0.5) + vec2f(pixel % 2u), mode == LEGACY_MODE_DITHER);

    var texels_from_steps = mat2x2f(1.0, 0.0, 0.0, -1.0);
    var extra_depth = 0.0;
    let is_soft_sun = LEGACY_SUNS && seen.is_directional && count > 1u;
    if is_soft_sun && legacy_has(shadow, LEGACY_STRETCHES) {
        let old_step = legacy_old_step(shadow, point, dot(seen.relative_position, legacy_view_direction(seen)));
        let stretch = old_step * vec2f(length(point.x_gradient), length(point.y_gradient));
        let rise = abs(inpass_slope(point, surface.normal).plane) * max(stretch - 1.0, vec2f(0.0));
        texels_from_steps = legacy_old_axes(point) * old_step;
        extra_depth = LEGACY_SLOPE_BIAS * max(rise.x, rise.y);
    } else if is_soft_sun {
        // A subclass's own cameras have jME3's texels, so the kernel only halves in each further map.
        texels_from_steps *= exp2(-f32(seen.slice));
    }

    var lit = 0.0;
    var index = 0u;
    loop {
        let on_grid = (vec2f(vec2u(index % side, index / side)) - 0.5 * f32(side - 1u)) * spacing + shift;
        let scattered = LEGACY_POISSON[min(index, 11u)] * 4.0 * thickness;
        let offset = texels_from_steps * select(on_grid, scattered, mode == LEGACY_MODE_POISSON);
        let texel = point.texel + offset;
        let leaves_slice = any(texel < point.rect.xy) || any(texel > point.rect.zw);
        if sight.is_cube && leaves_slice {
            let beside = inpass_lamp_shadow(seen.row, surface.position + legacy_step_on_face(point, offset));
            let next_face = inpass_point(beside, beside.slice);
            lit += select(1.0, legacy_nearest_tap(next_face, vec2f(0.0), 0.0), next_face.is_inside);
        } else {
            lit += legacy_nearest_tap(point, offset, extra_depth);
        }
        index += 1u;
        if index >= count {
            break;
        }
    }
    return lit / f32(count);
}

// How deep a surface is in a shadow, from 0 to 1, before the intensity.
fn legacy_darkness_in(shadow: LegacyShadow, sight: LegacySight, surface: LegacySurface) -> f32 {
    let seen = sight.seen;
    let point = inpass_point(seen, seen.slice);
    let is_spared = LEGACY_SPARES_BACK_FACES && legacy_has(shadow, LEGACY_SPARES_BACK)
        && dot(surface.normal, inpass_to_light(seen, point)) < 0.0;
    // A point on the edge between two faces of a cube may round to just outside its own.
    let is_inside = select(point.is_inside, point.rect.z > 0.0, sight.is_cube);

    var darkness = 1.0;
    if !LEGACY_KERNELS {
        darkness -= inpass_tap(point, vec2f(0.0), 0.0);
    } else if seen.applies && is_inside && !is_spared {
        if LEGACY_BILINEAR && (shadow.bits & 7u) == LEGACY_MODE_BILINEAR {
            darkness -= inpass_tap(point, vec2f(0.0), 0.0);
        } else {
            darkness -= legacy_kernel(shadow, sight, point, surface);
        }
    }
    let from_axis = (2.0 * point.texel - point.rect.xy - point.rect.zw) / (point.rect.zw - point.rect.xy);
    darkness *= select(1.0, saturate(10.0 - 10.0 * length(from_axis)), sight.is_spot);
    let fades_with_range = (sight.is_spot | sight.is_cube) & legacy_has(shadow, LEGACY_DARKENS_ALL);
    let share_of_range = sqrt(dot(seen.relative_position, seen.relative_position) / inpass_light_record(seen.row).range_squared);
    darkness *= select(1.0, saturate(10.0 - 10.0 * share_of_range), fades_with_range);
    if LEGACY_FADES {
        darkness *= 1.0 - saturate((dot(surface.position, legacy_view_direction(seen)) - shadow.fade.x) * shadow.fade.y);
    }
    return select(0.0, darkness, seen.applies & is_inside & !is_spared);
}

fn legacy_darkness(shadow: LegacyShadow, surface: LegacySurface) -> f32 {
    return legacy_darkness_in(shadow, legacy_sight(shadow, inpass_shadow(shadow.light, surface.position)), surface);
}

fn legacy_factor_of(shadow: LegacyShadow, darkness: f32) -> f32 {
    return max(1.0 - shadow.intensity * darkness, 0.0);
}

// What a shadow multiplies a colour by.
fn legacy_factor(shadow: LegacyShadow, surface: LegacySurface) -> f32 {
    return legacy_factor_of(shadow, legacy_darkness(shadow, surface));
}
