//! The depth array, and the array of static layers.

use glam::UVec2;

use super::support::{self, texture_descriptor};
use super::upload::Uploader;
use crate::plan::frame::{ArrayShape, LayerRect};
use crate::plan::work::DepthCopy;

const LABEL: &str = "inpass depth array";

pub(super) struct DepthArray {
    pub shape: ArrayShape,
    pub view: wgpu::TextureView,
    pub layers: Vec<wgpu::TextureView>,
    /// Binds it as the source of copies.
    pub copy_group: wgpu::BindGroup,
}

pub(super) struct DepthArrays {
    pub main: DepthArray,
    /// The array that `main` has grown from in this frame.
    pub previous: Option<DepthArray>,
    pub static_layers: Option<DepthArray>,
    copy_layout: wgpu::BindGroupLayout,
}

impl DepthArray {
    fn new(device: &wgpu::Device, shape: ArrayShape, copy_layout: &wgpu::BindGroupLayout) -> Self {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
        let mut descriptor = texture_descriptor(LABEL, (shape.size, shape.size), shape.format, usage);
        descriptor.size.depth_or_array_layers = shape.layers;
        // GL would otherwise take one layer for a 2D texture, and six for a cube.
        descriptor.texture_binding_view_dimension = Some(wgpu::TextureViewDimension::D2Array);
        let texture = device.create_texture(&descriptor);
        let create_view = |dimension, base_array_layer, layer_count| {
            texture.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(dimension),
                base_array_layer,
                array_layer_count: Some(layer_count),
                ..Default::default()
            })
        };
        let (view, nearest) = (
            create_view(wgpu::TextureViewDimension::D2Array, 0, shape.layers),
            device.create_sampler(&Default::default()),
        );
        let resources = [wgpu::BindingResource::TextureView(&view), wgpu::BindingResource::Sampler(&nearest)];
        Self {
            shape,
            copy_group: support::bind_group(device, LABEL, copy_layout, resources),
            view,
            layers: (0..shape.layers)
                .map(|layer| create_view(wgpu::TextureViewDimension::D2, layer, 1))
                .collect(),
        }
    }

    /// The smallest difference in depth that the array is sure to keep.
    pub fn get_depth_step(&self, backend: wgpu::Backend) -> f32 {
        match (self.shape.format, backend) {
            (wgpu::TextureFormat::Depth16Unorm, _) => 1.0 / f32::from(u16::MAX),
            // GL takes depth through −1…1, which loses the precision that floats have near 0.
            (_, wgpu::Backend::Gl) => f32::EPSILON,
            _ => 0.0,
        }
    }
}

impl DepthArrays {
    pub fn new(device: &wgpu::Device, shape: ArrayShape, copy_layout: &wgpu::BindGroupLayout) -> Self {
        Self {
            main: DepthArray::new(device, shape, copy_layout),
            previous: None,
            static_layers: None,
            copy_layout: copy_layout.clone(),
        }
    }

    /// `keeps_contents` tells whether the plan builds on what the array held, which it does only if the array grew.
    pub fn resize(
        &mut self,
        uploader: &mut Uploader,
        shape: ArrayShape,
        static_shape: Option<ArrayShape>,
        keeps_contents: bool,
    ) {
        let mut create_array = |shape| {
            uploader.resource_count += 1;
            DepthArray::new(uploader.device, shape, &self.copy_layout)
        };
        let previous =
            (shape != self.main.shape).then(|| std::mem::replace(&mut self.main, create_array(shape)));
        self.previous = previous.filter(|_| keeps_contents);
        if static_shape != self.static_layers.as_ref().map(|array| array.shape) {
            self.static_layers = static_shape.map(create_array);
        }
    }

    /// The copies from `previous` to `main`.
    pub fn get_growth_copies(&self) -> Vec<DepthCopy> {
        let Some(DepthArray { shape, .. }) = &self.previous else { return Vec::new() };
        let size = UVec2::splat(shape.size.min(self.main.shape.size));
        let rects = (0..shape.layers.min(self.main.shape.layers)).map(|layer| LayerRect {
            layer,
            origin: UVec2::ZERO,
            size,
        });
        rects.map(|rect| DepthCopy { source: rect, destination: rect }).collect()
    }
}
