//! A light's slices, each drawn whole into a texture.

use glam::{DVec4, Mat4, Vec4};
use inpass::{LightId, LightSource, PlannedSlice, PreShadowArrayRenderer, ViewId, util};

use super::PostPass;
use super::maps::{OLD_FACE_ORDER, opengl_from_reversed};
use crate::host::{ScreenDraw, ScreenPass};
use crate::{HostError, Target};

pub(super) const SOURCE: &[&str] = &[include_str!("../../shaders/slice.wgsl")];

/// A cascade's depth ends behind its last caster, but old shaders need receivers further back to be under 1 too.
const CASCADE_DEPTH_SHARE: f32 = 1.0 / 64.0;

/// A light's slices in jME3's order. One that shadows nothing is `None`.
pub(crate) fn slices_of(
    shadows: &PreShadowArrayRenderer,
    view: ViewId,
    light: LightId,
) -> Result<Vec<Option<&PlannedSlice>>, HostError> {
    let map = shadows.shadow_map(light)?;
    let is_cube = matches!(map.source(), LightSource::Cube { .. });
    let find = |old_index: usize| {
        let index = if is_cube { OLD_FACE_ORDER[old_index] } else { old_index };
        let is_it = |slice: &&PlannedSlice| {
            (slice.light, slice.index, slice.view.unwrap_or(view)) == (light, index, view)
        };
        shadows.plan().slices.iter().find(is_it)
    };
    Ok((0..map.slice_count()).map(find).collect())
}

pub(super) fn uniform_of(slice: Option<&PlannedSlice>, depth_scale: f32) -> [Vec4; 2] {
    slice.map_or([Vec4::ZERO; 2], |PlannedSlice { rect, light, has_depth_shells, .. }| {
        [
            (rect.origin.as_vec2(), rect.size.as_vec2()).into(),
            Vec4::new(rect.layer as f32, depth_scale, light.index() as f32, (*has_depth_shells).into()),
        ]
    })
}

/// One shadow map as jME3 had it: a whole 2D depth texture, with 0 nearest the light and the bottom row first.
#[derive(Clone, Debug)]
pub struct ShadowMapCopy {
    /// A `Depth32Float` texture of the light's map size.
    pub texture: wgpu::TextureView,
    /// From world space to OpenGL's clip space. Halve the result and add 0.5 to get u, v and the depth to compare.
    pub light_view_projection: Mat4,
    /// For a cascade, the view depth at which it ends. Otherwise infinity.
    pub split: f32,
}

/// Copies a light's slices out of the array, for a shader that expects a texture for each map.
pub struct ShadowMapCopies {
    pass: ScreenPass,
    copies: Vec<ShadowMapCopy>,
}

impl ShadowMapCopies {
    /// Takes no memory until its first [`update`](Self::update).
    pub fn new() -> Self {
        Self { pass: ScreenPass::new("copy_slice", SOURCE, None), copies: Vec::new() }
    }

    /// Records the copies of the pass's light, and returns them in jME3's order.
    #[doc(alias = "shadowMaps", alias = "lightViewProjectionsMatrices")]
    pub fn update(&mut self, pass: &mut PostPass) -> Result<&[ShadowMapCopy], HostError> {
        let slices = slices_of(pass.shadows, pass.view, pass.light)?;
        let size = pass.shadows.shadow_map(pass.light)?.options().size;
        let splits = pass.shadows.cascade_ends(pass.light, pass.view);
        self.copies.retain(|copy| copy.texture.texture().width() == size);
        self.copies.resize_with(slices.len(), || {
            let texture = util::attachment(
                pass.device,
                "shadow map",
                (size, size),
                wgpu::TextureFormat::Depth32Float,
                1,
            );
            ShadowMapCopy { texture, light_view_projection: Mat4::ZERO, split: 0.0 }
        });
        for (index, (copy, slice)) in self.copies.iter_mut().zip(slices).enumerate() {
            let is_cascade = slice.is_some_and(|slice| slice.clip_from_world.row(3) == DVec4::W);
            let scale = if is_cascade { CASCADE_DEPTH_SHARE } else { 1.0 };
            // An empty map takes every point to its middle, on the near plane.
            let empty = Mat4 { w_axis: Vec4::Z + Vec4::W, ..Mat4::ZERO };
            let squeeze =
                Mat4::from_cols(Vec4::X, Vec4::Y, Vec4::Z * scale, Vec4::new(0.0, 0.0, scale - 1.0, 1.0));
            copy.light_view_projection =
                squeeze * opengl_from_reversed(slice.map_or(empty, |slice| slice.clip_from_world.as_mat4()));
            copy.split = splits.get(index).copied().unwrap_or(f32::INFINITY);
            let draw = ScreenDraw {
                slot: index,
                uniform: &uniform_of(slice, scale),
                shadows: Some((pass.shadows, pass.view)),
                ..ScreenDraw::onto(Target::new(&copy.texture))
            };
            self.pass.draw(pass.device, pass.queue, pass.encoder, &draw)?;
        }
        Ok(&self.copies)
    }
}

impl Default for ShadowMapCopies {
    fn default() -> Self {
        Self::new()
    }
}
