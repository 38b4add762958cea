//! What a viewport's GLSL materials share.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{
    binding::Binder, light_uniforms::PROBE_SUFFIXES, object_lights::ObjectLights, post_technique::Receiver,
};
use crate::{AssetError, GpuTexture, HostError, LightProbe, host::materials::MaterialContext};

#[derive(Clone)]
pub(crate) struct GlslContext(Arc<Mutex<Shared>>);

pub(super) struct Shared {
    pub binder: Binder,
    pub probes: Vec<Probe>,
    pub object_lights: ObjectLights,
    /// This frame's visible geometries that have a `PostShadow` technique of their own.
    pub receivers: Vec<Receiver>,
    /// Whether every pipeline that the lights could call for is to be built now.
    pub is_preloading: bool,
    failure: Option<HostError>,
}

#[derive(Clone, PartialEq)]
pub(super) struct Probe {
    pub values: LightProbe,
    /// By the sampler's name, without the probe's number.
    pub textures: Vec<(&'static str, GpuTexture)>,
}

impl Shared {
    /// `forward` carries only the core's errors, so the cause waits here for [`GlslContext::explain`].
    pub fn fail(&mut self, failure: HostError) -> inpass::Error {
        if let HostError::Core(error) = failure {
            return error;
        }
        let carried =
            inpass::Error::Refused { label: "a GLSL material".to_owned(), message: failure.to_string() };
        self.failure = Some(failure);
        carried
    }
}

impl GlslContext {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let binder = Binder::new(device, queue);
        Self(Arc::new(Mutex::new(Shared {
            binder,
            probes: Vec::new(),
            object_lights: ObjectLights::default(),
            receivers: Vec::new(),
            is_preloading: false,
            failure: None,
        })))
    }

    pub fn has_post_shadow_receivers(&self) -> bool {
        !self.lock().receivers.is_empty()
    }

    /// The material's own error, if that is what `error` stands for.
    pub fn explain(&self, error: HostError) -> HostError {
        self.lock().failure.take().unwrap_or(error)
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, Shared> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl MaterialContext {
    pub fn begin_glsl_frame(&mut self, probes: &[LightProbe], is_preloading: bool) -> Result<(), AssetError> {
        let Self { device, queue, textures, frame, glsl, .. } = self;
        let (mut shared, gamma_correction) = (glsl.lock(), frame.read().is_gamma_corrected);
        (shared.failure, shared.is_preloading) = (None, is_preloading);
        shared.receivers.clear();
        shared.probes.clear();
        for probe in probes.iter().take(PROBE_SUFFIXES.len()) {
            let maps = [
                ("g_PrefEnvMap", Some(&probe.prefiltered_env_map)),
                ("g_IrradianceMap", probe.irradiance_map.as_ref()),
            ];
            let uploaded = maps.into_iter().filter_map(|(name, map)| {
                Some(textures.get(device, queue, map?, gamma_correction).map(|own| (name, own)))
            });
            shared
                .probes
                .push(Probe { values: probe.clone(), textures: uploaded.collect::<Result<_, _>>()? });
        }
        Ok(())
    }
}
