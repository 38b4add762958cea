//! The pipelines that draw into the array.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use wgpu::{CompareFunction, TextureFormat};

use super::caster::{CasterProgram, Faces, VertexLayout};
use super::support::{self, UNFILTERED};
use crate::error::Error;
use crate::light::options::Bias;

const LABEL: &str = "inpass depth";
const FORMATS: [TextureFormat; 2] = [TextureFormat::Depth16Unorm, TextureFormat::Depth32Float];
/// Programs that no mesh uses are kept for the next that does, up to about this many.
const SPARE_PROGRAM_COUNT: usize = 64;

/// One pipeline for each format, so that a change of precision never compiles anything.
pub(super) struct PipelinePair([wgpu::RenderPipeline; 2]);

impl PipelinePair {
    pub fn get(&self, format: TextureFormat) -> &wgpu::RenderPipeline {
        &self.0[usize::from(format != FORMATS[0])]
    }
}

/// A program with an identifier that is cheap to compare.
pub(super) struct RegisteredProgram {
    pub id: u32,
    pub program: CasterProgram,
}

/// Everything that a caster pipeline depends on, besides the format.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct PipelineKey {
    program_id: u32,
    is_mirrored: bool,
    slope_bias_bits: u32,
}

impl PipelineKey {
    pub fn new(program: &RegisteredProgram, is_mirrored: bool, slope_bias: f32) -> Self {
        let is_mirrored = is_mirrored && program.program.faces != Faces::Both;
        Self { program_id: program.id, is_mirrored, slope_bias_bits: slope_bias.to_bits() }
    }
}

pub(super) struct DepthPipelines {
    pub clear: PipelinePair,
    pub copy: PipelinePair,
    pub copy_layout: wgpu::BindGroupLayout,
    programs: HashMap<CasterProgram, Arc<RegisteredProgram>>,
    next_program_id: u32,
    casters: FxHashMap<PipelineKey, PipelinePair>,
    /// The bits of each slope bias that every program has pipelines for.
    slope_biases: BTreeSet<u32>,
    pub created_count: usize,
}

impl DepthPipelines {
    pub fn new(device: &wgpu::Device) -> Self {
        let module = support::wgsl_module(device, LABEL, &[include_str!("../../shaders/depth_rect.wgsl")]);
        let entries =
            support::layout_entries(0, &[support::texture_array_type(UNFILTERED), support::NEAREST]);
        let copy_layout = support::group_layout(device, LABEL, &entries);
        let create_rect_pipelines = |vertex: &str, fragment: Option<&str>| {
            let program = CasterProgram {
                vertex: (module.clone(), vertex.to_owned()),
                fragment: fragment.map(|entry_point| (module.clone(), entry_point.to_owned())),
                bind_groups: fragment.iter().map(|_| copy_layout.clone()).collect(),
                vertex_buffers: Vec::new(),
                faces: Faces::Both,
            };
            let primitive = wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            };
            create_pipelines(
                device,
                &program,
                VertexLayout::instance_vectors(0, 2),
                primitive,
                (CompareFunction::Always, 0.0),
            )
        };
        Self {
            clear: create_rect_pipelines("clear", None),
            copy: create_rect_pipelines("copy_vertex", Some("copy_fragment")),
            copy_layout,
            programs: HashMap::new(),
            next_program_id: 0,
            casters: FxHashMap::default(),
            slope_biases: [Bias::default().slope.to_bits()].into(),
            created_count: 2 * FORMATS.len(),
        }
    }

    /// Builds a program's usual pipelines now, so that an error in it is reported to the call that added it.
    pub fn register(
        &mut self,
        device: &wgpu::Device,
        program: CasterProgram,
    ) -> Result<Arc<RegisteredProgram>, Error> {
        if let Some(registered) = self.programs.get(&program) {
            return Ok(registered.clone());
        }
        if self.programs.len() >= SPARE_PROGRAM_COUNT && self.programs.len().is_power_of_two() {
            let unused = self.programs.extract_if(|_, registered| Arc::strong_count(registered) == 1);
            let unused_ids: BTreeSet<_> = unused.map(|(_, registered)| registered.id).collect();
            self.casters.retain(|key, _| !unused_ids.contains(&key.program_id));
        }
        self.next_program_id = self.next_program_id.wrapping_add(1);
        let registered = Arc::new(RegisteredProgram { id: self.next_program_id, program: program.clone() });
        for bits in self.slope_biases.clone() {
            self.get_caster_pipelines(
                device,
                &registered,
                PipelineKey::new(&registered, false, f32::from_bits(bits)),
            )?;
        }
        self.programs.insert(program, registered.clone());
        Ok(registered)
    }

    /// Builds every program's pipelines for the biases in use, so that none is built when a caster first comes into
    /// a light's range.
    pub fn set_slope_biases(
        &mut self,
        device: &wgpu::Device,
        slope_biases: impl Iterator<Item = f32>,
    ) -> Result<(), Error> {
        let mut in_use = BTreeSet::from([Bias::default().slope.to_bits()]);
        slope_biases.for_each(|bias| _ = in_use.insert(bias.to_bits()));
        let previous = std::mem::replace(&mut self.slope_biases, in_use.clone());
        for &bits in in_use.difference(&previous) {
            for program in self.programs.values().cloned().collect::<Vec<_>>() {
                self.get_caster_pipelines(
                    device,
                    &program,
                    PipelineKey::new(&program, false, f32::from_bits(bits)),
                )?;
            }
        }
        // A bias that is being tuned with a slider would otherwise leave a pipeline behind for every value.
        if !previous.is_subset(&in_use) {
            self.casters.retain(|key, _| in_use.contains(&key.slope_bias_bits));
        }
        Ok(())
    }

    pub fn get_caster_pipelines(
        &mut self,
        device: &wgpu::Device,
        RegisteredProgram { program, .. }: &RegisteredProgram,
        key: PipelineKey,
    ) -> Result<&PipelinePair, Error> {
        if let Entry::Vacant(entry) = self.casters.entry(key) {
            let primitive = wgpu::PrimitiveState {
                front_face: if key.is_mirrored { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
                cull_mode: program.faces.to_cull_mode(),
                ..Default::default()
            };
            let depth_test = (CompareFunction::Greater, -f32::from_bits(key.slope_bias_bits));
            let create = || {
                create_pipelines(
                    device,
                    program,
                    VertexLayout::instance_vectors(12, 4),
                    primitive,
                    depth_test,
                )
            };
            entry.insert(support::checked(device, "a caster's program", create)?);
            self.created_count += FORMATS.len();
        }
        Ok(&self.casters[&key])
    }
}

fn create_pipelines(
    device: &wgpu::Device,
    program: &CasterProgram,
    instances: VertexLayout,
    primitive: wgpu::PrimitiveState,
    (compare, slope_scale): (CompareFunction, f32),
) -> PipelinePair {
    let layout = support::pipeline_layout(device, LABEL, &program.bind_groups);
    let buffers: Vec<_> =
        [&instances].into_iter().chain(&program.vertex_buffers).map(VertexLayout::borrowed).collect();
    PipelinePair(FORMATS.map(|format| {
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(LABEL),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: &program.vertex.0,
                entry_point: Some(&program.vertex.1),
                compilation_options: Default::default(),
                buffers: &buffers,
            },
            primitive,
            depth_stencil: Some(wgpu::DepthStencilState {
                format,
                depth_write_enabled: Some(true),
                depth_compare: Some(compare),
                stencil: Default::default(),
                bias: wgpu::DepthBiasState { slope_scale, ..Default::default() },
            }),
            multisample: Default::default(),
            fragment: program.fragment.as_ref().map(|(module, entry)| wgpu::FragmentState {
                module,
                entry_point: Some(entry),
                compilation_options: Default::default(),
                targets: &[],
            }),
            multiview_mask: None,
            cache: None,
        })
    }))
}
