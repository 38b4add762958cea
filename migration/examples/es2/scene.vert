uniform mat4 clip_from_world;
uniform mat4 world_from_model;
uniform mat4 world_from_model_normal;
attribute vec3 model_position;
attribute vec3 model_normal;
varying vec3 world_position;
varying vec3 world_normal;

void main() {
    world_position = (world_from_model * vec4(model_position, 1.0)).xyz;
    world_normal = normalize((world_from_model_normal * vec4(model_normal, 0.0)).xyz);
    // The camera is in the same terms as the plan, with reversed depth.
    vec4 clip = clip_from_world * vec4(world_position, 1.0);
    gl_Position = vec4(clip.x, -clip.y, 2.0 * clip.z - clip.w, clip.w);
}
