// Stands after the author's vertex shader. One of its functions is the entry point.

// Takes OpenGL's clip space to world space, less `inpass_origin`, which is near the camera.
uniform mat4 inpass_offset_from_clip;

varying vec3 inpass_offset;

// Under perspective, reversed clip-space z is x * w + y. Otherwise this is zero.
uniform vec2 inpass_depth_from_w;
// 1 puts every vertex on the far plane.
uniform float inpass_is_sky;

// From OpenGL's depth, which runs from -w to w, to the reversed depth of `inpass`, which runs from w to 0.
// The subtraction loses most digits, so w decides unless the author's code has moved z.
void inpass_convert_depth() {
    float from_z = 0.5 * (gl_Position.w - gl_Position.z);
    float from_w = inpass_depth_from_w.x * gl_Position.w + inpass_depth_from_w.y;
    gl_Position.z = (abs(from_z - from_w) < 1e-6 * gl_Position.w ? from_w : from_z) * (1.0 - inpass_is_sky);
}

void inpass_project() {
    material_main();
    inpass_convert_depth();
}

// Few shaders pass on a world position, but all of them say where the vertex ends up.
void inpass_project_and_locate() {
    material_main();
    inpass_offset = (inpass_offset_from_clip * gl_Position).xyz;
    inpass_convert_depth();
}
