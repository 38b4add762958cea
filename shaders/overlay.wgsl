// The array's layers, side by side in a square grid. Follows fullscreen.wgsl and the lookup.

@group(1) @binding(0) var<uniform> layer_count: vec4f;

// The colour of the slice that holds a texel, brighter on its border; black if none does.
fn slice_color(texel: vec2f, layer: f32, border: vec2f) -> vec3f {
    for (var row = 1; row < inpass_record_count(); row++) {
        for (var slice = 0; slice < 6; slice++) {
            let record = inpass_slice_record(row, slice);
            let rect = record.rect;
            if all(texel >= rect.xy) && all(texel < rect.zw) && f32(record.layer) == layer {
                let hue = 0.6 + 0.4 * cos(f32(row) * 2.399963 + vec3f(0.0, 2.1, 4.2));
                let depth = inpass_stored_depth(texel, i32(layer));
                let is_border = any(texel < rect.xy + border) || any(texel >= rect.zw - border);
                return select(mix(0.08 * hue, vec3f(1.0), select(0.0, 0.1 + 0.9 * depth, depth > 0.0)), hue, is_border);
            }
        }
    }
    return vec3f(0.0);
}

@fragment
fn overlay(vertex: FullscreenVertex) -> @location(0) vec4f {
    let columns = ceil(sqrt(layer_count.x) - 1e-3);
    let grid = vec2f(columns, ceil(layer_count.x / columns - 1e-3));
    // Layers stay square, whatever the viewport's shape.
    let uv_per_pixel = fwidth(vertex.uv);
    let cells_per_pixel = max(grid.x * uv_per_pixel.x, grid.y * uv_per_pixel.y);
    let place = vertex.uv / uv_per_pixel * cells_per_pixel;
    let layer = floor(place.y) * columns + floor(place.x);
    if place.x >= columns || layer >= layer_count.x {
        discard;
    }
    let size = inpass_layer_size();
    return vec4f(slice_color(fract(place) * size, layer, vec2f(cells_per_pixel * size)), 1.0);
}
