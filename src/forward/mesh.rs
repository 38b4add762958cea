//! Meshes as plain data.

use std::collections::BTreeMap;

use glam::{Vec3, Vec4};
use wgpu::VertexFormat;

use crate::error::{Error, require, require_triangles};
use crate::gpu::caster::VertexLayout;

/// Something that a mesh has for each vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Attribute {
    /// [`MeshData::positions`].
    Position,
    /// [`MeshData::normals`].
    Normal,
    /// A tangent, with its handedness in w.
    Tangent,
    /// A linear colour. White where a mesh has none.
    Color,
    /// A set of texture coordinates.
    Uv(u8),
    /// Four joint numbers.
    Joints,
    /// Their weights.
    Weights,
    /// Anything else.
    Custom(u8),
}

impl Attribute {
    /// How its buffer holds it, tightly packed.
    pub fn format(self) -> VertexFormat {
        if matches!(self, Self::Position | Self::Normal) {
            VertexFormat::Float32x3
        } else {
            VertexFormat::Float32x4
        }
    }

    /// The layout of its buffer, for a shader that reads it at `location`.
    pub fn layout(self, location: u32) -> VertexLayout {
        VertexLayout::single(self.format().size(), self.format(), location)
    }
}

/// What a mesh's vertices make.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Topology {
    /// Triangles, whose fronts are counter-clockwise.
    #[default]
    Triangles,
    /// Lines. They cast no shadow.
    Lines,
    /// Points. They cast no shadow.
    Points,
}

impl From<Topology> for wgpu::PrimitiveTopology {
    fn from(topology: Topology) -> Self {
        match topology {
            Topology::Triangles => Self::TriangleList,
            Topology::Lines => Self::LineList,
            Topology::Points => Self::PointList,
        }
    }
}

/// What a morph target adds to each vertex at weight 1. Either list may be empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MorphTarget {
    /// Added to the positions.
    pub positions: Vec<Vec3>,
    /// Added to the normals.
    pub normals: Vec<Vec3>,
}

/// A mesh.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MeshData {
    /// In the mesh's own space.
    pub positions: Vec<Vec3>,
    /// Empty for flat shading.
    pub normals: Vec<Vec3>,
    /// Empty to take the vertices in order.
    pub indices: Vec<u32>,
    /// The other attributes. A shader that asks for one that is missing reads 0, 0, 0, 1.
    pub attributes: BTreeMap<Attribute, Vec<Vec4>>,
    /// For [`set_pose`](super::ForwardRenderer::set_pose).
    pub morph_targets: Vec<MorphTarget>,
    /// Default: triangles.
    pub topology: Topology,
}

impl MeshData {
    pub(super) fn validate(&self) -> Result<(), Error> {
        let count = self.positions.len();
        require_triangles(&self.positions, &self.indices)?;
        let targets =
            self.morph_targets.iter().flat_map(|target| [target.positions.len(), target.normals.len()]);
        let optional = targets.chain([self.normals.len()]).filter(|&length| length > 0);
        let stray = optional.chain(self.attributes.values().map(Vec::len)).find(|&length| length != count);
        require(stray.is_none(), "an attribute's length", stray, "the number of positions")
    }

    pub(super) fn can_be_posed(&self) -> bool {
        !self.morph_targets.is_empty() || self.attributes.contains_key(&Attribute::Joints)
    }

    pub(super) fn corners(&self) -> impl Iterator<Item = usize> {
        let in_order = if self.indices.is_empty() { 0..self.positions.len() } else { 0..0 };
        in_order.chain(self.indices.iter().map(|&index| index as usize))
    }

    fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let mut corners = self.corners().map(|index| self.positions[index]);
        std::iter::from_fn(move || Some([corners.next()?, corners.next()?, corners.next()?]))
    }

    /// A copy in which each triangle has vertices of its own, with its normal.
    pub(super) fn flat_shaded(&self) -> Self {
        fn spread<T: Copy>(mesh: &MeshData, values: &[T]) -> Vec<T> {
            mesh.corners().filter_map(|index| values.get(index).copied()).collect()
        }
        let target = |target: &MorphTarget| MorphTarget {
            positions: spread(self, &target.positions),
            normals: vec![],
        };
        let mut flat = Self {
            positions: spread(self, &self.positions),
            normals: Vec::new(),
            indices: Vec::new(),
            attributes: self.attributes.iter().map(|(&name, values)| (name, spread(self, values))).collect(),
            morph_targets: self.morph_targets.iter().map(target).collect(),
            topology: self.topology,
        };
        if self.topology == Topology::Triangles {
            flat.normals = self
                .triangles()
                .flat_map(|[a, b, c]| [(b - a).cross(c - a).normalize_or(Vec3::Y); 3])
                .collect();
        }
        flat.normals.resize(flat.positions.len(), Vec3::Y);
        flat
    }

    /// Whether the triangles enclose a volume and face outwards, so that their backs can never be seen from
    /// outside. Vertices count as one where their positions are equal.
    pub(super) fn is_closed(&self) -> bool {
        // In a closed surface each edge is run once each way, so a hash that changes sign with its way sums to 0.
        let mix = |bits: u64| {
            let bits = (bits ^ bits >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            (bits ^ bits >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9)
        };
        // Adding zero turns -0 into 0.
        let hash = |point: Vec3| {
            (point + 0.0).to_array().iter().fold(1, |hash, x| mix(hash ^ u64::from(x.to_bits())))
        };
        let edge = |from: u64, to: u64| mix(from ^ mix(to)).wrapping_sub(mix(to ^ mix(from)));
        let origin = self.positions.first().copied().unwrap_or_default();
        let (mut edges, mut volume) = (0_u64, 0.0);
        for triangle in self.triangles() {
            let [a, b, c] = triangle.map(hash);
            edges = edges.wrapping_add(edge(a, b)).wrapping_add(edge(b, c)).wrapping_add(edge(c, a));
            let [a, b, c] = triangle.map(|point| (point - origin).as_dvec3());
            volume += a.dot(b.cross(c));
        }
        edges == 0 && volume > 0.0
    }
}
