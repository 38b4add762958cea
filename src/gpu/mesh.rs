//! Meshes that cast straight from the user's buffers.

use std::ops::Range;

use wgpu::{BufferUsages, IndexFormat, VertexFormat};

use super::caster::{CASTER_WGSL, CasterProgram, Faces, VertexLayout};
use super::geometry::MeshGeometry;
use super::lods::LOD_VERTEX_STRIDE;
use super::support::{self, FILTERED};
use crate::error::{Error, require, require_within};

/// One attribute of a mesh, in a buffer that may hold other things too.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct VertexStream {
    /// The buffer. It needs `VERTEX` usage.
    pub buffer: wgpu::Buffer,
    /// The byte at which the first vertex's attribute starts.
    pub offset: u64,
    /// Bytes from one vertex to the next.
    pub stride: u64,
    /// Any format that shaders read as floats.
    pub format: VertexFormat,
    /// The number of vertices.
    pub count: u32,
}

impl VertexStream {
    /// An attribute at `offset` in each `stride` bytes, to the end of the buffer.
    pub fn new(buffer: &wgpu::Buffer, offset: u64, stride: u64, format: VertexFormat) -> Self {
        let after_first = buffer.size().checked_sub(offset.saturating_add(format.size()));
        let count = after_first.map_or(0, |bytes| bytes / stride.max(1) + 1);
        Self { buffer: buffer.clone(), offset, stride, format, count: count.try_into().unwrap_or(u32::MAX) }
    }

    /// Positions that are the first three floats of each `stride` bytes.
    pub fn positions(buffer: &wgpu::Buffer, stride: u64) -> Self {
        Self::new(buffer, 0, stride, VertexFormat::Float32x3)
    }

    fn validate(&self, limits: &wgpu::Limits) -> Result<(), Error> {
        let Self { buffer, offset, stride, format, count } = self;
        require(
            buffer.usage().contains(BufferUsages::VERTEX),
            "a vertex buffer's usage",
            buffer.usage(),
            "VERTEX",
        )?;
        require(offset.is_multiple_of(4), "a vertex offset", offset, "a multiple of 4")?;
        let fits = stride.is_multiple_of(4) && *stride >= format.size();
        require(fits, "a vertex stride", stride, "a multiple of 4, and no less than the format's size")?;
        require_within("a vertex stride", *stride, limits.max_vertex_buffer_array_stride.into())?;
        let capacity = Self::new(buffer, *offset, *stride, *format).count;
        require((1..=capacity).contains(count), "a vertex count", count, "at least 1, and within the buffer")
    }
}

/// A triangle list's indices.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Indices {
    /// The buffer. It needs `INDEX` usage.
    pub buffer: wgpu::Buffer,
    /// Their width.
    pub format: IndexFormat,
    /// Which of the buffer's indices belong to the mesh.
    pub range: Range<u32>,
}

impl Indices {
    /// The first `count` indices of a buffer.
    pub fn new(buffer: &wgpu::Buffer, format: IndexFormat, count: u32) -> Self {
        Self { buffer: buffer.clone(), format, range: 0..count }
    }

    /// Draws a mesh whose vertex buffers are bound: by its `indices`, or else its `vertex_count` vertices in order.
    pub fn draw(
        indices: Option<&Self>,
        pass: &mut wgpu::RenderPass<'_>,
        vertex_count: u32,
        instances: Range<u32>,
    ) {
        match indices {
            Some(Self { buffer, format, range }) => {
                pass.set_index_buffer(buffer.slice(..), *format);
                pass.draw_indexed(range.clone(), 0, instances);
            }
            None => pass.draw(0..vertex_count, instances),
        }
    }

    fn validate(&self) -> Result<(), Error> {
        let Self { buffer, format, range } = self;
        require(
            buffer.usage().contains(BufferUsages::INDEX),
            "an index buffer's usage",
            buffer.usage(),
            "INDEX",
        )?;
        let fits =
            range.start < range.end && u64::from(range.end) * format.byte_size() as u64 <= buffer.size();
        require(fits, "an index range", range, "not empty, and within the buffer")
    }
}

/// Holes in a caster, where a texture's alpha is below a threshold.
#[derive(Clone, Debug, PartialEq)]
pub struct Cutout {
    /// Texture coordinates for each vertex.
    pub uvs: VertexStream,
    /// A filterable 2D texture.
    pub texture: wgpu::TextureView,
    /// Its sampler.
    pub sampler: wgpu::Sampler,
    /// A colour for each vertex, whose alpha multiplies the texture's.
    pub colors: Option<VertexStream>,
    /// The least alpha that casts.
    pub threshold: f32,
}

/// How a mesh casts.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MeshOptions {
    /// Default: both sides.
    pub faces: Faces,
    /// Default: solid.
    pub cutout: Option<Cutout>,
}

/// The shaders that all built-in meshes share.
pub(super) struct MeshPrograms {
    module: wgpu::ShaderModule,
    cutout_layout: wgpu::BindGroupLayout,
}

impl MeshPrograms {
    pub fn new(device: &wgpu::Device) -> Self {
        let sampler = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let entries = support::layout_entries(
            0,
            &[support::texture_type(FILTERED), sampler, support::uniform_type(false)],
        );
        Self {
            module: support::wgsl_module(
                device,
                "inpass depth",
                &[CASTER_WGSL, include_str!("../../shaders/depth.wgsl")],
            ),
            cutout_layout: support::group_layout(device, "inpass cut-out", &entries),
        }
    }

    pub fn is_solid(&self, program: &CasterProgram) -> bool {
        program.vertex.0 == self.module && program.fragment.is_none()
    }

    pub fn create_lod_program(&self, faces: Faces) -> CasterProgram {
        CasterProgram {
            vertex: (self.module.clone(), "solid".to_owned()),
            fragment: None,
            bind_groups: Vec::new(),
            vertex_buffers: vec![VertexLayout::single(LOD_VERTEX_STRIDE, VertexFormat::Float32x3, 0)],
            faces,
        }
    }

    pub fn create_mesh(
        &self,
        device: &wgpu::Device,
        positions: VertexStream,
        indices: Option<Indices>,
        MeshOptions { faces, cutout }: MeshOptions,
    ) -> Result<(CasterProgram, MeshGeometry), Error> {
        let more = cutout.iter().flat_map(|cutout| [&cutout.uvs].into_iter().chain(&cutout.colors));
        let streams: Vec<_> = [positions].into_iter().chain(more.cloned()).collect();
        streams.iter().try_for_each(|stream| stream.validate(&device.limits()))?;
        indices.iter().try_for_each(Indices::validate)?;
        let counts: Vec<_> = streams.iter().map(|stream| stream.count).collect();
        let is_whole = counts.iter().all(|&count| count >= counts[0]);
        require(
            is_whole,
            "the counts of positions, uvs and colours",
            &counts,
            "a uv and colour for each position",
        )?;

        let entry = |name: &str| (self.module.clone(), name.to_owned());
        let layout = |(location, stream): (u32, &VertexStream)| {
            VertexLayout::single(stream.stride, stream.format, location)
        };
        let program = CasterProgram {
            vertex: entry(["solid", "cutout_vertex", "colored_cutout_vertex"][streams.len() - 1]),
            fragment: cutout.as_ref().map(|_| entry("cutout_fragment")),
            bind_groups: cutout.iter().map(|_| self.cutout_layout.clone()).collect(),
            vertex_buffers: (0..).zip(&streams).map(layout).collect(),
            faces,
        };
        let cutout = cutout.map(|cutout| self.create_cutout_group(device, &cutout)).transpose()?;
        Ok((program, MeshGeometry::from_streams(&streams, indices, cutout)))
    }

    fn create_cutout_group(&self, device: &wgpu::Device, cutout: &Cutout) -> Result<wgpu::BindGroup, Error> {
        use wgpu::BindingResource::{Sampler, TextureView};
        require(!cutout.threshold.is_nan(), "a cut-out's threshold", cutout.threshold, "a number")?;
        let threshold =
            support::filled_buffer(device, "inpass cut-out", &[cutout.threshold; 4], BufferUsages::UNIFORM);
        let resources =
            [TextureView(&cutout.texture), Sampler(&cutout.sampler), threshold.as_entire_binding()];
        support::checked(device, "a cut-out's texture or sampler", || {
            support::bind_group(device, "inpass cut-out", &self.cutout_layout, resources)
        })
    }
}
