// Fills receiver masks from a depth prepass. Each invocation bounds one tile of pixels, or takes one of the boxes of
// other receivers. Positions are relative to the eye.
//
// Follows receiver_mask.wgsl and declarations of `TILE_SIZE`, `DepthTexture` and `get_sample_count`.

struct ReceiverBox {
    center: vec3f,
    half_extent: vec3f,
}

struct PrepassView {
    relative_from_clip: mat4x4f,
    forward: vec3f,
    cleared_depth: f32,
    depth_step: f32,
    test_count: u32,
    box_count: u32,
    boxes: array<ReceiverBox>,
}

struct GpuOcclusionTest {
    clip_from_relative: mat4x4f,
    light_position: vec3f,
    light_range: f32,
    view_depths: vec2f,
    margin: vec2f,
}

@group(0) @binding(0) var<storage> view: PrepassView;
@group(0) @binding(1) var<storage> tests: array<GpuOcclusionTest>;
@group(0) @binding(2) var<storage, read_write> masks: array<atomic<u32>>;
@group(0) @binding(3) var depth_prepass: DepthTexture;

// The minimum and maximum depth in a tile. The minimum is greater if nothing was drawn.
fn get_depth_range(first_pixel: vec2u) -> vec2f {
    let last_pixel = textureDimensions(depth_prepass) - 1u;
    var range = vec2f(1.0, 0.0);
    for (var sample = 0u; sample < get_sample_count(); sample++) {
        for (var index = 0u; index < TILE_SIZE * TILE_SIZE; index++) {
            let pixel = min(first_pixel + vec2u(index % TILE_SIZE, index / TILE_SIZE), last_pixel);
            let depth = textureLoad(depth_prepass, pixel, sample);
            range = select(vec2f(min(range.x, depth), max(range.y, depth)), range, depth == view.cleared_depth);
        }
    }
    return range;
}

fn unproject(position: vec2f, depth: f32) -> vec3f {
    let point = view.relative_from_clip * vec4f(position, depth, 1.0);
    return point.xyz / max(point.w, 1e-12);
}

fn mark_box(center: vec3f, half_axes: mat3x3f) {
    let half_extent = abs(half_axes[0]) + abs(half_axes[1]) + abs(half_axes[2]);
    let view_depth = dot(view.forward, center);
    let view_depth_radius = dot(abs(view.forward * half_axes), vec3f(1.0)) + 1e-4 * abs(view_depth);
    for (var mask_index = 0u; mask_index < view.test_count; mask_index++) {
        let light_distance = length(max(abs(tests[mask_index].light_position - center) - half_extent, vec3f(0.0)));
        let view_depths = tests[mask_index].view_depths;
        if light_distance > tests[mask_index].light_range || view_depth + view_depth_radius < view_depths.x
            || view_depth - view_depth_radius > view_depths.y {
            continue;
        }
        let matrix = tests[mask_index].clip_from_relative;
        let linear = mat3x4f(matrix[0], matrix[1], matrix[2]);
        let is_perspective = any(transpose(linear)[3] != vec3f(0.0));
        let footprint = project_box(matrix * vec4f(center, 1.0), linear * half_axes, tests[mask_index].margin, is_perspective);
        if !footprint.is_visible {
            continue;
        }
        for (var y = footprint.first_cell.y; y <= footprint.last_cell.y; y++) {
            for (var x = footprint.first_cell.x; x <= footprint.last_cell.x; x++) {
                atomicMax(&masks[get_cell_index(mask_index, x, y)], bitcast<u32>(footprint.distances.y));
            }
        }
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn mark_receivers(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) workgroup_count: vec3u) {
    let index = get_invocation_index(id, workgroup_count);
    let size = textureDimensions(depth_prepass);
    let tile_counts = (size + TILE_SIZE - 1u) / TILE_SIZE;
    let tile_count = tile_counts.x * tile_counts.y;
    if index == 0u {
        atomicStore(&masks[0], 1u);
    }
    var center: vec3f;
    var half_axes: mat3x3f;
    if index < tile_count {
        let first_pixel = vec2u(index % tile_counts.x, index / tile_counts.x) * TILE_SIZE;
        let range = get_depth_range(first_pixel);
        if range.x > range.y {
            return;
        }
        // The range is expanded by the rounding of the depth buffer.
        let depths = range * vec2f(1.0 - 5e-7, 1.0 + 5e-7) + vec2f(-view.depth_step, view.depth_step);
        let near_and_far = select(depths, depths.yx, view.cleared_depth == 0.0);
        let pixel_size = vec2f(2.0, -2.0) / vec2f(size);
        let position = vec2f(-1.0, 1.0) + (vec2f(first_pixel) + 0.5 * f32(TILE_SIZE)) * pixel_size;
        // A multisampled pixel may be shaded outside its samples.
        let half_size = (0.5 * f32(TILE_SIZE) + 1.0) * pixel_size;
        let near = unproject(position, near_and_far.x);
        let far = unproject(position, near_and_far.y);
        center = 0.5 * (near + far);
        half_axes = mat3x3f(
            unproject(position + vec2f(half_size.x, 0.0), near_and_far.y) - far,
            unproject(position + vec2f(0.0, half_size.y), near_and_far.y) - far,
            0.5 * (far - near),
        );
    } else if index - tile_count < view.box_count {
        let receiver = view.boxes[index - tile_count];
        let half_extent = receiver.half_extent;
        center = receiver.center;
        half_axes = mat3x3f(half_extent.x, 0.0, 0.0, 0.0, half_extent.y, 0.0, 0.0, 0.0, half_extent.z);
    } else {
        return;
    }
    mark_box(center, half_axes);
}
