// Stands after the author's fragment shader. One of its functions is the entry point.

// Runs the author's `main`, and returns its first colour output.
vec4 inpass_material_color();

// Placeholders for the WGSL that is linked in after translation.
vec4 inpass_darken(vec4 material_color, vec4 frag_coord, vec3 world_position, vec3 world_normal, float flags) {
    return material_color;
}

float inpass_light_visibility(uint light, vec4 frag_coord, vec3 world_position, vec3 world_normal, float flags) {
    return 1.0;
}

// The fragment is at `inpass_origin + inpass_offset` in the world.
uniform vec3 inpass_origin;
varying vec3 inpass_offset;

// Passed on to the lookup.
uniform float inpass_flags;

// Points and lines have no face, and get a zero normal.
vec3 inpass_face_normal() {
    vec3 across_face = cross(dFdx(inpass_offset), dFdy(inpass_offset));
    float squared_length = dot(across_face, across_face);
    return squared_length > 0.0 ? across_face * inversesqrt(squared_length) : vec3(0.0);
}

// Found before the author's code runs, because derivatives are undefined after a `discard`.
vec3 inpass_world_normal = inpass_face_normal();

// A negative index stands for a light with no shadow.
float inpass_visibility_of(int light_index) {
    if (light_index < 0) {
        return 1.0;
    }
    return inpass_light_visibility(
        uint(light_index), gl_FragCoord, inpass_origin + inpass_offset, inpass_world_normal, inpass_flags);
}

vec4 inpass_darkened(vec4 material_color) {
    return inpass_darken(material_color, gl_FragCoord, inpass_origin + inpass_offset, inpass_world_normal, inpass_flags);
}

// ShadowMethod::Darken.
vec4 inpass_darkened_color() {
    return inpass_darkened(inpass_material_color());
}

// For each entry of `g_LightData` that is a light's colour, x is that light's index. Elsewhere it is negative.
// A draw with one light has it in entry 0.
uniform ivec4 inpass_light_indices[LIGHT_DATA_LENGTH];

// ShadowMethod::ScaleLights, for a batch of lights and for one.
vec4 inpass_color_under_scaled_lights() {
    for (int entry = 0; entry < LIGHT_DATA_LENGTH && entry < g_LightData.length(); entry += LIGHT_STRIDE) {
        g_LightData[entry].rgb *= inpass_visibility_of(inpass_light_indices[entry].x);
    }
    return inpass_darkened_color();
}

vec4 inpass_color_under_scaled_light() {
    g_LightColor.rgb *= inpass_visibility_of(inpass_light_indices[0].x);
    return inpass_darkened_color();
}

// ShadowMethod::ScaleDraw.
vec4 inpass_scaled_color() {
    vec4 material_color = inpass_material_color();
    material_color.rgb *= inpass_visibility_of(inpass_light_indices[0].x);
    return inpass_darkened(material_color);
}

void inpass_write_depth() {
    gl_FragDepth = 1.0 - inpass_FragDepth;
}
