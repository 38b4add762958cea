//! Pipelines for programs. A program has one for each [`Variant`] that it has been drawn in.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use rustc_hash::FxHashMap;
use wgpu::CompareFunction;

use super::buffers::create_frame_layout;
use super::mesh::{Attribute, Topology};
use super::program::{Program, ProgramDescriptor, ProgramSource, RenderState};
use super::target::TargetFormat;
use crate::error::Error;
use crate::gpu::bindings::ShadowBindings;
use crate::gpu::caster::{Faces, VertexLayout};
use crate::gpu::renderer::PreShadowArrayRenderer;
use crate::gpu::support::{self, checked};
use crate::light::options::Filter;
use crate::lighting::light::LightCounts;
use crate::lighting::lists::LightLists;
use crate::lighting::logic::{DynamicLightingLogic, TechniqueDefLogic};

pub(super) const LIGHT_GROUP: u32 = 3;
/// So many programs that nobody holds keep their pipelines, since a material is often replaced by an equal one.
const SPARE_PROGRAMS: usize = 64;

/// Everything besides the program that a pipeline depends on. The lights are not among it unless the logic fixes
/// their counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    pub target: TargetFormat,
    pub is_reversed: bool,
    pub is_mirrored: bool,
    pub topology: Topology,
    pub fixed_counts: Option<LightCounts>,
    pub show: i32,
}

/// What of the lookup a frame needs. A program gets a pipeline for each at once, so that no change of lights or
/// filters compiles anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Lookup {
    /// With soft filters, and for shadows that are not their lights' own.
    General,
    Mixed,
    Directional,
    Punctual,
}

impl Lookup {
    pub fn choose(counts: LightCounts, has_own_shadows: bool, shadows: &PreShadowArrayRenderer) -> Self {
        let (mut has_directional, mut has_punctual) =
            (counts.directional > 0, counts.spot + counts.point > 0);
        let mut is_general = !has_own_shadows;
        for map in shadows.lights.values().map(|light| &light.map) {
            *(if map.source().punctual().is_some() { &mut has_punctual } else { &mut has_directional }) =
                true;
            is_general |= map.options().filter != Filter::Bilinear;
        }
        match (has_directional, has_punctual) {
            _ if is_general => Self::General,
            (true, true) => Self::Mixed,
            (_, false) => Self::Directional,
            (false, true) => Self::Punctual,
        }
    }
}

/// A [`Variant`], with what a renderer adds to it: the WGSL of its logic, and whether it has shadows.
#[derive(Clone, PartialEq, Eq, Hash)]
struct CacheKey {
    variant: Variant,
    lighting: Arc<str>,
    has_shadows: bool,
}

struct ProgramPipelines {
    /// Equal programs share an entry, so this need not be its key.
    last_drawn: Weak<ProgramDescriptor>,
    /// One for each [`Lookup`].
    variants: FxHashMap<CacheKey, [wgpu::RenderPipeline; 4]>,
}

#[derive(Default)]
struct CacheContents {
    /// By source and the WGSL of the logic.
    modules: HashMap<(ProgramSource, Arc<str>), wgpu::ShaderModule>,
    programs: HashMap<Program, ProgramPipelines>,
}

/// The shader modules and pipelines of programs. Clones share them, so that a further renderer compiles nothing anew.
#[derive(Clone, Default)]
pub struct PipelineCache(Arc<Mutex<CacheContents>>);

impl std::fmt::Debug for PipelineCache {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("PipelineCache").finish_non_exhaustive()
    }
}

/// One renderer's access to a [`PipelineCache`].
pub(super) struct Pipelines {
    pub logic: Box<dyn TechniqueDefLogic>,
    pub cache: PipelineCache,
    has_shadows: bool,
    /// The pipelines that were found in the cache, by the address of the program. The `Weak` keeps that unique.
    found: FxHashMap<(usize, Variant), (Weak<ProgramDescriptor>, [wgpu::RenderPipeline; 4])>,
    prepass: FxHashMap<(Variant, Faces), wgpu::RenderPipeline>,
    prepass_module: Option<wgpu::ShaderModule>,
    pub created_count: usize,
}

impl Pipelines {
    pub fn new(has_shadows: bool) -> Self {
        Self {
            logic: Box::new(DynamicLightingLogic),
            cache: PipelineCache::default(),
            has_shadows,
            found: FxHashMap::default(),
            prepass: FxHashMap::default(),
            prepass_module: None,
            created_count: 0,
        }
    }

    pub fn set_logic(&mut self, logic: Box<dyn TechniqueDefLogic>) {
        self.logic = logic;
        self.found.clear();
    }

    pub fn get(
        &mut self,
        device: &wgpu::Device,
        program: &Program,
        mut variant: Variant,
        lookup: Lookup,
    ) -> Result<&wgpu::RenderPipeline, Error> {
        let is_lit = program.descriptor().source.is_lit();
        variant.fixed_counts = variant.fixed_counts.filter(|_| is_lit);
        let address = std::ptr::from_ref(program.descriptor()).addr();
        if !self.found.contains_key(&(address, variant)) {
            if self.found.len() >= SPARE_PROGRAMS && self.found.len().is_power_of_two() {
                self.found.retain(|_, (program, _)| program.strong_count() > 0);
            }
            let lighting =
                if is_lit { self.logic.wgsl(variant.fixed_counts, LIGHT_GROUP) } else { String::new() };
            let key = CacheKey { variant, lighting: lighting.into(), has_shadows: self.has_shadows };
            let mut cache = self.cache.0.lock().unwrap_or_else(PoisonError::into_inner);
            let pipelines = cache.get(device, program, key, &mut self.created_count)?;
            self.found.insert((address, variant), (program.clones(), pipelines));
        }
        Ok(&self.found[&(address, variant)].1[lookup as usize])
    }

    pub fn get_prepass_pipeline(
        &mut self,
        device: &wgpu::Device,
        variant: Variant,
        faces: Faces,
    ) -> Result<&wgpu::RenderPipeline, Error> {
        const LABEL: &str = "inpass depth prepass";
        let key = (Variant { fixed_counts: None, show: 0, ..variant }, faces);
        if !self.prepass.contains_key(&key) {
            let parts = [include_str!("../../shaders/forward/prepass.wgsl"), &ProgramSource::library()];
            let module =
                self.prepass_module.get_or_insert_with(|| support::wgsl_module(device, LABEL, &parts));
            let program = ProgramDescriptor {
                attributes: vec![(Attribute::Position, 0)],
                state: RenderState { cull: faces.to_cull_mode(), ..Default::default() },
                ..ProgramDescriptor::new(LABEL, ProgramSource::Unlit("".into()))
            };
            let layout = support::pipeline_layout(device, LABEL, [&create_frame_layout(device)]);
            self.prepass.insert(
                key,
                checked(device, LABEL, || {
                    create_pipeline(device, &program, variant, &layout, (module, None), &[])
                })?,
            );
            self.created_count += 1;
        }
        Ok(&self.prepass[&key])
    }
}

impl CacheContents {
    fn get(
        &mut self,
        device: &wgpu::Device,
        program: &Program,
        key: CacheKey,
        created_count: &mut usize,
    ) -> Result<[wgpu::RenderPipeline; 4], Error> {
        if let Some(entry) = self.programs.get_mut(program) {
            entry.last_drawn = program.clones();
            if let Some(pipelines) = entry.variants.get(&key) {
                return Ok(pipelines.clone());
            }
        }
        self.drop_spare_programs();
        let pipelines = self.create_pipelines(device, program.descriptor(), &key)?;
        *created_count += pipelines.iter().collect::<HashSet<_>>().len();
        let create_entry =
            || ProgramPipelines { last_drawn: program.clones(), variants: FxHashMap::default() };
        self.programs
            .entry(program.clone())
            .or_insert_with(create_entry)
            .variants
            .insert(key, pipelines.clone());
        Ok(pipelines)
    }

    fn drop_spare_programs(&mut self) {
        let is_held = |key: &Program, entry: &ProgramPipelines| {
            entry.last_drawn.strong_count() > usize::from(entry.last_drawn.ptr_eq(&key.clones()))
        };
        if self.programs.iter().filter(|(key, entry)| !is_held(key, entry)).count() >= SPARE_PROGRAMS {
            self.programs.retain(|key, entry| is_held(key, entry));
            #[allow(clippy::mutable_key_type, reason = "a module is hashed by its identity")]
            let sources: HashSet<_> =
                self.programs.keys().map(|program| &program.descriptor().source).collect();
            self.modules.retain(|(source, _), _| sources.contains(source));
        }
    }

    fn get_modules(
        &mut self,
        device: &wgpu::Device,
        program: &ProgramDescriptor,
        lighting: &Arc<str>,
    ) -> Result<[wgpu::ShaderModule; 2], Error> {
        let key = (program.source.clone(), lighting.clone());
        let source = match (&program.source, self.modules.get(&key)) {
            (ProgramSource::Modules { vertex, fragment, .. }, _) => {
                return Ok([vertex.clone(), fragment.clone()]);
            }
            (_, Some(module)) => return Ok([module.clone(), module.clone()]),
            (ProgramSource::Lit(source) | ProgramSource::Unlit(source), None) => source,
        };
        // The material's own text comes first, so that the line numbers in an error are its own.
        let parts = [source.as_ref(), &ProgramSource::library(), lighting];
        let module =
            checked(device, &program.label, || support::wgsl_module(device, &program.label, &parts))?;
        self.modules.insert(key, module.clone());
        Ok([module.clone(), module])
    }

    fn create_pipelines(
        &mut self,
        device: &wgpu::Device,
        program: &ProgramDescriptor,
        &CacheKey { variant, ref lighting, has_shadows }: &CacheKey,
    ) -> Result<[wgpu::RenderPipeline; 4], Error> {
        let [vertex, fragment] = &self.get_modules(device, program, lighting)?;
        let has_library = !matches!(program.source, ProgramSource::Modules { has_library: false, .. });
        let is_own = |name: &str| program.constants.iter().any(|(own, _)| *own == name);
        let constants = |lookup: Lookup| {
            let library = [
                ("INPASS_SHADOWS", has_shadows.into()),
                ("INPASS_SOFT_FILTERS", (lookup == Lookup::General).into()),
                // A program that pins the filters has no general pipeline to fall back on.
                ("INPASS_OWN_SHADOWS", (!is_own("INPASS_SOFT_FILTERS")).into()),
                ("INPASS_SUNS", (lookup != Lookup::Punctual).into()),
                ("INPASS_LAMPS", (lookup != Lookup::Directional).into()),
                ("INPASS_SHOW", variant.show),
            ];
            let all =
                library.iter().filter(|(name, _)| has_library && !is_own(name)).chain(&program.constants);
            all.map(|&(name, value)| (name, f64::from(value))).collect::<Vec<_>>()
        };
        checked(device, &program.label, || {
            let shadow_layout =
                support::group_layout(device, &program.label, &ShadowBindings::group(1).layout_entries());
            let frame_layout = create_frame_layout(device);
            let material_layout = support::group_layout(device, &program.label, &program.material_entries);
            let light_layout =
                program.source.has_light_lists().then(|| LightLists::bind_group_layout(device));
            let groups = [&frame_layout, &shadow_layout, &material_layout].into_iter().chain(&light_layout);
            let layout = support::pipeline_layout(device, &program.label, groups);
            let build = |lookup| {
                create_pipeline(
                    device,
                    program,
                    variant,
                    &layout,
                    (vertex, Some(fragment)),
                    &constants(lookup),
                )
            };
            let usual = build(Lookup::Mixed);
            let walks_any_lights = program.source.is_lit() && variant.fixed_counts.is_none();
            let special = |lookup, is_worth_it: bool| {
                let differs = constants(lookup) != constants(Lookup::Mixed);
                if is_worth_it && differs { build(lookup) } else { usual.clone() }
            };
            [
                special(Lookup::General, has_shadows),
                usual.clone(),
                special(Lookup::Directional, walks_any_lights),
                special(Lookup::Punctual, walks_any_lights),
            ]
        })
    }
}

fn create_pipeline(
    device: &wgpu::Device,
    program: &ProgramDescriptor,
    variant: Variant,
    layout: &wgpu::PipelineLayout,
    (vertex, fragment): (&wgpu::ShaderModule, Option<&wgpu::ShaderModule>),
    constants: &[(&str, f64)],
) -> wgpu::RenderPipeline {
    let state = program.state;
    let mesh_layouts = program.attributes.iter().map(|&(name, location)| name.layout(location));
    let layouts: Vec<_> = [VertexLayout::instance_vectors(11, 5)].into_iter().chain(mesh_layouts).collect();
    let options = |constants| wgpu::PipelineCompilationOptions { constants, ..Default::default() };
    let bias = if variant.topology == Topology::Triangles { state.depth_bias } else { Default::default() };
    let (depth_compare, bias) =
        if variant.is_reversed { reversed(state.depth_compare, bias) } else { (state.depth_compare, bias) };
    let targets = &[Some(wgpu::ColorTargetState {
        format: variant.target.color,
        blend: state.blend,
        write_mask: state.color_writes,
    })];
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(&program.label),
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module: vertex,
            entry_point: Some(&program.vertex_entry),
            compilation_options: options(if Some(vertex) == fragment { constants } else { &[] }),
            buffers: &layouts.iter().map(VertexLayout::borrowed).collect::<Vec<_>>(),
        },
        primitive: wgpu::PrimitiveState {
            topology: variant.topology.into(),
            front_face: if variant.is_mirrored { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
            cull_mode: state.cull,
            ..Default::default()
        },
        depth_stencil: Some(wgpu::DepthStencilState {
            format: variant.target.depth,
            depth_write_enabled: Some(state.depth_write),
            depth_compare: Some(depth_compare),
            stencil: Default::default(),
            bias,
        }),
        multisample: wgpu::MultisampleState { count: variant.target.samples, ..Default::default() },
        fragment: fragment.map(|module| wgpu::FragmentState {
            module,
            entry_point: Some(&program.fragment_entry),
            compilation_options: options(constants),
            targets,
        }),
        multiview_mask: None,
        cache: None,
    })
}

fn reversed(compare: CompareFunction, bias: wgpu::DepthBiasState) -> (CompareFunction, wgpu::DepthBiasState) {
    let compare = match compare {
        CompareFunction::Less => CompareFunction::Greater,
        CompareFunction::LessEqual => CompareFunction::GreaterEqual,
        CompareFunction::Greater => CompareFunction::Less,
        CompareFunction::GreaterEqual => CompareFunction::LessEqual,
        symmetric => symmetric,
    };
    (
        compare,
        wgpu::DepthBiasState { constant: -bias.constant, slope_scale: -bias.slope_scale, clamp: -bias.clamp },
    )
}
