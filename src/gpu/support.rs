//! Small wgpu helpers.

use std::task::{Context, Poll, Waker};

use bytemuck::Pod;

use crate::error::{Error, require};

/// WGSL for the vertex entry `fullscreen`: one triangle over the viewport, as `FullscreenVertex { position, uv }`.
pub const FULLSCREEN_WGSL: &str = include_str!("../../shaders/fullscreen.wgsl");

/// WGSL that reads a texel of an [`UNFILTERED`] texture through a [`NEAREST`] sampler. Use it for depth, for which
/// `textureLoad` gives 0 on GLES and WebGL2. It defines the type `InputTexture`, and:
///
/// ```wgsl
/// fn inpass_texel(input: InputTexture, nearest: sampler, pixel: vec2i, sample_index: i32) -> vec4f
/// ```
pub fn texel_wgsl(multisampled: bool) -> &'static str {
    if multisampled {
        include_str!("../../shaders/texel_multisampled.wgsl")
    } else {
        include_str!("../../shaders/texel.wgsl")
    }
}

/// The binding type of a sampler that does not filter, such as wgpu's default one.
pub const NEAREST: wgpu::BindingType = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::NonFiltering);

/// Builds something from a caller's description, and turns a validation error into an [`Error`].
pub fn checked<T>(device: &wgpu::Device, label: &str, build: impl FnOnce() -> T) -> Result<T, Error> {
    let scope = device.push_error_scope(wgpu::ErrorFilter::Validation);
    let built = build();
    // wgpu's own backends answer at once. A browser's WebGPU answers later, and reports the error on first use.
    match std::pin::pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(Some(error)) => {
            Err(Error::Refused { label: label.to_owned(), message: error.to_string() })
        }
        _ => Ok(built),
    }
}

/// A shader module from pieces of WGSL.
pub fn wgsl_module(device: &wgpu::Device, label: &str, parts: &[&str]) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::Wgsl(parts.join("\n").into());
    device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source })
}

/// The binding type of a uniform buffer.
pub fn uniform_type(has_dynamic_offset: bool) -> wgpu::BindingType {
    wgpu::BindingType::Buffer {
        ty: wgpu::BufferBindingType::Uniform,
        has_dynamic_offset,
        min_binding_size: None,
    }
}

pub(crate) fn texture_type(sample_type: wgpu::TextureSampleType) -> wgpu::BindingType {
    wgpu::BindingType::Texture {
        sample_type,
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    }
}

pub(crate) fn texture_array_type(sample_type: wgpu::TextureSampleType) -> wgpu::BindingType {
    wgpu::BindingType::Texture {
        sample_type,
        view_dimension: wgpu::TextureViewDimension::D2Array,
        multisampled: false,
    }
}

/// The sample type of a texture that is only loaded.
pub const UNFILTERED: wgpu::TextureSampleType = wgpu::TextureSampleType::Float { filterable: false };
/// The sample type of a texture that is sampled.
pub const FILTERED: wgpu::TextureSampleType = wgpu::TextureSampleType::Float { filterable: true };

/// Entries for both stages, numbered from `first_binding`.
pub fn layout_entries(first_binding: u32, types: &[wgpu::BindingType]) -> Vec<wgpu::BindGroupLayoutEntry> {
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    (first_binding..).zip(types).map(entry).collect()
}

/// A bind group layout.
pub fn group_layout(
    device: &wgpu::Device,
    label: &str,
    entries: &[wgpu::BindGroupLayoutEntry],
) -> wgpu::BindGroupLayout {
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(label), entries })
}

pub(crate) fn group_entries<'a>(
    first_binding: u32,
    resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
) -> Vec<wgpu::BindGroupEntry<'a>> {
    (first_binding..)
        .zip(resources)
        .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
        .collect()
}

/// A bind group whose bindings are numbered from 0.
pub fn bind_group<'a>(
    device: &wgpu::Device,
    label: &str,
    layout: &wgpu::BindGroupLayout,
    resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entries = &group_entries(0, resources);
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some(label), layout, entries })
}

/// A pipeline layout whose groups are numbered from 0.
pub fn pipeline_layout<'a>(
    device: &wgpu::Device,
    label: &str,
    groups: impl IntoIterator<Item = &'a wgpu::BindGroupLayout>,
) -> wgpu::PipelineLayout {
    let bind_group_layouts = &groups.into_iter().map(Some).collect::<Vec<_>>();
    device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: Some(label),
        bind_group_layouts,
        immediate_size: 0,
    })
}

/// An empty buffer that can be written to.
pub fn buffer(device: &wgpu::Device, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
    let usage = usage | wgpu::BufferUsages::COPY_DST;
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some(label),
        size,
        usage,
        mapped_at_creation: false,
    })
}

/// A buffer that starts with `contents`, and can be written to.
pub fn filled_buffer<T: Pod>(
    device: &wgpu::Device,
    label: &str,
    contents: &[T],
    usage: wgpu::BufferUsages,
) -> wgpu::Buffer {
    let (contents, usage) = (bytemuck::cast_slice(contents), usage | wgpu::BufferUsages::COPY_DST);
    wgpu::util::DeviceExt::create_buffer_init(
        device,
        &wgpu::util::BufferInitDescriptor { label: Some(label), contents, usage },
    )
}

/// A plain 2D texture, to be adjusted with struct update syntax.
pub fn texture_descriptor(
    label: &str,
    (width, height): (u32, u32),
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'_> {
    wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

/// Something to draw into. Shaders can read it too, unless it is multisampled on GL, which has no way to.
pub fn attachment(
    device: &wgpu::Device,
    label: &str,
    size: (u32, u32),
    format: wgpu::TextureFormat,
    sample_count: u32,
) -> wgpu::TextureView {
    let mut usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
    usage.set(wgpu::TextureUsages::TEXTURE_BINDING, is_readable(device, sample_count));
    let descriptor =
        wgpu::TextureDescriptor { sample_count, ..texture_descriptor(label, size, format, usage) };
    device.create_texture(&descriptor).create_view(&Default::default())
}

pub(crate) fn is_readable(device: &wgpu::Device, sample_count: u32) -> bool {
    sample_count == 1 || device.adapter_info().backend != wgpu::Backend::Gl
}

/// A pipeline for a module that has [`FULLSCREEN_WGSL`]. Given a `depth` format, it overwrites that buffer.
pub fn fullscreen_pipeline(
    device: &wgpu::Device,
    layout: &wgpu::PipelineLayout,
    fragment: wgpu::FragmentState<'_>,
    depth: Option<wgpu::TextureFormat>,
    sample_count: u32,
) -> wgpu::RenderPipeline {
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: fragment.entry_point,
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module: fragment.module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        primitive: Default::default(),
        depth_stencil: depth.map(|format| wgpu::DepthStencilState {
            format,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Always),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: wgpu::MultisampleState { count: sample_count, ..Default::default() },
        fragment: Some(fragment),
        multiview_mask: None,
        cache: None,
    })
}

/// A fragment stage that sets no pipeline constants.
pub fn fragment<'a>(
    module: &'a wgpu::ShaderModule,
    entry_point: &'a str,
    targets: &'a [Option<wgpu::ColorTargetState>],
) -> wgpu::FragmentState<'a> {
    wgpu::FragmentState {
        module,
        entry_point: Some(entry_point),
        compilation_options: Default::default(),
        targets,
    }
}

/// A pass that keeps what it draws, in a colour target, a depth target or both.
pub fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    label: &str,
    color: Option<(&wgpu::TextureView, wgpu::LoadOp<wgpu::Color>)>,
    depth: Option<(&wgpu::TextureView, wgpu::LoadOp<f32>)>,
) -> wgpu::RenderPass<'a> {
    let store = wgpu::StoreOp::Store;
    let color = color.map(|(view, load)| wgpu::RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target: None,
        ops: wgpu::Operations { load, store },
    });
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some(label),
        color_attachments: color.map(Some).as_slice(),
        depth_stencil_attachment: depth.map(|(view, load)| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(wgpu::Operations { load, store }),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}

pub(crate) fn begin_depth_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    label: &str,
    (view, load): (&wgpu::TextureView, wgpu::LoadOp<f32>),
    timestamp_writes: Option<wgpu::RenderPassTimestampWrites>,
) -> wgpu::RenderPass<'a> {
    let depth_ops = Some(wgpu::Operations { load, store: wgpu::StoreOp::Store });
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some(label),
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops,
            stencil_ops: None,
        }),
        timestamp_writes: timestamp_writes.filter(|writes| {
            writes.beginning_of_pass_write_index.or(writes.end_of_pass_write_index).is_some()
        }),
        ..Default::default()
    })
}

/// For screenshots and tests: submits `encoder`, waits for the device, and reads back the rows of a texture that has
/// `COPY_SRC` usage and four bytes a pixel. A browser cannot wait, so there it fails.
pub fn read_pixels(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    mut encoder: wgpu::CommandEncoder,
    texture: &wgpu::Texture,
) -> Result<Vec<u8>, Error> {
    const LABEL: &str = "the picture to read back";
    let format = texture.format();
    require(format.block_copy_size(None) == Some(4), LABEL, format, "in a format of four bytes a pixel")?;
    let row_bytes = 4 * texture.width();
    let padded_row_bytes = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let readback = checked(device, LABEL, || {
        let size = u64::from(padded_row_bytes) * u64::from(texture.height());
        let buffer = buffer(device, LABEL, size, wgpu::BufferUsages::MAP_READ);
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(padded_row_bytes), ..Default::default() };
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        // A failure to map shows again below, as a range that is not mapped.
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., drop);
        queue.submit([encoder.finish()]);
        buffer
    })?;
    let refused = |error: &dyn std::error::Error| Error::Refused {
        label: LABEL.to_owned(),
        message: error.to_string(),
    };
    device.poll(wgpu::PollType::wait_indefinitely()).map_err(|error| refused(&error))?;
    let bytes = readback.get_mapped_range(..).map_err(|error| refused(&error))?;
    Ok(bytes.chunks(padded_row_bytes as usize).flat_map(|row| &row[..row_bytes as usize]).copied().collect())
}
