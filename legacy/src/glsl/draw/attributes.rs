//! A mesh's attributes under the names that shaders give them.

use std::collections::BTreeSet;

use inpass::forward::{Attribute, GpuMesh};

/// jME3's name for each attribute of a mesh.
const ATTRIBUTES: [(&str, Attribute); 26] = [
    ("inPosition", Attribute::Position),
    ("inNormal", Attribute::Normal),
    ("inTangent", Attribute::Tangent),
    ("inColor", Attribute::Color),
    ("inTexCoord", Attribute::Uv(0)),
    ("inTexCoord2", Attribute::Uv(1)),
    ("inTexCoord3", Attribute::Uv(2)),
    ("inTexCoord4", Attribute::Uv(3)),
    ("inTexCoord5", Attribute::Uv(4)),
    ("inTexCoord6", Attribute::Uv(5)),
    ("inTexCoord7", Attribute::Uv(6)),
    ("inTexCoord8", Attribute::Uv(7)),
    ("inHWBoneIndex", Attribute::Joints),
    ("inHWBoneWeight", Attribute::Weights),
    ("inBoneIndex", Attribute::Joints),
    ("inBoneWeight", Attribute::Weights),
    ("inBinormal", Attribute::Custom(0)),
    ("inSize", Attribute::Custom(1)),
    ("inMorphTarget0", Attribute::Custom(2)),
    ("inMorphTarget1", Attribute::Custom(3)),
    ("inMorphTarget2", Attribute::Custom(4)),
    ("inMorphTarget3", Attribute::Custom(5)),
    ("inMorphTarget4", Attribute::Custom(6)),
    ("inMorphTarget5", Attribute::Custom(7)),
    ("inMorphTarget6", Attribute::Custom(8)),
    ("inMorphTarget7", Attribute::Custom(9)),
];

pub(super) fn attributes_of(mesh: &GpuMesh) -> impl Iterator<Item = (&'static str, Attribute)> {
    ATTRIBUTES.into_iter().filter(|&(_, attribute)| mesh.has(attribute))
}

/// A bit for each of jME3's attributes that the mesh has.
pub(super) fn get_attribute_mask(mesh: &GpuMesh) -> u32 {
    ATTRIBUTES.iter().fold(0, |mask, &(_, attribute)| mask << 1 | u32::from(mesh.has(attribute)))
}

pub(super) fn attribute_names(mesh: &GpuMesh) -> BTreeSet<&'static str> {
    attributes_of(mesh).map(|(name, _)| name).collect()
}

pub(crate) fn attribute_named(name: &str) -> Option<Attribute> {
    ATTRIBUTES.into_iter().find(|&(own, _)| own == name).map(|(_, attribute)| attribute)
}
