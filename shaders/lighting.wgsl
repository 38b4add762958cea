// How lights reach a shader. A logic's constants come first, and specialise this one source.
//
// The material defines `fn inpass_shade(light: InpassLight) -> vec3f`, and `inpass_lights` sums it over the
// lights that can reach a point.

struct InpassLightGrid {
    // From a position relative to the eye: the cluster's column and row times w, w, and the depth term.
    x_row: vec4f,
    y_row: vec4f,
    w_row: vec4f,
    depth_row: vec4f,
    eye: vec3f,
    slices_per_octave: f32,
    size: vec3f,
    forward: vec3f,
}

@group(INPASS_LIGHT_GROUP) @binding(0) var<uniform> inpass_light_grid: InpassLightGrid;
// A row for each light:
//   0    a lamp's position and 1 / range, or the way to a directional light and -1
//   1    colour; shadow index, negated for a light whose own shadow is a cube
//   2    a plane whose distance from the unit vector to the light is the cone's falloff
//   3, 4 the light's extras
@group(INPASS_LIGHT_GROUP) @binding(1) var inpass_light_table: texture_2d<f32>;
// First the rows of all lights, sorted by type, each with the count of directional ones. Then, from
// INPASS_FIRST_CLUSTER, an entry for each cluster: where its own list of rows starts, and its counts of spot and point
// lights in 12 bits each.
@group(INPASS_LIGHT_GROUP) @binding(2) var inpass_light_lists: texture_2d<f32>;

// A light, as seen from a point.
struct InpassLight {
    row: i32,
    color: vec3f,
    // For `inpass_visibility_of`. Set it to 0 for a surface that receives no shadows.
    shadow_index: u32,
    is_directional: bool,
    // A unit vector in world space.
    to_light: vec3f,
    // Both are 0 for a directional light.
    distance: f32,
    inverse_range: f32,
    // From 0 at a spot light's outer angle to 1 at its inner angle, linear in the cosine. 1 for other lights.
    cone: f32,
    // As much of its type as is compiled in.
    known_type: i32,
    // A lamp's.
    world_position: vec3f,
    has_six_faces: bool,
}

// The two vectors that the application keeps with a light.
fn inpass_light_extra(row: i32, index: i32) -> vec4f {
    return inpass_table_texel(inpass_light_table, 3 + index, row);
}

// KHR_lights_punctual's falloff with distance and angle.
fn inpass_falloff(light: InpassLight) -> f32 {
    let share = light.distance * light.inverse_range;
    let window = saturate(1.0 - share * share * share * share);
    let lamp = window * light.cone * light.cone / max(light.distance * light.distance, 1e-12);
    return select(lamp, 1.0, light.is_directional);
}

const INPASS_ANY_TYPE = 0;
const INPASS_DIRECTIONAL_TYPE = 1;
const INPASS_SPOT_TYPE = 2;
const INPASS_POINT_TYPE = 3;
const INPASS_LAMP_TYPE = 4;

// Where the type is known, the code for the other types folds away.
fn inpass_light(row: i32, known_type: i32, world_position: vec3f) -> InpassLight {
    let place = inpass_table_texel(inpass_light_table, 0, row);
    let color = inpass_table_texel(inpass_light_table, 1, row);
    var light = InpassLight(row, color.rgb, u32(i32(abs(color.w))), true, place.xyz, 0.0, 0.0, 1.0, known_type, place.xyz, color.w < 0.0);
    light.is_directional = known_type == INPASS_DIRECTIONAL_TYPE || (known_type == INPASS_ANY_TYPE && place.w < 0.0);
    if !light.is_directional {
        light.distance = distance(place.xyz, world_position);
        light.to_light = (place.xyz - world_position) / max(light.distance, 1e-20);
        light.inverse_range = place.w;
        if known_type != INPASS_POINT_TYPE {
            light.cone = saturate(dot(inpass_table_texel(inpass_light_table, 2, row), vec4f(light.to_light, 1.0)));
        }
    }
    return light;
}

// A light's record, with what the light and the grid already tell left unfetched.
fn inpass_record_of(light: InpassLight) -> InpassLightRecord {
    var record = inpass_light_record(i32(light.shadow_index));
    if INPASS_OWN_SHADOWS && !INPASS_SOFT_FILTERS {
        let is_sun = light.known_type == INPASS_DIRECTIONAL_TYPE;
        let is_in_range = (light.shadow_index != 0u) & (light.distance * light.inverse_range < 1.0);
        record.kind = select(select(0, INPASS_CUBE, light.has_six_faces), INPASS_DIRECTIONAL, is_sun);
        record.origin = select(light.world_position, inpass_light_grid.eye, is_sun);
        record.range_squared = select(0.0, 1e30, is_in_range);
        record.forward = inpass_light_grid.forward;
    }
    return record;
}

// `inpass_visibility`, with only the code that the light's type needs.
fn inpass_visibility_of(light: InpassLight, world_position: vec3f, world_normal: vec3f) -> f32 {
    let row = i32(light.shadow_index);
    if light.known_type == INPASS_ANY_TYPE {
        return inpass_visibility(light.shadow_index, world_position, world_normal);
    }
    if light.known_type == INPASS_DIRECTIONAL_TYPE {
        let shadow = inpass_sun_shadow_from(row, inpass_record_of(light), world_position);
        return inpass_blended_visibility(inpass_lifted(shadow, world_position, world_normal), world_normal);
    }
    let shadow = inpass_lamp_shadow_from(row, inpass_record_of(light), world_position);
    return inpass_slice_visibility(inpass_lifted(shadow, world_position, world_normal), world_normal);
}

fn inpass_list_entry(index: u32) -> vec2u {
    let texel = inpass_table_texel(inpass_light_lists, i32(index % INPASS_LIST_WIDTH), i32(index / INPASS_LIST_WIDTH));
    return vec2u(vec2i(texel.xy));
}

// The first entry of the point's cluster, its spot lights and its point lights.
fn inpass_cluster(world_position: vec3f) -> vec3u {
    let grid = inpass_light_grid;
    let position = vec4f(world_position - grid.eye, 1.0);
    let tile = vec2f(dot(grid.x_row, position), dot(grid.y_row, position)) / dot(grid.w_row, position);
    let slice = log2(max(dot(grid.depth_row, position), 1.0)) * grid.slices_per_octave;
    let cell = floor(clamp(vec3f(tile, slice), vec3f(0.0), grid.size - 1.0));
    let entry = inpass_list_entry(INPASS_FIRST_CLUSTER + u32(cell.x + grid.size.x * (cell.y + grid.size.y * cell.z)));
    return vec3u(entry.x, entry.y & 0xfffu, entry.y >> 12u);
}

// Sums the lights at `count` entries from `first`.
fn inpass_light_run(first: u32, count: u32, known_type: i32, world_position: vec3f) -> vec3f {
    var sum = vec3f(0.0);
    if count > 0u {
        var index = first;
        loop {
            sum += inpass_shade(inpass_light(i32(inpass_list_entry(index).x), known_type, world_position));
            index += 1u;
            if index >= first + count {
                break;
            }
        }
    }
    return sum;
}

fn inpass_suns(world_position: vec3f) -> vec3f {
    // The count isn't a uniform, because lavapipe 22.3 would then compile the shader again for every draw.
    let count = select(inpass_list_entry(0u).y, INPASS_DIRECTIONAL_COUNT, INPASS_STATIC);
    return inpass_light_run(0u, count, INPASS_DIRECTIONAL_TYPE, world_position);
}

fn inpass_lamps(world_position: vec3f) -> vec3f {
    // A few lamps are cheaper to try than to look up.
    var lamps = vec3u(INPASS_DIRECTIONAL_COUNT, INPASS_SPOT_COUNT, INPASS_POINT_COUNT);
    if !INPASS_STATIC || INPASS_SPOT_COUNT + INPASS_POINT_COUNT > 2u {
        lamps = inpass_cluster(world_position);
    }
    if !INPASS_STATIC {
        return inpass_light_run(lamps.x, lamps.y + lamps.z, INPASS_LAMP_TYPE, world_position);
    }
    var sum = vec3f(0.0);
    if INPASS_SPOT_COUNT > 0u {
        sum += inpass_light_run(lamps.x, lamps.y, INPASS_SPOT_TYPE, world_position);
    }
    if INPASS_POINT_COUNT > 0u {
        sum += inpass_light_run(lamps.x + lamps.y, lamps.z, INPASS_POINT_TYPE, world_position);
    }
    return sum;
}

fn inpass_lights(world_position: vec3f) -> vec3f {
    var sum = vec3f(0.0);
    if INPASS_LAMPS {
        sum += inpass_lamps(world_position);
    }
    if INPASS_SUNS {
        sum += inpass_suns(world_position);
    }
    return sum;
}
