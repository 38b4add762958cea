//! Fills a translated shader's uniform block.

use std::sync::Arc;

use bytemuck::cast_slice;
use rustc_hash::FxHashMap;

use super::eye::WorldParameter;
use crate::{Numeric, ParamValue, Scalar, TechniqueDef, TranslatedShader, Uniform};

/// A translated shader, with its uniforms sorted by where their values come from.
pub(super) struct Layout {
    pub translated: Arc<TranslatedShader>,
    index_of_name: FxHashMap<String, usize>,
    /// As in jME3, one that the technique doesn't list stays zero.
    world_parameters: Vec<(WorldParameter, usize)>,
}

impl Layout {
    pub fn new(translated: Arc<TranslatedShader>, technique: &TechniqueDef) -> Self {
        let index_of_name: FxHashMap<_, _> =
            translated.uniforms.iter().map(|uniform| uniform.name.clone()).zip(0..).collect();
        let find = |name: &String| Some((name.parse().ok()?, *index_of_name.get(&format!("g_{name}"))?));
        Self {
            world_parameters: technique.world_parameters.iter().filter_map(find).collect(),
            index_of_name,
            translated,
        }
    }

    pub fn changes_with_time(&self) -> bool {
        self.world_parameters.iter().any(|(parameter, _)| parameter.changes_with_time())
    }
}

/// The bytes of one draw's uniforms. What isn't set is zero.
#[derive(Clone)]
pub(super) struct Block {
    pub layout: Arc<Layout>,
    pub bytes: Vec<u8>,
}

impl Block {
    pub fn new(layout: Arc<Layout>) -> Self {
        Self { bytes: vec![0; layout.translated.uniform_bytes], layout }
    }

    /// Does nothing, and doesn't call `value`, if the shader has no such uniform.
    pub fn set<V: Into<ParamValue>>(&mut self, name: &str, value: impl FnOnce() -> V) {
        if let Some(&index) = self.layout.index_of_name.get(name) {
            write_value(&mut self.bytes, &self.layout.translated.uniforms[index], &value().into());
        }
    }

    /// Sets the x of each element of an `ivec4` array.
    pub fn set_indices(&mut self, name: &str, indices: &[i32]) {
        if let Some(&index) = self.layout.index_of_name.get(name) {
            write_columns(
                &mut self.bytes,
                &self.layout.translated.uniforms[index],
                cast_slice::<_, u8>(indices).chunks(4),
            );
        }
    }

    pub fn set_world_parameters(&mut self, value: impl Fn(WorldParameter) -> ParamValue) {
        for &(parameter, index) in &self.layout.world_parameters {
            write_value(&mut self.bytes, &self.layout.translated.uniforms[index], &value(parameter));
        }
    }

    /// Sets each `m_` uniform. Returns those that stay zero, as they do in OpenGL, because their value has another type.
    pub fn set_parameters<'a>(&mut self, value: impl Fn(&str) -> Option<&'a ParamValue>) -> Vec<&Uniform> {
        let mut mismatched = Vec::new();
        for uniform in &self.layout.translated.uniforms {
            let name = uniform.source_block.as_ref().map_or(&uniform.name, |(block, _)| block);
            if name
                .strip_prefix("m_")
                .and_then(&value)
                .is_some_and(|value| !write_value(&mut self.bytes, uniform, value))
            {
                mismatched.push(uniform);
            }
        }
        mismatched
    }
}

/// Returns whether the value suits the uniform.
fn write_value(bytes: &mut [u8], uniform: &Uniform, value: &ParamValue) -> bool {
    use ParamValue::*;

    let float = |rows, columns| Numeric { scalar: Scalar::Float, rows, columns };
    let (integer, truth) = (Numeric::vector(Scalar::Int, 1), i32::from(*value == Boolean(true)));
    let (given, packed): (_, &[u8]) = match value {
        Boolean(_) => (integer, bytemuck::bytes_of(&truth)),
        Int(own) => (integer, bytemuck::bytes_of(own)),
        Float(own) => (float(1, 1), bytemuck::bytes_of(own)),
        Vector2(own) => (float(2, 1), bytemuck::bytes_of(own)),
        Vector3(own) => (float(3, 1), bytemuck::bytes_of(own)),
        Vector4(own) => (float(4, 1), bytemuck::bytes_of(own)),
        Matrix3(own) => (float(3, 3), bytemuck::bytes_of(own)),
        Matrix4(own) => (float(4, 4), bytemuck::bytes_of(own)),
        IntArray(own) => (integer, cast_slice(own)),
        FloatArray(own) => (float(1, 1), cast_slice(own)),
        Vector2Array(own) => (float(2, 1), cast_slice(own)),
        Vector3Array(own) => (float(3, 1), cast_slice(own)),
        Vector4Array(own) => (float(4, 1), cast_slice(own)),
        Matrix3Array(own) => (float(3, 3), cast_slice(own)),
        Matrix4Array(own) => (float(4, 4), cast_slice(own)),
        Texture(_) => return false,
        UniformBufferObject(std140) => {
            let Some((_, offset)) = uniform.source_block else { return false };
            let columns = std140.get(offset..).unwrap_or(&[]).chunks(16);
            write_columns(
                bytes,
                uniform,
                columns.map(|column| &column[..column.len().min(4 * uniform.numeric.rows)]),
            );
            return true;
        }
    };
    // Any number sets a bool, and is zero only if all its bits are.
    let scalar = match uniform.numeric.scalar {
        Scalar::Bool => given.scalar,
        Scalar::Uint => Scalar::Int,
        own => own,
    };
    let is_suitable = given == Numeric { scalar, ..uniform.numeric };
    if is_suitable {
        write_columns(bytes, uniform, packed.chunks(4 * given.rows));
    }
    is_suitable
}

/// Elements past the end of the uniform are dropped.
fn write_columns<'a>(bytes: &mut [u8], uniform: &Uniform, columns: impl Iterator<Item = &'a [u8]>) {
    let count = uniform.array_length.unwrap_or(1) * uniform.numeric.columns;
    for (start, column) in (uniform.offset..).step_by(16).zip(columns).take(count) {
        bytes[start..start + column.len()].copy_from_slice(column);
    }
    if let Some(start) = uniform.is_set_offset {
        bytes[start..start + 4].copy_from_slice(&1i32.to_ne_bytes());
    }
}
