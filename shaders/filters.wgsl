// The kernels. Each reads only its own slice's rectangle.
//
// Bias has three parts. Casters are drawn pushed back by their own slope, which keeps creases and smoothed
// surfaces clean. A receiver is pulled forward by its slope, which keeps it clear of the face round a convex edge.
// And a tap further out follows the receiver's plane where that rises towards the light, and ignores what lies
// outside a cone above the point.

// The texels over which a receiver's slope is taken.
const INPASS_RECEIVER_SLOPE = 1.25;
// The cone's rise for each unit that a tap lies to the side.
const INPASS_CONE_SLOPE = 2.0;
// A plane steeper than this is seen edge-on, and its normal is no guide.
const INPASS_MAX_PLANE_SLOPE = 100.0;
const INPASS_DISC_TAPS = 32.0;

// What a surface's own depth can gain for each texel of offset.
struct InpassSlope {
    plane: vec2f,
    cone: vec2f,
}

fn inpass_slope(point: InpassPoint, world_normal: vec3f) -> InpassSlope {
    let texels_per_unit = vec2f(length(point.x_gradient), length(point.y_gradient));
    let ray = cross(point.y_gradient, point.x_gradient);
    let depth_per_texel = abs(dot(point.depth_gradient, normalize(ray))) / texels_per_unit;
    // The steps along the plane that change only x, and only y (Isidoro, "Shadow Mapping", GDC 2006).
    let steps = vec2f(
        dot(point.depth_gradient, cross(world_normal, point.y_gradient)),
        dot(point.depth_gradient, cross(point.x_gradient, world_normal)),
    );
    let facing = dot(world_normal, ray);
    let plane = steps / select(facing, 1.0, facing == 0.0);
    let limit = INPASS_MAX_PLANE_SLOPE * depth_per_texel;
    return InpassSlope(clamp(plane, -limit, limit), INPASS_CONE_SLOPE * depth_per_texel);
}

fn inpass_slope_depth(slope: InpassSlope, offset: vec2f) -> f32 {
    return max(1.25 * dot(slope.plane, offset), length(slope.cone * offset));
}

// One tap of a tent over 2n × 2n texels in n × n taps, as its offset and weight. It lands between two texels so as
// to weigh them as the tent does (after Castaño, "Shadow Mapping Summary").
fn inpass_tent_tap(point: InpassPoint, taps_across: f32, index: f32) -> vec3f {
    let row = floor((index + 0.5) / taps_across);
    let first_texel = floor(point.texel - 0.5) + 1.5 - taps_across - point.texel;
    let to_texel = first_texel + 2.0 * vec2f(index - row * taps_across, row);
    let second_weight = taps_across - abs(to_texel + 1.0);
    let weight = taps_across - abs(to_texel) + second_weight;
    return vec3f(to_texel + second_weight / weight, weight.x * weight.y);
}

// Turns a unit vector by the golden angle. Taps along the turns fill a disc evenly (Vogel's spiral). The disc is
// never rotated, so a still scene has no noise.
fn inpass_next_turn(direction: vec2f) -> vec2f {
    return -0.73736888 * direction + 0.67549029 * vec2f(-direction.y, direction.x);
}

// The radius of the penumbra that a blocker `gap` nearer the light throws: in world units, or as a tangent under
// perspective. Reversed depth makes it proportional to the gap under both.
fn inpass_penumbra_radius(point: InpassPoint, gap: f32) -> f32 {
    return min(point.penumbra_per_depth * gap, select(1e30, INPASS_MAX_PENUMBRA_TANGENT, point.is_perspective));
}

fn inpass_search_radius(point: InpassPoint) -> f32 {
    return inpass_penumbra_radius(point, max(1.0 - point.depth, 0.0));
}

fn inpass_texels_per_radius(point: InpassPoint) -> vec2f {
    let axis = normalize(point.depth_gradient);
    return point.w * vec2f(length(cross(point.x_gradient, axis)), length(cross(point.y_gradient, axis)));
}

// The radius in texels of the penumbra at a point, or 0 if nothing blocks the light (Fernando, "Percentage-Closer
// Soft Shadows").
fn inpass_find_penumbra(point: InpassPoint, slope: InpassSlope) -> vec2f {
    let texels_per_radius = inpass_texels_per_radius(point);
    let step_length = inpass_search_radius(point) / INPASS_DISC_TAPS;
    var gap_sum = 0.0;
    var blockers = 0.0;
    var direction = vec2f(1.0, 0.0);
    var index = 0.0;
    loop {
        // Even steps outwards are denser towards the middle, where the blockers of narrow penumbras are.
        let radius = index * step_length;
        let offset = direction * radius * texels_per_radius;
        let stored = inpass_stored_depth(inpass_clamp_to_slice(point, point.texel + offset), point.layer);
        let gap = inpass_decode_depth(stored - point.depth_step, point.has_depth_shells) - point.depth;
        // A blocker counts only if it hides some of the light from here.
        let hides_light = gap * point.penumbra_per_depth >= 0.5 * radius;
        let is_blocker = f32(stored > 0.0 && hides_light && gap > inpass_slope_depth(slope, offset));
        gap_sum += gap * is_blocker;
        blockers += is_blocker;
        direction = inpass_next_turn(direction);
        index += 1.0;
        if index >= INPASS_DISC_TAPS {
            break;
        }
    }
    return inpass_penumbra_radius(point, gap_sum / max(blockers, 1.0)) * texels_per_radius;
}

fn inpass_tent_filter(point: InpassPoint, taps_across: f32, world_normal: vec3f) -> f32 {
    let slope = inpass_slope(point, world_normal);
    var sum = vec2f(0.0);
    var index = 0.0;
    loop {
        let tap = inpass_tent_tap(point, taps_across, index);
        sum += tap.z * vec2f(inpass_tap(point, tap.xy, inpass_slope_depth(slope, tap.xy)), 1.0);
        index += 1.0;
        if index >= taps_across * taps_across {
            break;
        }
    }
    return sum.x / sum.y;
}

fn inpass_contact_hardening_filter(point: InpassPoint, world_normal: vec3f) -> f32 {
    let slope = inpass_slope(point, world_normal);
    let radius = inpass_find_penumbra(point, slope);
    let tap_count = select(1.0, INPASS_DISC_TAPS, radius.x > 0.0);
    var sum = 0.0;
    var direction = vec2f(1.0, 0.0);
    var index = 0.0;
    loop {
        let offset = direction * radius * sqrt((index + 0.5) / INPASS_DISC_TAPS);
        sum += inpass_tap(point, offset, inpass_slope_depth(slope, offset));
        direction = inpass_next_turn(direction);
        index += 1.0;
        if index >= tap_count {
            break;
        }
    }
    return sum / tap_count;
}

fn inpass_receiver_bias(point: InpassPoint, to_light: vec3f, world_normal: vec3f) -> f32 {
    let facing = dot(world_normal, to_light);
    let tangent_2 = dot(world_normal, world_normal) * dot(to_light, to_light) / max(facing * facing, 1e-30) - 1.0;
    return INPASS_RECEIVER_SLOPE * point.depth_per_texel * sqrt(clamp(tangent_2, 0.0, INPASS_MAX_PLANE_SLOPE * INPASS_MAX_PLANE_SLOPE));
}

fn inpass_filter(unbiased: InpassPoint, taps_across: f32, to_light: vec3f, world_normal: vec3f) -> f32 {
    var point = unbiased;
    point.depth += inpass_receiver_bias(point, to_light, world_normal);
    if !INPASS_SOFT_FILTERS || taps_across == 1.0 {
        return inpass_tap(point, vec2f(0.0), 0.0);
    }
    if taps_across == 0.0 {
        return inpass_contact_hardening_filter(point, world_normal);
    }
    return inpass_tent_filter(point, taps_across, world_normal);
}
