// The resources behind the lookup. Everything else reads them through the functions here.
//
// There is no uniform block, because lavapipe 22.3 corrupts its memory when a branch depends on a stage's fourth
// or a later one, and the application may have three of its own.

@group(INPASS_GROUP) @binding(INPASS_FIRST_BINDING) var inpass_records: texture_2d<f32>;
@group(INPASS_GROUP) @binding(INPASS_FIRST_BINDING + 1) var inpass_array: texture_depth_2d_array;
@group(INPASS_GROUP) @binding(INPASS_FIRST_BINDING + 2) var inpass_sampler: sampler_comparison;
// The same array again, because GL cannot load from a texture that is bound for comparison.
@group(INPASS_GROUP) @binding(INPASS_FIRST_BINDING + 3) var inpass_raw_array: texture_2d_array<f32>;
// For the tables, and for the raw array: with no sampler, GLES and WebGL2 read 0 from a depth texture.
@group(INPASS_GROUP) @binding(INPASS_FIRST_BINDING + 4) var inpass_nearest: sampler;

// The table has a row for each light, which `src/gpu/packing.rs` packs. What a caller leaves unused isn't fetched.
const INPASS_HEADER_COLUMNS = 2;
const INPASS_SLICE_COLUMNS = 5;

fn inpass_record_count() -> i32 {
    return i32(textureDimensions(inpass_records).y);
}

// On a GPU this costs what `textureLoad` does, and on llvmpipe half.
fn inpass_table_texel(table: texture_2d<f32>, column: i32, row: i32) -> vec4f {
    let texel_size = 1.0 / vec2f(vec2i(textureDimensions(table)));
    return textureSampleLevel(table, inpass_nearest, (vec2f(vec2i(column, row)) + 0.5) * texel_size, 0.0);
}

fn inpass_record_floats(row: i32, column: i32) -> vec4f {
    return inpass_table_texel(inpass_records, column, row);
}

fn inpass_record_bits(row: i32, column: i32) -> vec4i {
    return bitcast<vec4i>(inpass_record_floats(row, column));
}

fn inpass_light_record(row: i32) -> InpassLightRecord {
    let bits = inpass_record_bits(row, 0);
    let floats = bitcast<vec4f>(bits);
    let forward = inpass_record_floats(0, 1).xyz;
    return InpassLightRecord(bits.w & 3, f32((bits.w >> 2u) & 7), floats.xyz, floats.w, forward, inpass_record_floats(row, 1));
}

fn inpass_slice_record(row: i32, slice: i32) -> InpassSliceRecord {
    let column = INPASS_HEADER_COLUMNS + INPASS_SLICE_COLUMNS * slice;
    let allocation = inpass_record_bits(row, column + 3);
    let for_soft_filters = inpass_record_floats(row, column + 4);
    return InpassSliceRecord(
        inpass_record_floats(row, column),
        inpass_record_floats(row, column + 1),
        inpass_record_floats(row, column + 2),
        vec4f(vec4i(allocation.xy, allocation.xy >> vec2u(15u)) & vec4i(0x7fff)),
        allocation.z & 0x3fff,
        (allocation.z & 0x8000) != 0,
        (allocation.z & 0x4000) != 0,
        bitcast<f32>(allocation.z),
        bitcast<f32>(allocation.w),
        bitcast<f32>(allocation.w << 16u),
        for_soft_filters.x,
        for_soft_filters.y,
    );
}

fn inpass_layer_size() -> f32 {
    return f32(textureDimensions(inpass_array).x);
}

// The bilinear share of four texels that are no nearer the light than `depth`.
fn inpass_compare(texel: vec2f, layer: i32, depth: f32) -> f32 {
    return textureSampleCompareLevel(inpass_array, inpass_sampler, texel / inpass_layer_size(), layer, depth);
}

fn inpass_stored_depth(texel: vec2f, layer: i32) -> f32 {
    return textureSampleLevel(inpass_raw_array, inpass_nearest, (floor(texel) + 0.5) / inpass_layer_size(), layer, 0.0).x;
}
