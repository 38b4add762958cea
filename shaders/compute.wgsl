// The linear index of an invocation in a dispatch of `Dispatch::record`, which may have several rows of workgroups.
fn get_invocation_index(id: vec3u, workgroup_count: vec3u) -> u32 {
    return id.x + id.y * workgroup_count.x * WORKGROUP_SIZE;
}
