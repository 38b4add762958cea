//! The device that all tests share, and reading pictures back from it.

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use image::RgbaImage;
use inpass::{DeviceTier, util};

pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub pipelines: inpass::forward::PipelineCache,
}

/// The compute tier, or with `WGPU_BACKEND=gl` the baseline tier.
///
/// Tests take turns, because a GL context belongs to one thread at a time. A validation error panics.
pub fn gpu() -> MutexGuard<'static, Gpu> {
    static GPU: LazyLock<Mutex<Gpu>> = LazyLock::new(|| {
        Mutex::new(Gpu::open(
            DeviceTier::Compute,
            DeviceTier::OPTIONAL_FEATURES | wgpu::Features::TIMESTAMP_QUERY,
        ))
    });
    GPU.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Devices to compare with `gpu`, which must be held: the baseline tier, and the compute tier without its optional
/// features. GL has only the baseline tier, so there it has none.
pub fn other_gpus(gpu: &Gpu) -> &'static [Gpu] {
    static OTHERS: LazyLock<[Gpu; 2]> = LazyLock::new(|| {
        [DeviceTier::Baseline, DeviceTier::Compute].map(|tier| Gpu::open(tier, wgpu::Features::empty()))
    });
    if gpu.is_gl() { &[] } else { &*OTHERS }
}

impl Gpu {
    /// A device of `tier`, with those of `features` that the adapter has. On GL it always has WebGL2's limits.
    fn open(tier: DeviceTier, features: wgpu::Features) -> Self {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default())).expect(
            "no GPU adapter: install Mesa's software drivers (Debian: mesa-vulkan-drivers libegl1 libgl1-mesa-dri)",
        );
        let is_baseline = tier == DeviceTier::Baseline || adapter.get_info().backend == wgpu::Backend::Gl;
        let limits =
            if is_baseline { wgpu::Limits::downlevel_webgl2_defaults() } else { wgpu::Limits::default() };
        let descriptor = wgpu::DeviceDescriptor {
            required_limits: wgpu::Limits { max_texture_dimension_2d: 4096, ..limits },
            required_features: features & adapter.features(),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
        assert_eq!(DeviceTier::from_device(&device) == DeviceTier::Baseline, is_baseline);
        Self { device, queue, pipelines: Default::default() }
    }

    pub fn is_gl(&self) -> bool {
        self.device.adapter_info().backend == wgpu::Backend::Gl
    }

    pub fn target(&self, size: (u32, u32)) -> wgpu::TextureView {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        self.device
            .create_texture(&util::texture_descriptor("target", size, FORMAT, usage))
            .create_view(&Default::default())
    }

    pub fn texture(&self, image: &RgbaImage) -> inpass::forward::Texture {
        let descriptor = util::texture_descriptor(
            "texture",
            image.dimensions(),
            FORMAT,
            wgpu::TextureUsages::TEXTURE_BINDING,
        );
        let order = wgpu::util::TextureDataOrder::default();
        let texture = wgpu::util::DeviceExt::create_texture_with_data(
            &self.device,
            &self.queue,
            &descriptor,
            order,
            image,
        );
        let sampler = self.device.create_sampler(&Default::default());
        inpass::forward::Texture { view: texture.create_view(&Default::default()), sampler, uv_set: 0 }
    }

    pub fn buffer<T: bytemuck::Pod>(&self, items: &[T], usage: wgpu::BufferUsages) -> wgpu::Buffer {
        util::filled_buffer(&self.device, "test", items, usage)
    }

    pub fn submit(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder);
        self.queue.submit([encoder.finish()]);
    }

    pub fn wait(&self) {
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    }

    pub fn read(&self, target: &wgpu::TextureView) -> RgbaImage {
        let texture = target.texture();
        let encoder = self.device.create_command_encoder(&Default::default());
        let bytes = util::read_pixels(&self.device, &self.queue, encoder, texture).unwrap();
        RgbaImage::from_vec(texture.width(), texture.height(), bytes).unwrap()
    }
}

pub fn color_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
) -> wgpu::RenderPass<'a> {
    util::begin_pass(encoder, "test", Some((view, Default::default())), None)
}
