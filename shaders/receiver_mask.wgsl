// A receiver mask tells which parts of a slice visible pixels sample (Bittner et al., "Shadow Caster Culling for
// Efficient Shadow Mapping"). Each cell has the bits of the maximum distance from the light of a receiver in it, or 0.
//
// The masks' buffer starts with one word that is 1 once they are filled. Follows a declaration of `MASK_SIZE`.

// The cells of a mask that a box covers, and its range of distances from the light.
struct Footprint {
    is_visible: bool,
    first_cell: vec2u,
    last_cell: vec2u,
    distances: vec2f,
}

fn get_cell_index(mask_index: u32, x: u32, y: u32) -> u32 {
    return 1u + (mask_index * MASK_SIZE + y) * MASK_SIZE + x;
}

// `center` and `half_axes` are in a slice's clip space. `margin` expands the box in normalized device coordinates.
fn project_box(center: vec4f, half_axes: mat3x4f, margin: vec2f, is_perspective: bool) -> Footprint {
    var min_position = vec2f(1e30);
    var max_position = vec2f(-1e30);
    var max_plane_distances = vec4f(-1e30);
    for (var index = 0u; index < 8u; index++) {
        let signs = vec3f((vec3u(index) >> vec3u(0u, 1u, 2u)) & vec3u(1u)) * 2.0 - 1.0;
        let corner = center + half_axes * signs;
        let limit = corner.w * (1.0 + margin);
        max_plane_distances = max(max_plane_distances, vec4f(limit + corner.xy, limit - corner.xy));
        let position = corner.xy / max(corner.w, 1e-20);
        min_position = min(min_position, position);
        max_position = max(max_position, position);
    }
    let radius = abs(half_axes[0]) + abs(half_axes[1]) + abs(half_axes[2]);
    let crosses_light = center.w <= radius.w;
    let bounds = select(vec4f(min_position - margin, max_position + margin), vec4f(-1.0, -1.0, 1.0, 1.0), crosses_light);
    let cells = vec4u(clamp((bounds * 0.5 + 0.5) * f32(MASK_SIZE), vec4f(0.0), vec4f(f32(MASK_SIZE - 1u))));
    let distance = select(vec2f(2.0 - center.z, radius.z), vec2f(center.w, radius.w), is_perspective);
    let distances = max(distance.x + vec2f(-distance.y, distance.y), vec2f(1e-30));
    return Footprint(all(max_plane_distances >= vec4f(0.0)), cells.xy, cells.zw, distances);
}
