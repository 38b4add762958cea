//! What jME3 set on a `PostShadow` material for one light. Here it goes into a copy, never into the user's material.

use std::collections::HashMap;

use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};
use inpass::LightSource;

use super::{
    binding::{Binder, Binding, Inputs, depth_sampler},
    block_buffer::BlockBuffer,
    eye::Eye,
    post_pipeline::PipelineKey,
};
use crate::{
    CompareMode, EdgeFilteringMode, GpuTexture, HostError, ParamValue, PostPass, ShadowMapCopies,
    TechniqueDef, TranslationOptions,
};

/// The most maps of one light.
const MAX_MAPS: usize = 6;

/// One light's shadow, as parameters.
pub(super) struct ShadowInputs {
    pub values: Vec<(String, Option<ParamValue>)>,
    /// Depth textures, by the parameter's name.
    pub depths: Vec<(String, wgpu::TextureView)>,
    is_bilinear: bool,
}

/// What a pass after the scene keeps from frame to frame, for one light on one device.
pub(super) struct PostResources {
    pub blocks: BlockBuffer,
    copies: ShadowMapCopies,
    pipelines: HashMap<PipelineKey, wgpu::RenderPipeline>,
    /// To read a depth, to compare it, and to compare four.
    samplers: [wgpu::Sampler; 3],
}

impl PostResources {
    pub fn new(device: &wgpu::Device) -> Self {
        use wgpu::FilterMode::{Linear, Nearest};
        let samplers = [(false, Nearest), (true, Nearest), (true, Linear)]
            .map(|(compares, filter)| depth_sampler(device, compares, filter));
        Self {
            blocks: BlockBuffer::new(device),
            copies: ShadowMapCopies::new(),
            pipelines: HashMap::new(),
            samplers,
        }
    }

    /// Records the copies of the light's maps.
    pub fn shadow_inputs(&mut self, pass: &mut PostPass, eye: &Eye) -> Result<ShadowInputs, HostError> {
        let (parameters, source) = (pass.parameters, pass.shadows.shadow_map(pass.light)?.source());
        let copies = self.copies.update(pass)?;
        // The shaders compare the splits with clip-space z. No depth is less than an unused one.
        let clip_z = |index: usize| {
            copies
                .get(index)
                .map_or(f32::MIN, |copy| (eye.projection * Vec4::new(0.0, 0.0, -copy.split.min(1e12), 1.0)).z)
        };
        let axis = copies
            .first()
            .map_or(Vec3::ZERO, |copy| copy.light_view_projection.row(3).xyz().normalize_or_zero());
        let (splits, direction, position) = match source {
            LightSource::Directional { direction } => {
                (Some(Vec4::from_array(std::array::from_fn(clip_z))), Some(direction), None)
            }
            LightSource::Spot { position, .. } => (None, Some(axis), Some(position)),
            LightSource::Cube { position, .. } => (None, None, Some(position)),
        };
        let named: [(_, Option<ParamValue>); 10] = [
            ("Splits", splits.map(Into::into)),
            ("LightDir", direction.map(Into::into)),
            ("LightPos", position.map(Into::into)),
            ("FadeInfo", parameters.fade.map(|(start, length)| Vec2::new(start, length.recip()).into())),
            ("ShadowMapSize", Some((parameters.shadow_map_size as f32).into())),
            ("PCFEdge", Some(parameters.pcf_edge.into())),
            ("ShadowIntensity", Some(parameters.shadow_intensity.into())),
            ("FilterMode", Some(parameters.edge_filtering_mode.get_material_param_value().into())),
            ("HardwareShadows", Some((parameters.compare_mode == CompareMode::Hardware).into())),
            ("BackfaceShadows", Some(parameters.backface_shadows.into())),
        ];
        let matrices = (0..MAX_MAPS).map(|index| {
            (
                format!("LightViewProjectionMatrix{index}"),
                copies.get(index).map(|copy| copy.light_view_projection.into()),
            )
        });
        Ok(ShadowInputs {
            values: named.into_iter().map(|(name, value)| (name.to_owned(), value)).chain(matrices).collect(),
            depths: copies
                .iter()
                .enumerate()
                .map(|(index, copy)| (format!("ShadowMap{index}"), copy.texture.clone()))
                .collect(),
            is_bilinear: parameters.edge_filtering_mode == EdgeFilteringMode::Bilinear,
        })
    }

    pub fn bind(
        &self,
        binder: &mut Binder,
        (technique, options): (&TechniqueDef, TranslationOptions),
        (material, shadow): (&Inputs, &ShadowInputs),
        previous: Option<&Binding>,
    ) -> Result<Binding, HostError> {
        let mut inputs = material.clone();
        shadow.values.iter().for_each(|(name, value)| inputs.set(name, value.clone()));
        // A define asks only whether a texture is set.
        shadow.depths.iter().for_each(|(name, _)| inputs.set(name, Some(true.into())));
        for slot in &binder.modules(technique, &inputs, options.clone())?.layout.translated.textures {
            if let Some((_, view)) =
                shadow.depths.iter().find(|(name, _)| slot.name.strip_prefix("m_") == Some(name))
            {
                let sampler =
                    &self.samplers[if slot.compares_depth { 1 + usize::from(shadow.is_bilinear) } else { 0 }];
                inputs
                    .textures
                    .insert(slot.name.clone(), GpuTexture { view: view.clone(), sampler: sampler.clone() });
            }
        }
        let mut binding = binder.bind(technique, &inputs, options, previous)?;
        // jME3 threw if the definition left one of these out.
        binding.block.set_parameters(|name| shadow.values.iter().find(|(own, _)| own == name)?.1.as_ref());
        Ok(binding)
    }

    pub fn pipeline(
        &mut self,
        device: &wgpu::Device,
        binding: &Binding,
        key: PipelineKey,
    ) -> Result<wgpu::RenderPipeline, HostError> {
        if !self.pipelines.contains_key(&key) {
            self.pipelines.insert(key.clone(), key.build(device, binding, &self.blocks)?);
        }
        Ok(self.pipelines[&key].clone())
    }
}
