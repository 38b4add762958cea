uniform mat4 clip_from_model;
attribute vec3 model_position;

void main() {
    // A plan is in WebGPU's terms: depth runs from 0 to 1, and a texture's first row is its top.
    vec4 clip = clip_from_model * vec4(model_position, 1.0);
    gl_Position = vec4(clip.x, -clip.y, 2.0 * clip.z - clip.w, clip.w);
}
