//! The two ways of storing and drawing instances.

use super::compute::WORKGROUP_SIZE;

/// How instances reach the GPU. It is chosen from the device, and does not change the image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeviceTier {
    /// Needs only WebGL2. The CPU computes a matrix for each instance, and each batch is a draw call.
    Baseline,
    /// Needs compute shaders and WebGPU's default limits. Transforms stay on the GPU, an instance is 4 bytes, draws
    /// have a base vertex, and casters can be culled against a depth prepass.
    Compute,
}

impl DeviceTier {
    /// Request those of these features that the adapter has. With them, [`DeviceTier::Compute`] merges the batches
    /// of a slice into one multi-draw.
    pub const OPTIONAL_FEATURES: wgpu::Features = wgpu::Features::INDIRECT_FIRST_INSTANCE;

    /// The tier that renderers use on `device`.
    pub fn from_device(device: &wgpu::Device) -> Self {
        let limits = device.limits();
        // A device does not report whether it has base vertices and indirect draws, and on GL it may not.
        let has_compute = device.adapter_info().backend != wgpu::Backend::Gl
            && limits.max_storage_buffers_per_shader_stage >= 8
            && limits.max_compute_invocations_per_workgroup >= WORKGROUP_SIZE;
        if has_compute { Self::Compute } else { Self::Baseline }
    }
}
