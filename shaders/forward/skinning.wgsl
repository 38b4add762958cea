// Morphs and skins one mesh into the pooled vertex buffers, as `Skin::compute_vertices` does.

struct RestVertex {
    position: vec3f,
    normal: vec3f,
    joints: vec4u,
    weights: vec4f,
}

struct MorphDelta {
    position: vec3f,
    normal: vec3f,
}

struct Pose {
    base_vertex: u32,
    joint_count: u32,
    morph_count: u32,
    // The four columns of each joint matrix, and then the index and weight of each morph target that has a weight.
    values: array<vec4f>,
}

@group(0) @binding(0) var<storage> rest_vertices: array<RestVertex>;
// By target, and then by vertex.
@group(0) @binding(1) var<storage> morph_deltas: array<MorphDelta>;
@group(0) @binding(2) var<storage> pose: Pose;
@group(0) @binding(3) var<storage, read_write> positions: array<f32>;
@group(0) @binding(4) var<storage, read_write> normals: array<f32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn deform_vertices(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) workgroup_count: vec3u) {
    let index = get_invocation_index(id, workgroup_count);
    let vertex_count = arrayLength(&rest_vertices);
    if index >= vertex_count {
        return;
    }
    var vertex = rest_vertices[index];
    for (var morph = 0u; morph < pose.morph_count; morph++) {
        let index_and_weight = pose.values[4u * pose.joint_count + morph];
        let delta = morph_deltas[u32(index_and_weight.x) * vertex_count + index];
        vertex.position += delta.position * index_and_weight.y;
        vertex.normal += delta.normal * index_and_weight.y;
    }
    if pose.joint_count > 0u && any(vertex.weights > vec4f(0.0)) {
        var matrix = mat4x3f();
        for (var influence = 0u; influence < 4u; influence++) {
            let first = 4u * vertex.joints[influence];
            if vertex.weights[influence] > 0.0 {
                let joint = mat4x3f(pose.values[first].xyz, pose.values[first + 1u].xyz, pose.values[first + 2u].xyz, pose.values[first + 3u].xyz);
                matrix += joint * vertex.weights[influence];
            }
        }
        let normal = mat3x3f(cross(matrix[1], matrix[2]), cross(matrix[2], matrix[0]), cross(matrix[0], matrix[1])) * vertex.normal;
        vertex.position = matrix * vec4f(vertex.position, 1.0);
        vertex.normal = select(vertex.normal, normalize(normal), dot(normal, normal) > 0.0);
    }
    for (var axis = 0u; axis < 3u; axis++) {
        positions[3u * (pose.base_vertex + index) + axis] = vertex.position[axis];
        normals[3u * (pose.base_vertex + index) + axis] = vertex.normal[axis];
    }
}
