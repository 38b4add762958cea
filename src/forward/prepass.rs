//! The depth prepass. It is drawn where the shading or the shadow triangles that it saves cost more than it does.

use super::commands::{CommandList, DrawState};
use super::frame::{Batch, Frame};
use super::mesh::{Attribute, Topology};
use super::pipelines::Variant;
use super::storage::Storage;
use super::visibility::{VisibleBatch, VisibleSet};
use crate::error::Error;
use crate::geometry::bounds::Bounds;
use crate::gpu::caster::Faces;

/// A triangle and a pixel of the prepass cost about as much as it saves for this many lights at one pixel.
const TRIANGLE_COST: f32 = 16.0;
const PIXEL_COST: f32 = 3.0;
/// About one in this many of the shadow triangles that can be culled is.
const TRIANGLES_PER_CULLED_TRIANGLE: f32 = 2.0;

pub(super) struct Prepass {
    pub commands: CommandList,
    /// The bounds of the receivers that it does not draw.
    pub other_receivers: Vec<Bounds>,
}

fn get_occluder_faces(storage: &Storage, visible: &VisibleBatch, batch: &Batch) -> Option<Faces> {
    let is_eligible = visible.is_in_first_pass
        && batch.mesh.topology() == Topology::Triangles
        && batch.mesh.vertex_count() > 0;
    storage.materials[visible.material].shader.occluder_faces().filter(|_| is_eligible)
}

fn get_variant(view_variant: Variant, batch: &Batch) -> Variant {
    Variant { is_mirrored: view_variant.is_mirrored != batch.is_mirrored, ..view_variant }
}

/// Whether a prepass is expected to make the frame faster. `lights_per_pixel` is the mean number that are shaded.
///
/// It builds the prepass's pipelines in either case, so that no change of lights does.
pub(super) fn is_prepass_worthwhile(
    storage: &Storage,
    visible: &VisibleSet,
    frame: &mut Frame,
    lights_per_pixel: f32,
) -> Result<bool, Error> {
    let mut triangle_count = 0.0;
    for visible_batch in &visible.batches {
        let batch = visible.get_batch(visible_batch, &storage.objects, &storage.meshes);
        if let Some(faces) = get_occluder_faces(storage, visible_batch, &batch) {
            frame.pipelines.get_prepass_pipeline(frame.device, get_variant(frame.variant, &batch), faces)?;
            triangle_count += (batch.mesh.element_count() / 3) as f32 * batch.slots.len() as f32;
        }
    }
    let pixel_count = frame.view.camera.size.as_vec2().element_product();
    let saves_shading = (lights_per_pixel - PIXEL_COST) * pixel_count > TRIANGLE_COST * triangle_count;
    let cost_in_triangles = triangle_count + pixel_count * PIXEL_COST / TRIANGLE_COST;
    let saves_triangles =
        frame.shadows.cullable_triangle_count() as f32 > TRIANGLES_PER_CULLED_TRIANGLE * cost_in_triangles;
    Ok(triangle_count > 0.0 && (saves_shading || saves_triangles))
}

impl Prepass {
    /// `commands` is an empty list for the view of `frame`.
    pub fn new(
        storage: &Storage,
        visible: &VisibleSet,
        frame: &mut Frame,
        mut commands: CommandList,
    ) -> Result<Self, Error> {
        let mut other_receivers = Vec::new();
        for visible_batch in &visible.batches {
            let batch = visible.get_batch(visible_batch, &storage.objects, &storage.meshes);
            let Some(faces) = get_occluder_faces(storage, visible_batch, &batch) else {
                other_receivers.extend(
                    batch.objects().filter(|(_, object, _)| object.receives).map(|(.., bounds)| bounds),
                );
                continue;
            };
            let variant = get_variant(frame.variant, &batch);
            let state = DrawState {
                pipeline: frame.pipelines.get_prepass_pipeline(frame.device, variant, faces)?,
                material: None,
                uniform_offset: 0,
                attributes: &[(Attribute::Position, 0)],
            };
            commands.push(
                frame.buffers,
                0,
                state,
                batch.mesh,
                batch.first_instance..batch.first_instance + batch.slots.len() as u32,
            );
        }
        Ok(Self { commands, other_receivers })
    }
}
