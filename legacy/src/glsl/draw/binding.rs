//! A technique on one device, bound to one material's values.

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

use inpass::{forward::Attribute, util};

use super::attributes::attribute_named;
use super::block::{Block, Layout};
use crate::{
    GpuTexture, HostError, Image, Material, MaterialDef, ParamValue, TechniqueDef, Texture, TextureCache,
    TextureSlot, TextureType, TranslatedShader, TranslationOptions,
};

/// From this many on, modules that no binding holds are dropped.
const KEPT_MODULES: usize = 64;

/// A material's values at one moment, with its textures on the GPU.
#[derive(Clone)]
pub(super) struct Inputs {
    pub definition: MaterialDef,
    pub gamma_correction: bool,
    /// One for each of the definition's parameters.
    values: Vec<Option<ParamValue>>,
    /// By the sampler's name.
    pub textures: HashMap<String, GpuTexture>,
}

impl Inputs {
    pub fn read(
        material: &Material,
        (device, queue): (&wgpu::Device, &wgpu::Queue),
        cache: &mut TextureCache,
        gamma_correction: bool,
    ) -> Result<Self, HostError> {
        let (definition, values) = (material.get_material_def().clone(), material.values());
        let mut textures = HashMap::new();
        for (parameter, value) in definition.get_material_params().iter().zip(&values) {
            if let Some(ParamValue::Texture(texture)) = value {
                textures.insert(
                    format!("m_{}", parameter.name),
                    cache.get(device, queue, texture, gamma_correction)?,
                );
            }
        }
        Ok(Self { definition, gamma_correction, values, textures })
    }

    pub fn value(&self, name: &str) -> Option<&ParamValue> {
        self.values[self.definition.index_of(name)?].as_ref()
    }

    /// Sets or clears a parameter in this copy, if the definition declares it.
    pub fn set(&mut self, name: &str, value: Option<ParamValue>) {
        if let Some(index) = self.definition.index_of(name) {
            self.values[index] = value;
        }
    }

    pub fn defines(&self, technique: &TechniqueDef) -> Vec<(String, String)> {
        technique.define_values(&self.values)
    }
}

/// A translation's shader modules.
pub(super) struct Modules {
    pub layout: Arc<Layout>,
    pub label: String,
    pub vertex: wgpu::ShaderModule,
    pub fragment: wgpu::ShaderModule,
    /// By location.
    pub attributes: Vec<Attribute>,
}

#[derive(Clone)]
pub(super) struct Binding {
    pub modules: Arc<Modules>,
    /// Has the material's parameters. Each draw starts from a copy.
    pub block: Block,
    pub texture_entries: Vec<wgpu::BindGroupLayoutEntry>,
    pub texture_layout: wgpu::BindGroupLayout,
    pub texture_group: wgpu::BindGroup,
    textures: Vec<GpuTexture>,
}

/// Makes bindings, and keeps what they can share on one device.
pub(super) struct Binder {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// By the translation's address, which the modules keep from being used again.
    modules: HashMap<usize, Arc<Modules>>,
    /// For samplers that are given no texture, by shape and by whether they compare.
    blanks: HashMap<(TextureType, bool), GpuTexture>,
    warned_of: BTreeSet<String>,
    is_lavapipe: bool,
}

impl Binder {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let adapter = device.adapter_info();
        let is_lavapipe = adapter.backend == wgpu::Backend::Vulkan && adapter.driver == "llvmpipe";
        let (device, queue) = (device.clone(), queue.clone());
        Self {
            device,
            queue,
            modules: HashMap::new(),
            blanks: HashMap::new(),
            warned_of: BTreeSet::new(),
            is_lavapipe,
        }
    }

    /// The group of `previous` is kept if it holds the same textures.
    pub fn bind(
        &mut self,
        technique: &TechniqueDef,
        inputs: &Inputs,
        options: TranslationOptions,
        previous: Option<&Binding>,
    ) -> Result<Binding, HostError> {
        let modules = self.modules(technique, inputs, options)?;
        let mut block = Block::new(modules.layout.clone());
        for uniform in block.set_parameters(|name| inputs.value(name)) {
            let warning = format!(
                "{}: {} stays zero, since its parameter is no {}",
                modules.label, uniform.name, uniform.numeric
            );
            if self.warned_of.insert(warning.clone()) {
                log::warn!("{warning}");
            }
        }
        let slots = &modules.layout.translated.textures;
        let textures =
            slots.iter().map(|slot| self.texture_for(slot, inputs)).collect::<Result<Vec<_>, _>>()?;
        if let Some(previous) =
            previous.filter(|own| Arc::ptr_eq(&own.modules, &modules) && own.textures == textures)
        {
            return Ok(Binding { block, ..previous.clone() });
        }

        let texture_entries: Vec<_> = slots.iter().zip(&textures).flat_map(layout_entries).collect();
        let resources = textures.iter().flat_map(|GpuTexture { view, sampler }| {
            [wgpu::BindingResource::TextureView(view), wgpu::BindingResource::Sampler(sampler)]
        });
        let entries: Vec<_> = texture_entries
            .iter()
            .zip(resources)
            .map(|(entry, resource)| wgpu::BindGroupEntry { binding: entry.binding, resource })
            .collect();
        let (texture_layout, texture_group) =
            util::checked(&self.device, &format!("the textures of {}", modules.label), || {
                let layout = util::group_layout(&self.device, &modules.label, &texture_entries);
                let descriptor = wgpu::BindGroupDescriptor {
                    label: Some(&modules.label),
                    layout: &layout,
                    entries: &entries,
                };
                let group = self.device.create_bind_group(&descriptor);
                (layout, group)
            })?;
        Ok(Binding { modules, block, texture_entries, texture_layout, texture_group, textures })
    }

    pub fn modules(
        &mut self,
        technique: &TechniqueDef,
        inputs: &Inputs,
        options: TranslationOptions,
    ) -> Result<Arc<Modules>, HostError> {
        let options = TranslationOptions {
            gamma_correction: inputs.gamma_correction,
            hides_uniforms: self.is_lavapipe,
            // One is left for `gl_FrontFacing`, which counts as a varying.
            max_varyings: self.device.limits().max_inter_stage_shader_variables as usize - 1,
            ..options
        };
        let translated = technique.translation(&inputs.defines(technique), &options)?;
        let address = Arc::as_ptr(&translated).addr();
        if let Some(modules) = self.modules.get(&address) {
            return Ok(modules.clone());
        }
        require_room(&translated, &self.device.limits())?;
        let label =
            format!("the {} technique of {}", technique.get_name(), inputs.definition.get_asset_name());
        let compile = |wgsl: &str| {
            util::checked(&self.device, &label, || util::wgsl_module(&self.device, &label, &[wgsl]))
        };
        let modules = Modules {
            vertex: compile(&translated.vertex_wgsl)?,
            fragment: compile(&translated.fragment_wgsl)?,
            attributes: translated.attributes.iter().copied().filter_map(attribute_named).collect(),
            layout: Layout::new(translated, technique).into(),
            label,
        };
        if self.modules.len() >= KEPT_MODULES {
            self.modules.retain(|_, modules| Arc::strong_count(modules) > 1);
        }
        Ok(self.modules.entry(address).or_insert(modules.into()).clone())
    }

    fn texture_for(&mut self, slot: &TextureSlot, inputs: &Inputs) -> Result<GpuTexture, HostError> {
        let key = (slot.texture_type, slot.compares_depth);
        if let Some(texture) = inputs.textures.get(&slot.name).or_else(|| self.blanks.get(&key)) {
            return Ok(texture.clone());
        }
        // OpenGL reads opaque black from a sampler that has no texture.
        let black = Texture::new(Image::solid(slot.texture_type, [0, 0, 0, 255]));
        let mut blank = TextureCache::default().get(&self.device, &self.queue, &black, false)?;
        if slot.compares_depth {
            let dimension = Some(slot.texture_type.into());
            let descriptor = wgpu::TextureDescriptor {
                size: blank.view.texture().size(),
                texture_binding_view_dimension: dimension,
                ..util::texture_descriptor(
                    "blank depth",
                    (1, 1),
                    wgpu::TextureFormat::Depth32Float,
                    wgpu::TextureUsages::TEXTURE_BINDING,
                )
            };
            blank.view = self
                .device
                .create_texture(&descriptor)
                .create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() });
            blank.sampler = depth_sampler(&self.device, true, wgpu::FilterMode::Nearest);
        }
        Ok(self.blanks.entry(key).or_insert(blank).clone())
    }
}

/// Says what is too much, where wgpu would only name a binding.
fn require_room(translated: &TranslatedShader, limits: &wgpu::Limits) -> Result<(), inpass::Error> {
    let textures = translated
        .textures
        .iter()
        .filter(|slot| slot.visibility.contains(wgpu::ShaderStages::FRAGMENT))
        .count();
    let counts = [
        (
            "the number of a GLSL material's textures, with the 5 of lights and shadows,",
            textures + 5,
            limits.max_sampled_textures_per_shader_stage,
        ),
        (
            "the number of a GLSL material's samplers, with the 2 of shadows,",
            textures + 2,
            limits.max_samplers_per_shader_stage,
        ),
        (
            "the number of a GLSL material's vertex buffers, with the 1 of instances,",
            translated.attributes.len() + 1,
            limits.max_vertex_buffers,
        ),
    ];
    match counts.into_iter().find(|&(_, asked, limit)| asked > limit as usize) {
        Some((what, asked, limit)) => {
            Err(inpass::Error::TooLarge { what, asked: asked as u64, limit: limit.into() })
        }
        None => Ok(()),
    }
}

pub(super) fn depth_sampler(
    device: &wgpu::Device,
    compares: bool,
    filter: wgpu::FilterMode,
) -> wgpu::Sampler {
    device.create_sampler(&wgpu::SamplerDescriptor {
        label: Some("old depth"),
        compare: compares.then_some(wgpu::CompareFunction::LessEqual),
        mag_filter: filter,
        min_filter: filter,
        ..Default::default()
    })
}

fn layout_entries((slot, texture): (&TextureSlot, &GpuTexture)) -> [wgpu::BindGroupLayoutEntry; 2] {
    use wgpu::SamplerBindingType::{Comparison, Filtering, NonFiltering};

    let (sample_type, sampler_type) = match texture.view.texture().format().has_depth_aspect() {
        _ if slot.compares_depth => (wgpu::TextureSampleType::Depth, Comparison),
        true => (util::UNFILTERED, NonFiltering),
        false => (util::FILTERED, Filtering),
    };
    let texture = wgpu::BindingType::Texture {
        sample_type,
        view_dimension: slot.texture_type.into(),
        multisampled: false,
    };
    [(slot.binding, texture), (slot.binding + 1, wgpu::BindingType::Sampler(sampler_type))].map(
        |(binding, ty)| wgpu::BindGroupLayoutEntry { binding, visibility: slot.visibility, ty, count: None },
    )
}
