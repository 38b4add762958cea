//! Reads a light's visibility at points on a floor, as a renderer that merges the bindings into its own group would.

use glam::Vec3;
use inpass::{LightId, PreShadowArrayRenderer, ShadowBindings, ViewId, util};

use crate::gpu::{FORMAT, Gpu, color_pass};

const BINDINGS: ShadowBindings = ShadowBindings { group: 0, first_binding: 1 };

#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub visibility: u8,
    pub cascade: u8,
    /// False where two cascades blend.
    pub is_alone: bool,
}

pub struct Probe<'a> {
    gpu: &'a Gpu,
    layout: wgpu::BindGroupLayout,
    pipeline: wgpu::RenderPipeline,
    points: wgpu::Buffer,
    target: wgpu::TextureView,
}

impl<'a> Probe<'a> {
    pub fn new(gpu: &'a Gpu, points: &[Vec3]) -> Self {
        let device = &gpu.device;
        let entries =
            [util::layout_entries(0, &[util::uniform_type(false)]), BINDINGS.layout_entries()].concat();
        let layout = util::group_layout(device, "probe", &entries);
        let module = util::wgsl_module(device, "probe", &[&BINDINGS.wgsl(), include_str!("probe.wgsl")]);
        let (groups, targets) = (util::pipeline_layout(device, "probe", [&layout]), [Some(FORMAT.into())]);
        let pipeline = util::fullscreen_pipeline(
            device,
            &groups,
            util::fragment(&module, "fragment", &targets),
            None,
            1,
        );
        let padded: Vec<_> = (0..256).map(|i| points[i % points.len()].extend(1.0)).collect();
        let target = gpu.target((points.len() as u32, 1));
        Self { gpu, layout, pipeline, points: gpu.buffer(&padded, wgpu::BufferUsages::UNIFORM), target }
    }

    /// Renders the prepared shadows, if that has not been done, and reads them.
    pub fn read(&self, shadows: &PreShadowArrayRenderer, view: ViewId, light: LightId) -> Vec<Sample> {
        let mut entries = shadows.bind_group_entries(view, BINDINGS.first_binding).unwrap();
        entries.push(wgpu::BindGroupEntry { binding: 0, resource: self.points.as_entire_binding() });
        let group = self.gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.layout,
            entries: &entries,
        });
        self.gpu.submit(|encoder| {
            shadows.render(encoder);
            let mut pass = color_pass(encoder, &self.target);
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(0, &group, &[]);
            pass.draw(0..3, light.index()..light.index() + 1);
        });
        let sample = |pixel: &image::Rgba<u8>| Sample {
            visibility: pixel[0],
            cascade: pixel[1],
            is_alone: pixel[2] > 0,
        };
        self.gpu.read(&self.target).pixels().map(sample).collect()
    }

    pub fn visibilities(&self, shadows: &PreShadowArrayRenderer, view: ViewId, light: LightId) -> Vec<u8> {
        self.read(shadows, view, light).iter().map(|sample| sample.visibility).collect()
    }
}
