// From a world position to a light's visibility. Nothing here takes derivatives, so any stage may call it, from
// any control flow. Depth is reversed: 1 is nearest the light.
//
// Loops test at their end: llvmpipe runs a loop's whole body each time that it tests.

// Set it to false in a pipeline, and the whole lookup is compiled out.
override INPASS_SHADOWS: bool = true;
// Set it to false in a pipeline whose lights all use the bilinear filter, and the others are compiled out.
override INPASS_SOFT_FILTERS: bool = true;
// Set either to false in a pipeline that has no such light, and its code is compiled out.
override INPASS_SUNS: bool = true;
override INPASS_LAMPS: bool = true;
// Set it to true, with soft filters off, and `inpass_visibility_of` saves fetches. The light lists must have the view's
// camera, and each lamp's shadow must be its own: with the same place, range and faces, and not lost to the budget.
override INPASS_OWN_SHADOWS: bool = false;

const INPASS_DIRECTIONAL = 1;
const INPASS_CUBE = 3;
// A smoothed normal may turn this far from the light while its triangle is still lit, so only past it can the
// slice be left unread.
const INPASS_AWAY_COSINE = 0.3;

// `LightRecord` and `SliceRecord`, whose documentation tells what each field is.
struct InpassLightRecord {
    kind: i32,
    taps_across: f32,
    origin: vec3f,
    range_squared: f32,
    forward: vec3f,
    cascade_ends: vec4f,
}

struct InpassSliceRecord {
    x_row: vec4f,
    y_row: vec4f,
    z_row: vec4f,
    rect: vec4f,
    layer: i32,
    is_perspective: bool,
    has_depth_shells: bool,
    depth_step: f32,
    inverse_blend_length: f32,
    depth_per_texel: f32,
    near: f32,
    penumbra_per_depth: f32,
}

// A light, as seen from a point.
struct InpassShadow {
    row: i32,
    // False if the light has no shadow, or the point is out of its range.
    applies: bool,
    is_directional: bool,
    // 0 stands for contact hardening.
    taps_across: f32,
    // The point, relative to the lamp or, for a directional light, to the eye.
    relative_position: vec3f,
    // The cascade or cube face that the point is in.
    slice: i32,
    // How far along the view its cascade goes on.
    depth_left: f32,
}

// A point, as seen in a slice.
struct InpassPoint {
    // False if nothing in the slice can shadow it.
    is_inside: bool,
    texel: vec2f,
    depth: f32,
    layer: i32,
    rect: vec4f,
    is_perspective: bool,
    has_depth_shells: bool,
    depth_step: f32,
    inverse_blend_length: f32,
    // The depth of a step towards the light that is as long as a texel is wide.
    depth_per_texel: f32,
    penumbra_per_depth: f32,
    // How the texel and the depth change for each unit of world space.
    x_gradient: vec3f,
    y_gradient: vec3f,
    depth_gradient: vec3f,
    // The distance along a perspective slice's axis, or else 1.
    w: f32,
}

fn inpass_sun_shadow(row: i32, world_position: vec3f) -> InpassShadow {
    return inpass_sun_shadow_from(row, inpass_light_record(row), world_position);
}

fn inpass_sun_shadow_from(row: i32, light: InpassLightRecord, world_position: vec3f) -> InpassShadow {
    let relative = world_position - light.origin;
    let view_depth = dot(relative, light.forward);
    let ends = light.cascade_ends;
    let passed = step(ends.xyz, vec3f(view_depth));
    let end = select(select(select(ends.w, ends.z, view_depth < ends.z), ends.y, view_depth < ends.y), ends.x, view_depth < ends.x);
    let applies = INPASS_SHADOWS && light.kind == INPASS_DIRECTIONAL && view_depth < ends.w;
    return InpassShadow(row, applies, true, light.taps_across, relative, i32(passed.x + passed.y + passed.z), end - view_depth);
}

fn inpass_lamp_shadow(row: i32, world_position: vec3f) -> InpassShadow {
    return inpass_lamp_shadow_from(row, inpass_light_record(row), world_position);
}

fn inpass_lamp_shadow_from(row: i32, light: InpassLightRecord, world_position: vec3f) -> InpassShadow {
    let relative = world_position - light.origin;
    let size = abs(relative);
    let is_x = size.x > max(size.y, size.z);
    let is_y = size.y >= size.z;
    let along_axis = select(select(relative.z, relative.y, is_y), relative.x, is_x);
    let face = select(select(4, 2, is_y), 0, is_x) + select(0, 1, along_axis <= 0.0);
    let applies = INPASS_SHADOWS && dot(relative, relative) < light.range_squared;
    return InpassShadow(row, applies, false, light.taps_across, relative, select(0, face, light.kind == INPASS_CUBE), 1e30);
}

// For a light of any kind. `light` need not be in the table.
fn inpass_shadow(light: u32, world_position: vec3f) -> InpassShadow {
    let row = select(0, i32(light), light < u32(inpass_record_count()));
    let record = inpass_light_record(row);
    if !INPASS_LAMPS || (INPASS_SUNS && record.kind == INPASS_DIRECTIONAL) {
        return inpass_sun_shadow_from(row, record, world_position);
    }
    return inpass_lamp_shadow_from(row, record, world_position);
}

fn inpass_point(shadow: InpassShadow, slice: i32) -> InpassPoint {
    let record = inpass_slice_record(shadow.row, slice);
    var point: InpassPoint;
    point.rect = record.rect;
    point.layer = record.layer;
    point.is_perspective = record.is_perspective;
    point.has_depth_shells = record.has_depth_shells;
    point.depth_step = record.depth_step;
    point.inverse_blend_length = record.inverse_blend_length;
    point.penumbra_per_depth = record.penumbra_per_depth;

    let position = vec4f(shadow.relative_position, 1.0);
    let z = dot(record.z_row, position);
    let w = select(1.0, z, point.is_perspective);
    let inverse_w = 1.0 / w;
    point.w = w * record.near;
    point.texel = vec2f(dot(record.x_row, position), dot(record.y_row, position)) * inverse_w;
    point.depth = select(z, inverse_w, point.is_perspective);
    point.depth_per_texel = record.depth_per_texel * inverse_w;
    let margins = min(point.texel - point.rect.xy, point.rect.zw - point.texel);
    point.is_inside = min(min(margins.x, margins.y), w) > 0.0;

    let w_gradient = select(vec3f(0.0), record.z_row.xyz, point.is_perspective);
    point.x_gradient = (record.x_row.xyz - point.texel.x * w_gradient) * inverse_w;
    point.y_gradient = (record.y_row.xyz - point.texel.y * w_gradient) * inverse_w;
    point.depth_gradient = record.z_row.xyz * select(1.0, -point.depth * inverse_w, point.is_perspective);
    return point;
}

// The way to the light in world space, not of unit length.
fn inpass_to_light(shadow: InpassShadow, point: InpassPoint) -> vec3f {
    return select(-shadow.relative_position, point.depth_gradient, shadow.is_directional);
}

// From a depth of a slice's projection to what the array stores. See `src/fit/depth_shells.rs`.
fn inpass_encode_depth(depth: f32, has_depth_shells: bool) -> f32 {
    let inner = min(depth * INPASS_SHELL_SCALE_1 + INPASS_SHELL_OFFSET_1, depth * INPASS_SHELL_SCALE_2 + INPASS_SHELL_OFFSET_2);
    return select(depth, min(depth * INPASS_SHELL_SCALE_0 + INPASS_SHELL_OFFSET_0, inner), has_depth_shells);
}

fn inpass_decode_depth(stored: f32, has_depth_shells: bool) -> f32 {
    let inner = max((stored - INPASS_SHELL_OFFSET_1) / INPASS_SHELL_SCALE_1, (stored - INPASS_SHELL_OFFSET_2) / INPASS_SHELL_SCALE_2);
    return select(stored, max((stored - INPASS_SHELL_OFFSET_0) / INPASS_SHELL_SCALE_0, inner), has_depth_shells);
}

// Keeps a tap from reading the slice next door.
fn inpass_clamp_to_slice(point: InpassPoint, texel: vec2f) -> vec2f {
    return clamp(texel, point.rect.xy + 0.5, point.rect.zw - 0.5);
}

// One bilinear comparison, `offset` texels from the point and `extra_depth` nearer the light.
fn inpass_tap(point: InpassPoint, offset: vec2f, extra_depth: f32) -> f32 {
    let texel = inpass_clamp_to_slice(point, point.texel + offset);
    return inpass_compare(texel, point.layer, saturate(inpass_encode_depth(point.depth + extra_depth, point.has_depth_shells) + point.depth_step));
}

fn inpass_faces_away(shadow: InpassShadow, point: InpassPoint, world_normal: vec3f) -> bool {
    let to_light = inpass_to_light(shadow, point);
    let facing = dot(world_normal, to_light);
    return facing * abs(facing) < -INPASS_AWAY_COSINE * INPASS_AWAY_COSINE * dot(to_light, to_light);
}

// Far from the origin, rounding alone can put a point under its own surface.
fn inpass_lifted(shadow: InpassShadow, world_position: vec3f, world_normal: vec3f) -> InpassShadow {
    let magnitude = abs(world_position);
    var lifted = shadow;
    lifted.relative_position += world_normal * (3e-7 * max(magnitude.x, max(magnitude.y, magnitude.z)));
    return lifted;
}

// `inpass_visibility` for a shadow that is known to be a lamp's, or to have no cascade after this one.
fn inpass_slice_visibility(shadow: InpassShadow, world_normal: vec3f) -> f32 {
    var visibility = 1.0;
    if shadow.applies {
        let point = inpass_point(shadow, shadow.slice);
        if inpass_faces_away(shadow, point, world_normal) {
            visibility = 0.0;
        } else if point.is_inside {
            visibility = inpass_filter(point, shadow.taps_across, inpass_to_light(shadow, point), world_normal);
        }
    }
    return visibility;
}

// The same for any shadow. Near a cascade's end the rest of the weight goes to the next, which is empty after the last.
fn inpass_blended_visibility(shadow: InpassShadow, world_normal: vec3f) -> f32 {
    var darkness = 0.0;
    if shadow.applies {
        var weight = 1.0;
        var slice = shadow.slice;
        loop {
            let point = inpass_point(shadow, slice);
            let faces_away = inpass_faces_away(shadow, point, world_normal);
            let is_whole = faces_away || slice > shadow.slice || !shadow.is_directional;
            let share = weight * select(saturate(shadow.depth_left * point.inverse_blend_length), 1.0, is_whole);
            var visibility = select(1.0, 0.0, faces_away);
            if point.is_inside && !faces_away {
                visibility = inpass_filter(point, shadow.taps_across, inpass_to_light(shadow, point), world_normal);
            }
            darkness += share * (1.0 - visibility);
            weight -= share;
            slice += 1;
            if weight <= 0.0 || is_whole {
                break;
            }
        }
    }
    return 1.0 - darkness;
}

// How much of a light reaches a surface: 0 in shadow or facing well away, 1 if lit or out of the light's range.
// `light` is `LightId::index`, or 0 for none. `world_normal` is the surface's unit normal before any normal map.
// Pass zero for something that has no facing, such as smoke.
fn inpass_visibility(light: u32, world_position: vec3f, world_normal: vec3f) -> f32 {
    let shadow = inpass_lifted(inpass_shadow(light, world_position), world_position, world_normal);
    if INPASS_SUNS {
        return inpass_blended_visibility(shadow, world_normal);
    }
    return inpass_slice_visibility(shadow, world_normal);
}

// A colour for each cascade or cube face, to multiply into a debug picture. White where there is no shadow.
fn inpass_cascade_tint(light: u32, world_position: vec3f) -> vec3f {
    let shadow = inpass_shadow(light, world_position);
    let hue = f32(shadow.slice) * 0.3 + vec3f(0.0, 2.0 / 3.0, 1.0 / 3.0);
    let tint = 0.3 + 0.7 * saturate(abs(fract(hue) * 6.0 - 3.0) - 1.0);
    return select(vec3f(1.0), tint, shadow.applies);
}
