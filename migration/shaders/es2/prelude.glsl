// The inpass shadow lookup in GLSL ES 1.00, written by `inpass glsl`. Put it before a fragment shader, and call
//
//     float inpass_visibility(int light, vec3 world_position, vec3 world_normal)
//     vec3 inpass_cascade_tint(int light, vec3 world_position)
//
// It needs OES_depth_texture, OES_texture_float and highp. Set the uniforms that are declared below.
// If every light has the bilinear filter, `#define INPASS_SOFT_FILTERS false` first to compile the others out.

precision highp float;
precision highp int;

// Not `mix`, which loses the smaller value when the other is very large.
vec2 inpass_select(vec2 no, vec2 yes, bvec2 which) {
    return vec2(which.x ? yes.x : no.x, which.y ? yes.y : no.y);
}

vec3 inpass_select(vec3 no, vec3 yes, bvec3 which) {
    return vec3(inpass_select(no.xy, yes.xy, which.xy), which.z ? yes.z : no.z);
}

vec4 inpass_select(vec4 no, vec4 yes, bvec4 which) {
    return vec4(inpass_select(no.xy, yes.xy, which.xy), inpass_select(no.zw, yes.zw, which.zw));
}
