//! A GLSL material as one of `forward`'s.

use std::sync::{Arc, LazyLock};

use glam::Vec3;
use inpass::{
    DynamicLightingLogic, TechniqueDefLogic,
    forward::{
        self, Batch, CasterShape, Draw, GpuMesh, LightingShader, Program, ProgramDescriptor, ProgramSource,
    },
};

use super::{
    attributes::{attribute_names, get_attribute_mask},
    binding::{Binding, Inputs},
    caster::{self, caster_shape},
    context::{GlslContext, Probe, Shared},
    eye::{Clock, Eye},
    light_uniforms::{LIGHT_TYPES, PROBE_SUFFIXES, set_lights, set_probes, type_number},
    plan::{Plan, Step},
    post_technique::{Receiver, custom_post_shadow},
};
use crate::{
    HostError, LightMode, Look, Material, RenderState, ShadowMethod, Shadowing, TechniqueDef,
    TranslationOptions,
    host::{
        frame_state::{FrameState, GeometryFlags, LOOK_WGSL, SceneLight, SharedFrameState, bucket},
        mask,
        materials::{MaterialContext, MaterialShader, bucket_of},
    },
};

static LOOKUP: LazyLock<Arc<str>> = LazyLock::new(|| {
    let lights = DynamicLightingLogic.wgsl(None, 3);
    [&ProgramSource::library(), &lights, LOOK_WGSL, include_str!("../../../shaders/glsl/lookup.wgsl")]
        .join("\n")
        .into()
});

/// What a translation depends on, besides the material and the viewport's settings.
#[derive(Clone, PartialEq)]
struct VariantKey {
    /// See `get_attribute_mask`.
    attributes: u32,
    shadowing: Shadowing,
    static_light_counts: [usize; 3],
    has_ambient_light: bool,
}

struct Variant {
    key: VariantKey,
    binding: Binding,
    light_data_length: usize,
    /// Whether `binding` has the material's present values.
    is_current: bool,
    programs: Vec<(ProgramKey, Program)>,
}

#[derive(PartialEq)]
struct ProgramKey {
    step: Step,
    has_post_shadow: bool,
    state: forward::RenderState,
}

pub(crate) struct GlslShader {
    frame: SharedFrameState,
    context: GlslContext,
    inputs: Arc<Inputs>,
    technique: TechniqueDef,
    state: RenderState,
    displacement: f32,
    variants: Vec<Variant>,
    /// The frame's constants and probes that the variants were made for.
    look_constants: Vec<(&'static str, i32)>,
    probes: Vec<Probe>,
}

impl GlslShader {
    pub fn new(material: &Material, context: &mut MaterialContext) -> Result<Self, HostError> {
        let (mode, gamma_correction) = {
            let frame = context.frame.read();
            (frame.light_mode, frame.is_gamma_corrected)
        };
        let definition = material.get_material_def();
        let technique = definition.select_technique(TechniqueDef::DEFAULT_TECHNIQUE_NAME, mode)?;
        let inputs = Inputs::read(
            material,
            (&context.device, &context.queue),
            &mut context.textures,
            gamma_correction,
        )?;
        Ok(Self {
            frame: context.frame.clone(),
            context: context.glsl.clone(),
            displacement: material.get_displacement().unwrap_or(caster::may_displace(&inputs).into()),
            inputs: inputs.into(),
            technique: technique.clone(),
            state: material.render_state(technique),
            variants: Vec::new(),
            look_constants: Vec::new(),
            probes: Vec::new(),
        })
    }

    /// The index of the variant for `key`, bound to the present values.
    fn variant(
        &mut self,
        key: VariantKey,
        mesh: &GpuMesh,
        frame: &FrameState,
        shared: &mut Shared,
    ) -> Result<usize, HostError> {
        let found = self.variants.iter().position(|variant| variant.key == key);
        if let Some(index) = found.filter(|&index| self.variants[index].is_current) {
            return Ok(index);
        }
        let mode = self.technique.light_mode;
        let mut inputs = self.inputs.clone();
        for (probe, suffix) in self.probes.iter().zip(PROBE_SUFFIXES) {
            let textures =
                probe.textures.iter().map(|(name, texture)| (format!("{name}{suffix}"), texture.clone()));
            Arc::make_mut(&mut inputs).textures.extend(textures);
        }
        let options = TranslationOptions {
            batch_size: if mode == LightMode::MultiPass { 1 } else { frame.batch_size },
            static_light_counts: key.static_light_counts,
            probe_count: self.probes.len(),
            has_ambient_light: key.has_ambient_light,
            attributes: attribute_names(mesh),
            uniform_binding: (0, 1),
            texture_group: 2,
            shadowing: key.shadowing,
            shadow_lookup: LOOKUP.clone(),
            ..Default::default()
        };
        let light_data_length = options.light_data_length(mode);
        let previous = found.map(|index| self.variants.swap_remove(index));
        let binding = shared.binder.bind(
            &self.technique,
            &inputs,
            options,
            previous.as_ref().map(|own| &own.binding),
        )?;
        let previous = previous.filter(|own| Arc::ptr_eq(&own.binding.modules, &binding.modules));
        let programs = previous.map(|own| own.programs).unwrap_or_default();
        self.variants.push(Variant { key, binding, light_data_length, is_current: true, programs });
        Ok(self.variants.len() - 1)
    }

    fn follow_frame(&mut self, frame: &FrameState, shared: &Shared) {
        if self.look_constants != frame.constants {
            self.look_constants.clone_from(&frame.constants);
            self.variants.iter_mut().for_each(|variant| variant.programs.clear());
        }
        if self.technique.light_mode == LightMode::SinglePassAndImageBased && self.probes != shared.probes {
            self.probes.clone_from(&shared.probes);
            self.variants.iter_mut().for_each(|variant| variant.is_current = false);
        }
    }

    fn is_on(&self, constant: &str) -> bool {
        self.look_constants.contains(&(constant, 1))
    }

    fn key_for(&self, attributes: u32, lights: &[&SceneLight], ambient: Vec3, look: Look) -> VariantKey {
        let mode = self.technique.light_mode;
        let count = |kind| {
            lights.iter().filter(|light| mode == LightMode::StaticPass && light.values.kind == kind).count()
        };
        let is_per_light = look == Look::PerLight || self.is_on("LEGACY_NEW_SHADOWS");
        VariantKey {
            attributes,
            shadowing: if is_per_light { Shadowing::PerLight } else { Shadowing::Legacy },
            static_light_counts: LIGHT_TYPES.map(count),
            has_ambient_light: mode == LightMode::SinglePassAndImageBased && ambient != Vec3::ZERO,
        }
    }

    fn draw_batch(
        &mut self,
        frame: &mut forward::Frame,
        batch: &Batch,
        state: &FrameState,
        shared: &mut Shared,
    ) -> Result<(), HostError> {
        self.follow_frame(state, shared);
        let (mode, mesh, own_state) =
            (self.technique.light_mode, batch.mesh(), forward::RenderState::from(&self.state));
        let (clock, attributes) = (Clock::of(state), get_attribute_mask(mesh));
        let eye = Eye::new(&frame.view.camera, clock);
        let shows_only_shadows = self.is_on("LEGACY_SHOWS_FACTOR");
        let has_post_shadow = state.look == Look::Legacy
            && !shows_only_shadows
            && custom_post_shadow(&self.inputs.definition).is_some();
        let may_darken = self.is_on("LEGACY_OLD_SHADOWS") && !self.state.get_blend_mode().multiplies();
        let is_marked = mask::is_marked(state, bucket_of(batch), &own_state);

        for (number, (handle, object, bounds)) in (0..).zip(batch.objects()) {
            let flags = GeometryFlags::from(object.tint);
            let mut lights = if mode == LightMode::Disable {
                Vec::new()
            } else {
                shared.object_lights.get(state, handle, bounds, flags.scope)
            };
            if mode == LightMode::StaticPass {
                lights.sort_by_key(|light| type_number(&light.values));
            }
            let key = self.key_for(attributes, &lights, flags.ambient, state.look);
            let index = self.variant(key, mesh, state, shared)?;
            let variant = &mut self.variants[index];
            let method = variant.binding.block.layout.translated.shadow_method;
            let darkens = may_darken && (state.has_darkening || method == ShadowMethod::Darken);
            let mask = mask::cleared_channels(flags, &own_state).filter(|_| is_marked);
            let plan = Plan { mode, batch_size: state.batch_size, method, darkens, shows_only_shadows, mask };
            let passes = plan.passes(&lights);

            let (mut block, light_data_length) = (variant.binding.block.clone(), variant.light_data_length);
            eye.place(&mut block, object.transform);
            block.set("inpass_flags", || object.tint.w);
            block.set("inpass_is_sky", || f32::from(bucket_of(batch) == bucket::SKY));
            let mut draw = |step, uniforms: &[u8], objects| {
                let program = variant
                    .program(ProgramKey { step, has_post_shadow, state: own_state }, &self.look_constants);
                let material = Some(&variant.binding.texture_group);
                let bucket = matches!(step, Step::Mask(_)).then_some(bucket::RECEIVER_MASK);
                frame.draw(
                    batch,
                    Draw { material, uniforms, bucket, objects: Some(objects), ..Draw::new(&program) },
                )
            };
            for pass in &passes {
                if mode != LightMode::Disable {
                    set_lights(&mut block, mode, pass, eye.view, light_data_length);
                    block.set("g_AmbientLightColor", || {
                        if pass.step.has_ambient_light() { flags.ambient } else { Vec3::ZERO }.extend(1.0)
                    });
                }
                if mode == LightMode::SinglePassAndImageBased {
                    set_probes(&mut block, &self.probes, pass.step.has_ambient_light());
                }
                draw(pass.step, &block.bytes, number..number + 1)?;
            }
            if shared.is_preloading {
                let steps = Step::SHADING
                    .into_iter()
                    .filter(|&step| step != Step::Subtract || method != ShadowMethod::Darken);
                steps
                    .take(if mode == LightMode::Disable { 2 } else { usize::MAX })
                    .try_for_each(|step| draw(step, &block.bytes, 0..0))?;
            }
            if has_post_shadow && flags.receives {
                shared.receivers.push(Receiver::new(
                    &self.inputs,
                    mesh,
                    object.transform,
                    own_state.cull,
                    clock,
                ));
            }
        }
        Ok(())
    }
}

impl Variant {
    fn program(&mut self, key: ProgramKey, look_constants: &[(&'static str, i32)]) -> Program {
        if let Some((_, program)) = self.programs.iter().find(|(own, _)| *own == key) {
            return program.clone();
        }
        let Binding { modules, texture_entries, .. } = &self.binding;
        let method = modules.layout.translated.shadow_method;
        let darkening_step = match key.step {
            Step::First | Step::Add | Step::Subtract | Step::Mask(_) => 0,
            Step::Only => 1,
            Step::Darken => 2,
        };
        let own_constants = [
            ("LEGACY_DARKENING_STEP", darkening_step),
            ("LEGACY_TAKES_LIGHT", (method != ShadowMethod::Darken).into()),
            ("LEGACY_HAS_POST_SHADOW", key.has_post_shadow.into()),
            ("LEGACY_WRITES_DEPTH", key.state.depth_write.into()),
        ];
        let source = ProgramSource::Modules {
            vertex: modules.vertex.clone(),
            fragment: modules.fragment.clone(),
            has_library: true,
        };
        let program = Program::new(ProgramDescriptor {
            vertex_entry: "main".into(),
            fragment_entry: "main".into(),
            constants: [look_constants, &own_constants].concat(),
            attributes: modules.attributes.iter().copied().zip(0..).collect(),
            material_entries: texture_entries.clone(),
            state: key.step.state(key.state, method),
            ..ProgramDescriptor::new(modules.label.clone(), source)
        });
        self.programs.push((key, program.clone()));
        program
    }
}

impl MaterialShader for GlslShader {
    fn update(&mut self, material: &Material, context: &mut MaterialContext) -> Result<(), HostError> {
        let previous = std::mem::replace(self, Self::new(material, context)?);
        self.variants =
            previous.variants.into_iter().map(|variant| Variant { is_current: false, ..variant }).collect();
        (self.look_constants, self.probes) = (previous.look_constants, previous.probes);
        Ok(())
    }

    fn render_state(&self) -> RenderState {
        self.state
    }

    /// The author's vertex shader does its own skinning.
    fn wants_posed_mesh(&self) -> bool {
        false
    }
}

impl LightingShader for GlslShader {
    fn draw(&mut self, frame: &mut forward::Frame<'_>, batch: &Batch<'_>) -> Result<(), inpass::Error> {
        if self.technique.no_render {
            return Ok(());
        }
        let (state, context) = (self.frame.clone(), self.context.clone());
        let shared = &mut *context.lock();
        self.draw_batch(frame, batch, &state.read(), shared).map_err(|error| shared.fail(error))
    }

    fn caster(&mut self, _device: &wgpu::Device, mesh: &GpuMesh) -> Result<CasterShape, inpass::Error> {
        let shared = &mut *self.context.lock();
        caster_shape(&mut shared.binder, &self.technique, &self.inputs, mesh, &self.frame)
            .map_err(|error| shared.fail(error))
    }

    fn displacement(&self) -> f32 {
        self.displacement
    }
}
