// Expands 4-byte instances into the matrices that depth draws read, and culls them against receiver masks.
// Follows receiver_mask.wgsl and declarations of `SLOT_BITS` and `MAX_ERROR`. The Rust types of the same names tell
// what each field is.

struct Caster {
    rows: mat3x4f,
    signed_scale: f32,
    mesh_index: u32,
    layers: u32,
}

struct GpuBatch {
    center: vec3f,
    first_instance: u32,
    half_extent: vec3f,
    draw_index: u32,
}

struct GpuDraw {
    clip_from_relative: mat4x4f,
    origin: vec3f,
    mask_index: u32,
    lod_bias: vec2f,
}

struct DrawArguments {
    index_count: u32,
    instance_count: atomic<u32>,
    first_index: u32,
    base_vertex: i32,
    first_instance: u32,
}

struct Instances {
    count: u32,
    batch_count: u32,
    items: array<u32>,
}

@group(0) @binding(0) var<storage> static_casters: array<Caster>;
@group(0) @binding(1) var<storage> dynamic_casters: array<Caster>;
@group(0) @binding(2) var<storage> instances: Instances;
@group(0) @binding(3) var<storage> batches: array<GpuBatch>;
@group(0) @binding(4) var<storage> draws: array<GpuDraw>;
@group(0) @binding(5) var<storage> masks: array<u32>;
@group(0) @binding(6) var<storage, read_write> arguments: array<DrawArguments>;
@group(0) @binding(7) var<storage, read_write> matrices: array<mat4x4f>;

fn find_batch(instance_index: u32) -> u32 {
    var first = 0u;
    var count = instances.batch_count;
    while count > 1u {
        let half = count / 2u;
        first += select(0u, half, batches[first + half].first_instance <= instance_index);
        count -= half;
    }
    return first;
}

fn can_shadow_receiver(batch: GpuBatch, clip_from_model: mat4x4f, mask_index: u32, is_perspective: bool) -> bool {
    let size = batch.half_extent;
    let half_axes = mat3x4f(clip_from_model[0] * size.x, clip_from_model[1] * size.y, clip_from_model[2] * size.z);
    let footprint = project_box(clip_from_model * vec4f(batch.center, 1.0), half_axes, vec2f(0.0), is_perspective);
    // The factor covers the rounding of both distances.
    let min_distance = bitcast<u32>(footprint.distances.x * 0.999);
    for (var y = footprint.first_cell.y; y <= footprint.last_cell.y; y++) {
        for (var x = footprint.first_cell.x; x <= footprint.last_cell.x; x++) {
            if masks[get_cell_index(mask_index, x, y)] >= min_distance {
                return footprint.is_visible;
            }
        }
    }
    return false;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn expand_instances(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) workgroup_count: vec3u) {
    var index = get_invocation_index(id, workgroup_count);
    if index >= instances.count {
        return;
    }
    let instance = instances.items[index];
    let slot = instance % (1u << SLOT_BITS);
    var rows: mat3x4f;
    if ((instance >> SLOT_BITS) & 1u) == 0u {
        rows = static_casters[slot].rows;
    } else {
        rows = dynamic_casters[slot].rows;
    }
    let batch_index = find_batch(index);
    let batch = batches[batch_index];
    let draw = draws[batch.draw_index];

    let columns = transpose(rows);
    let relative_from_model = mat4x4f(vec4f(columns[0], 0.0), vec4f(columns[1], 0.0), vec4f(columns[2], 0.0), vec4f(columns[3] - draw.origin, 1.0));
    var clip_from_model = draw.clip_from_relative * relative_from_model;

    // A negative extent marks a batch that is not culled.
    if batch.half_extent.x >= 0.0 {
        let is_perspective = any(transpose(draw.clip_from_relative)[3].xyz != vec3f(0.0));
        if masks[0] != 0u && !can_shadow_receiver(batch, clip_from_model, draw.mask_index, is_perspective) {
            return;
        }
        index = batch.first_instance + atomicAdd(&arguments[batch_index].instance_count, 1u);
    }
    let bias = draw.lod_bias * (f32(instance >> (SLOT_BITS + 1u)) / MAX_ERROR);
    let scale = vec4f(1.0, 1.0, 1.0 - bias.x, 1.0);
    matrices[index] = mat4x4f(
        clip_from_model[0] * scale,
        clip_from_model[1] * scale,
        clip_from_model[2] * scale,
        clip_from_model[3] * scale - vec4f(0.0, 0.0, bias.y, 0.0),
    );
}
