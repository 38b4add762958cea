//! The way in for darkening passes that run after the scene.

use glam::{Mat4, Vec4};
use inpass::{LightId, PreShadowArrayRenderer, ViewId};

use super::ShadowParameters;
use crate::host::{ScreenDraw, ScreenPass};
use crate::{HostError, Target};

/// A pass that applies one light's shadow to the finished picture, fed from the shared array.
///
/// In the host, give it to [`set_post_shadow`](super::AbstractShadowRenderer::set_post_shadow). In a renderer of
/// your own, fill a [`PostPass`] and call it after your scene pass.
pub trait PostPassShadow: 'static {
    /// Records the pass. It must load the target, and not clear it.
    #[doc(alias = "postFrame")]
    fn darken(&mut self, pass: &mut PostPass) -> Result<(), HostError>;

    /// Whether it binds the target as a texture. The host then draws the scene into a buffer of its own.
    fn reads_picture(&self) -> bool {
        false
    }
}

/// All that a [`PostPassShadow`] works with.
pub struct PostPass<'a> {
    /// The device.
    pub device: &'a wgpu::Device,
    /// For uploads.
    pub queue: &'a wgpu::Queue,
    /// Has the slices and the scene recorded already.
    pub encoder: &'a mut wgpu::CommandEncoder,
    /// The picture to darken.
    pub target: Target<'a>,
    /// The scene's depth, with the target's size and sample count. Bind it as an unfilterable float texture, and read
    /// it as [`inpass::util::texel_wgsl`] does.
    pub depth: &'a wgpu::TextureView,
    /// Like `depth` in size. Red is 0 where a renderer's shadow must not fall, and green where a filter's must not.
    /// With `None`, everything receives.
    pub receiver_mask: Option<&'a wgpu::TextureView>,
    /// Has the lookup's bind group, and the view's camera.
    pub shadows: &'a PreShadowArrayRenderer,
    /// The view that was drawn.
    pub view: ViewId,
    /// The light whose shadow it is.
    pub light: LightId,
    /// Its settings.
    pub parameters: ShadowParameters,
}

/// jME3's own post pass: it multiplies the picture by `1 − intensity × (1 − visibility)`. Each light needs its own.
pub struct DarkeningPass(ScreenPass);

impl DarkeningPass {
    /// A pass that builds its pipeline when it first draws.
    pub fn new() -> Self {
        let color = wgpu::BlendComponent {
            src_factor: wgpu::BlendFactor::Dst,
            dst_factor: wgpu::BlendFactor::Zero,
            operation: wgpu::BlendOperation::Add,
        };
        let source = &[ShadowParameters::WGSL, include_str!("../../shaders/darken.wgsl")];
        Self(ScreenPass::new("darken", source, Some(wgpu::BlendState { color, alpha: color })))
    }
}

impl Default for DarkeningPass {
    fn default() -> Self {
        Self::new()
    }
}

impl PostPassShadow for DarkeningPass {
    fn darken(&mut self, pass: &mut PostPass) -> Result<(), HostError> {
        let camera = pass.shadows.camera(pass.view)?;
        let rotation = Mat4 { w_axis: Vec4::W, ..camera.view_from_world };
        let from_clip = (camera.clip_from_view.as_dmat4() * rotation.as_dmat4()).inverse().as_mat4();
        let [first, second] =
            pass.parameters.to_vectors(&camera.with_size(pass.target.width(), pass.target.height()));
        let eye = camera.eye().extend(0.0);
        let rest = Vec4::new(
            pass.light.index() as f32,
            f32::from(!camera.is_reversed()),
            f32::from(pass.receiver_mask.is_some()),
            pass.target.sample_count() as f32,
        );
        let draw = ScreenDraw {
            uniform: &[
                from_clip.x_axis,
                from_clip.y_axis,
                from_clip.z_axis,
                from_clip.w_axis,
                first,
                second,
                rest,
                eye,
            ],
            textures: &[pass.depth, pass.receiver_mask.unwrap_or(pass.depth)],
            shadows: Some((pass.shadows, pass.view)),
            features: &pass.parameters.features(),
            ..ScreenDraw::onto(pass.target)
        };
        self.0.draw(pass.device, pass.queue, pass.encoder, &draw)
    }
}
