// Both textures must be NEAREST and CLAMP_TO_EDGE.
// An RGBA float texture with a row of `LightRecord::float_texels` for each light, and its size in texels.
uniform highp sampler2D inpass_records;
uniform vec2 inpass_records_size;
// The depth texture that holds all slices, and the texels along its side.
uniform highp sampler2D inpass_atlas;
uniform float inpass_atlas_size;

int inpass_record_count() {
    return int(inpass_records_size.y);
}

vec4 inpass_record(int row, int column) {
    return texture2D(inpass_records, (vec2(column, row) + 0.5) / inpass_records_size);
}

InpassLightRecord inpass_light_record(int row) {
    vec4 origin = inpass_record(row, 0);
    vec4 forward = inpass_record(row, 1);
    float taps_across = floor(forward.w / 4.0);
    int kind = int(forward.w - 4.0 * taps_across);
    return InpassLightRecord(kind, taps_across, origin.xyz, origin.w, forward.xyz, inpass_record(row, 2));
}

InpassSliceRecord inpass_slice_record(int row, int slice) {
    int column = 3 + 6 * slice;
    vec4 first = inpass_record(row, column + 4);
    vec4 second = inpass_record(row, column + 5);
    return InpassSliceRecord(
        inpass_record(row, column),
        inpass_record(row, column + 1),
        inpass_record(row, column + 2),
        inpass_record(row, column + 3),
        0, first.x > 0.0, false, first.y, first.z, second.y, first.w, second.x);
}

float inpass_stored_depth(vec2 texel, int layer) {
    return texture2D(inpass_atlas, (floor(texel) + 0.5) / inpass_atlas_size).x;
}

// What a comparison sampler would give: the bilinear share of four texels that are no nearer the light than `depth`.
float inpass_compare(vec2 texel, int layer, float depth) {
    vec2 first = floor(texel - 0.5);
    vec2 share = texel - 0.5 - first;
    vec4 stored = vec4(
        inpass_stored_depth(first, layer),
        inpass_stored_depth(first + vec2(1.0, 0.0), layer),
        inpass_stored_depth(first + vec2(0.0, 1.0), layer),
        inpass_stored_depth(first + vec2(1.0, 1.0), layer));
    vec4 lit = step(stored, vec4(depth));
    vec2 row = mix(lit.xy, lit.zw, share.y);
    return mix(row.x, row.y, share.x);
}
