// A light's visibility in red. In green and blue, how many pixels its filter reaches along the picture's x and y.

struct Vertex {
    @builtin(position) clip_position: vec4f,
    @location(0) relative_position: vec3f,
    @location(1) world_normal: vec3f,
}

@vertex
fn vertex(instance: InpassInstance, @location(0) position: vec3f, @location(1) normal: vec3f) -> Vertex {
    let relative = inpass_relative_position(instance, position);
    return Vertex(inpass_frame.clip_from_relative * vec4f(relative, 1.0), relative, inpass_world_normal(instance, normal));
}

fn reach_in_pixels(shadow: InpassShadow, slice: i32, world_from_pixel: mat2x3f) -> vec2f {
    let point = inpass_point(shadow, slice);
    let x = point.x_gradient * world_from_pixel;
    let y = point.y_gradient * world_from_pixel;
    var texels = vec2f(shadow.taps_across);
    if shadow.taps_across == 0.0 {
        texels = 1.0 + inpass_search_radius(point) * inpass_texels_per_radius(point);
    }
    let pixels = (abs(y.yx) * texels.x + abs(x.yx) * texels.y) / abs(x.x * y.y - x.y * y.x);
    return select(vec2f(0.0), pixels, point.is_inside);
}

@fragment
fn fragment(vertex: Vertex) -> @location(0) vec4f {
    let position = vertex.relative_position + inpass_frame.eye;
    let world_from_pixel = mat2x3f(dpdx(vertex.relative_position), dpdy(vertex.relative_position));
    let shadow = inpass_shadow(inpass_frame.shown_shadow, position);
    var reach = reach_in_pixels(shadow, shadow.slice, world_from_pixel);
    if shadow.depth_left * inpass_point(shadow, shadow.slice).inverse_blend_length < 1.0 {
        reach = max(reach, reach_in_pixels(shadow, shadow.slice + 1, world_from_pixel));
    }
    let visibility = inpass_visibility(inpass_frame.shown_shadow, position, normalize(vertex.world_normal));
    return vec4f(visibility, ceil(reach) / 255.0, 1.0);
}
