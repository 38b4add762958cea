// What every caster program is given for each instance, from vertex buffer 0.
struct InpassCaster {
    @location(12) column_0: vec4f,
    @location(13) column_1: vec4f,
    @location(14) column_2: vec4f,
    @location(15) column_3: vec4f,
}

// From a position in the mesh's space to the slice's clip space.
fn inpass_caster_position(caster: InpassCaster, model_position: vec3f) -> vec4f {
    return caster.column_0 * model_position.x + caster.column_1 * model_position.y
        + caster.column_2 * model_position.z + caster.column_3;
}
