//! What a shadow class asks of the host for one frame.

use glam::Vec3;

use super::maps::{CameraShadowMap, WholeLamp};
use super::{AbstractShadowRenderer, Class, ShadowParameters};
use crate::host::LightValues;
use crate::{Camera, Geometry, Light, LightType};

/// How many times wider than its texels make it a kernel may be on a cascade. `kernels.wgsl` has the same limit.
const MAX_KERNEL_STRETCH: f32 = 4.0;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum LegacyMap {
    Cascades(inpass::DirectionalLight),
    Lamp(WholeLamp),
    Cameras(CameraShadowMap),
}

impl LegacyMap {
    pub fn options_mut(&mut self) -> &mut inpass::ShadowOptions {
        match self {
            Self::Cascades(map) => &mut map.shadow,
            Self::Lamp(map) => &mut map.options,
            Self::Cameras(map) => &mut map.options,
        }
    }
}

pub(crate) struct ShadowRequest {
    pub renderer: AbstractShadowRenderer,
    pub light: Light,
    pub map: LegacyMap,
    pub parameters: ShadowParameters,
    /// For each map of [`LegacyMap::Cameras`], the geometries that it was restricted to.
    pub occluders: Vec<Option<Vec<Geometry>>>,
    /// The light is the class's own, and stands for whichever of the scene's suns shines the same way.
    pub has_private_light: bool,
    pub fits_to_depth: bool,
    /// It comes after a filter that redraws the picture, so it can't be applied in-pass.
    pub follows_filter_pass: bool,
}

impl ShadowRequest {
    pub fn new(
        renderer: &AbstractShadowRenderer,
        light: &Light,
        map: LegacyMap,
        view_camera: &Camera,
    ) -> Self {
        Self {
            parameters: ShadowParameters {
                stretches_kernel: matches!(map, LegacyMap::Cascades(_)),
                ..renderer.parameters(light.get_type(), view_camera)
            },
            renderer: renderer.clone(),
            light: light.clone(),
            map,
            occluders: Vec::new(),
            has_private_light: false,
            fits_to_depth: false,
            follows_filter_pass: false,
        }
    }

    /// `None` if the light can shadow nothing in view.
    pub fn of_class(
        class: Class,
        renderer: &AbstractShadowRenderer,
        light: Light,
        camera: &Camera,
    ) -> Option<Self> {
        let (values, settings) = (light.values(), renderer.settings());
        let mut options = settings.options();
        if values.direction == Vec3::ZERO || (values.kind == LightType::Spot && values.outer_angle <= 0.0) {
            return None;
        }
        let z_extend = settings.z_extend().filter(|_| class != Class::Sdsm);
        let map = if values.kind == LightType::Directional {
            options.custom_reach = 1.0 + (options.custom_reach - 1.0) * MAX_KERNEL_STRETCH;
            LegacyMap::Cascades(inpass::DirectionalLight {
                direction: values.direction,
                splits: settings.nb_shadow_maps,
                lambda: settings.clamped_lambda(),
                distance: z_extend,
                // The kernels fade it, as they do a lamp's.
                fade_length: Some(0.0),
                shadow: options,
            })
        } else if z_extend.is_none_or(|far| reaches_view(&values, camera, far)) {
            // Its colour and inner angle must not make the core fit it again.
            let light = LightValues { color: Default::default(), inner_angle: 0.0, enabled: true, ..values };
            LegacyMap::Lamp(WholeLamp { light, options })
        } else {
            return None;
        };
        let mut request = Self::new(renderer, &light, map, camera);
        request.has_private_light = class == Class::Pssm;
        if class == Class::Sdsm {
            request.fits_to_depth = true;
            request.parameters =
                ShadowParameters { fade: None, backface_shadows: true, ..request.parameters };
            request.parameters.kernel_splits = [f32::MAX; 3];
        }
        Some(request)
    }

    pub fn reads_picture(&self) -> bool {
        self.renderer.0.post_pass.borrow().as_ref().is_some_and(|pass| pass.reads_picture())
    }

    /// Whether a pass after the scene applies it.
    pub fn has_post_pass(&self) -> bool {
        self.follows_filter_pass || self.renderer.0.post_pass.borrow().is_some()
    }
}

/// Whether a lamp's volume touches the view up to the depth `far`.
fn reaches_view(light: &LightValues, camera: &Camera, far: f32) -> bool {
    let mut shortened = *camera;
    shortened.set_frustum_far(far);
    light.radius <= 0.0 || shortened.sees(&light.volume())
}
