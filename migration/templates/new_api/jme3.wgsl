// What ported materials share: jME3's matrices, in OpenGL's clip space.

struct Jme3Camera {
    view: mat4x4f,
    projection: mat4x4f,
    inverse_view: mat4x4f,
    inverse_projection: mat4x4f,
    resolution: vec2f,
    // wgpu's clip z is this mix of OpenGL's z and w.
    depth_mix: vec2f,
    near_far: vec2f,
    time: f32,
    tpf: f32,
}

struct Jme3Object {
    world: mat4x4f,
    world_view: mat4x4f,
    world_view_projection: mat4x4f,
}

// A light as jME3 lays it out: its colour and type, and its direction and -1 or its position and 1 / radius.
struct Jme3Light {
    color: vec4f,
    place: vec4f,
}

const JME3_NO_LIGHT = Jme3Light(vec4f(0.0), vec4f(0.0, -1.0, 0.0, -1.0));

fn jme3_upper_left(m: mat4x4f) -> mat3x3f {
    return mat3x3f(m[0].xyz, m[1].xyz, m[2].xyz);
}

fn jme3_inverse_transpose(m: mat4x4f) -> mat3x3f {
    let cofactors = mat3x3f(cross(m[1].xyz, m[2].xyz), cross(m[2].xyz, m[0].xyz), cross(m[0].xyz, m[1].xyz));
    return cofactors * (1.0 / dot(m[0].xyz, cofactors[0]));
}

// For a matrix that does not project.
fn jme3_inverse(m: mat4x4f) -> mat4x4f {
    let turn = transpose(jme3_inverse_transpose(m));
    return mat4x4f(vec4f(turn[0], 0.0), vec4f(turn[1], 0.0), vec4f(turn[2], 0.0), vec4f(-(turn * m[3].xyz), 1.0));
}

// From the rows of an instance's transform, which has the eye taken from its translation.
fn jme3_object(camera: Jme3Camera, rows: mat3x4f) -> Jme3Object {
    let relative = transpose(mat4x4f(rows[0], rows[1], rows[2], vec4f(0.0, 0.0, 0.0, 1.0)));
    let world = mat4x4f(relative[0], relative[1], relative[2], relative[3] + vec4f(camera.inverse_view[3].xyz, 0.0));
    let world_view = mat4x4f(camera.view[0], camera.view[1], camera.view[2], vec4f(0.0, 0.0, 0.0, 1.0)) * relative;
    return Jme3Object(world, world_view, camera.projection * world_view);
}

// From the matrix that takes a caster to a slice. There, view space is world space.
fn jme3_caster_object(camera: Jme3Camera, clip_from_model: mat4x4f) -> Jme3Object {
    let rows = transpose(clip_from_model);
    let gl_z = (rows[2] - rows[3] * camera.depth_mix.y) / camera.depth_mix.x;
    let world_view_projection = transpose(mat4x4f(rows[0], rows[1], gl_z, rows[3]));
    let world = camera.inverse_projection * world_view_projection;
    return Jme3Object(world, world, world_view_projection);
}

fn jme3_clip_position(camera: Jme3Camera, gl_position: vec4f) -> vec4f {
    return vec4f(gl_position.xy, dot(gl_position.zw, camera.depth_mix), gl_position.w);
}

// Where a vertex ended up in world space, less the eye. Few shaders say, but all of them set gl_Position.
fn jme3_relative_position(camera: Jme3Camera, gl_position: vec4f) -> vec3f {
    return jme3_upper_left(camera.inverse_view) * (camera.inverse_projection * gl_position).xyz;
}

fn jme3_frag_coord(camera: Jme3Camera, position: vec4f) -> vec4f {
    let depth = 0.5 + 0.5 * (position.z - camera.depth_mix.y) / camera.depth_mix.x;
    return vec4f(position.x, camera.resolution.y - position.y, depth, position.w);
}

fn jme3_in_view_space(camera: Jme3Camera, light: Jme3Light) -> vec4f {
    return vec4f((camera.view * vec4f(light.place.xyz, light.color.w)).xyz, light.place.w);
}
