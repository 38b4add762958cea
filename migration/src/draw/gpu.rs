//! The device.

use std::sync::{Arc, Mutex};

use super::DrawError;

/// Which device to open.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub struct GpuOptions {
    /// The graphics API [default: the best one here]
    #[arg(long)]
    pub backend: Option<Backend>,
    /// The limits that the device keeps to
    #[arg(long, value_enum, default_value_t)]
    pub limits: Limits,
}

/// A graphics API.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Backend {
    /// Vulkan
    Vulkan,
    /// OpenGL or OpenGL ES
    #[value(alias = "gles", alias = "opengl")]
    Gl,
    /// Metal
    Metal,
    /// Direct3D 12
    Dx12,
}

/// A set of device limits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Limits {
    /// wgpu's defaults, which are WebGPU's
    #[default]
    Default,
    /// The least that WebGL2 offers
    Webgl2,
}

impl GpuOptions {
    /// Validation layers stay off, since they cost time, unless `WGPU_VALIDATION=1` is set.
    pub(crate) fn instance_descriptor(self) -> wgpu::InstanceDescriptor {
        let backends = match self.backend {
            Some(Backend::Vulkan) => wgpu::Backends::VULKAN,
            Some(Backend::Gl) => wgpu::Backends::GL,
            Some(Backend::Metal) => wgpu::Backends::METAL,
            Some(Backend::Dx12) => wgpu::Backends::DX12,
            None => wgpu::Backends::all().with_env(),
        };
        let flags = wgpu::InstanceFlags::empty().with_env();
        wgpu::InstanceDescriptor { backends, flags, ..wgpu::InstanceDescriptor::new_without_display_handle() }
    }
}

/// An open device, which keeps its errors for [`Gpu::wait`] in place of panicking.
#[derive(Clone, Debug)]
pub struct Gpu {
    /// The adapter.
    pub adapter: wgpu::Adapter,
    /// The device.
    pub device: wgpu::Device,
    /// Its queue.
    pub queue: wgpu::Queue,
    first_error: Arc<Mutex<Option<String>>>,
}

impl Gpu {
    /// Opens a device with no window.
    pub fn new(options: GpuOptions) -> Result<Self, DrawError> {
        let instance = wgpu::Instance::new(options.instance_descriptor());
        pollster::block_on(Self::request(&instance, None, options.limits))
    }

    /// Opens a device that can draw on `compatible_surface`.
    pub async fn request(
        instance: &wgpu::Instance,
        compatible_surface: Option<&wgpu::Surface<'_>>,
        limits: Limits,
    ) -> Result<Self, DrawError> {
        let power_preference =
            wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let wanted =
            wgpu::RequestAdapterOptions { power_preference, compatible_surface, ..Default::default() };
        let adapter = instance.request_adapter(&wanted).await?;
        let required_limits = match limits {
            Limits::Default => wgpu::Limits::default().or_worse_values_from(&adapter.limits()),
            Limits::Webgl2 => wgpu::Limits::downlevel_webgl2_defaults(),
        };
        let required_features =
            adapter.features() & (inpass::DeviceTier::OPTIONAL_FEATURES | wgpu::Features::TIMESTAMP_QUERY);
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("inpass"),
            required_features,
            required_limits,
            ..Default::default()
        };
        let (device, queue) = adapter.request_device(&descriptor).await?;

        let first_error = Arc::<Mutex<Option<String>>>::default();
        let slot = first_error.clone();
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            if let Ok(mut slot) = slot.lock() {
                slot.get_or_insert_with(|| error.to_string());
            }
        }));
        Ok(Self { adapter, device, queue, first_error })
    }

    /// Waits until the device is idle, and gives the first error since the last wait.
    pub fn wait(&self) -> Result<(), DrawError> {
        let polled = self.device.poll(wgpu::PollType::wait_indefinitely());
        self.take_error()?;
        polled.map(drop).map_err(|error| DrawError::Device(error.to_string()))
    }

    /// Gives the first error since the last call, with no waiting, which a browser forbids.
    pub fn take_error(&self) -> Result<(), DrawError> {
        let message = self.first_error.lock().ok().and_then(|mut slot| slot.take());
        message.map_or(Ok(()), |message| Err(DrawError::Device(message)))
    }

    /// The adapter's name and API.
    pub(crate) fn description(&self) -> String {
        let info = self.adapter.get_info();
        format!("{} ({})", info.name, info.backend)
    }
}
