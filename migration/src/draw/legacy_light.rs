//! A scene's lights, and the old classes that it names for them.

use inpass_legacy::{
    AbstractShadowFilter, AbstractShadowRenderer, AssetManager, BasicShadowRenderer, DarkeningPass,
    DirectionalLight, DirectionalLightShadowRenderer, FilterPostProcessor, HostError, PointLight,
    PointLightShadowRenderer, PssmShadowRenderer, SceneProcessor, SdsmDirectionalLightShadowRenderer,
    SpotLight, SpotLightShadowRenderer, ViewPort,
};

use crate::scene::{self, LightKind, Shadow, ShadowClass};

/// The Java constructors have no default for either.
const DEFAULT_SIZE: u32 = 1024;
const DEFAULT_SPLITS: u32 = 3;

/// One of the scene's lights in the host.
pub(super) struct LegacyLight {
    light: Typed,
    /// Turns a class that has a direction in place of a light.
    aim_shadow: Option<Box<dyn Fn(glam::Vec3)>>,
}

enum Typed {
    Directional(DirectionalLight),
    Spot(SpotLight),
    Point(PointLight),
}

/// Where shadow classes go.
pub(super) struct Processors<'a> {
    pub assets: &'a AssetManager,
    pub view_port: &'a mut ViewPort,
    pub filters: &'a FilterPostProcessor,
    pub has_post_passes: bool,
}

impl LegacyLight {
    pub fn new(light: &scene::Light) -> Result<Self, HostError> {
        let typed = match light.kind {
            LightKind::Directional => Typed::Directional(DirectionalLight::new()),
            LightKind::Spot => {
                let spot = SpotLight::new();
                spot.set_spot_range(light.range)?;
                // glTF allows a right angle, and jME3 only what is under it.
                let under_right = |angle| if (1.57..1.571).contains(&angle) { 1.57 } else { angle };
                spot.set_spot_inner_angle(under_right(light.inner_angle))?;
                spot.set_spot_outer_angle(under_right(light.outer_angle))?;
                Typed::Spot(spot)
            }
            LightKind::Point => {
                let point = PointLight::new();
                point.set_radius(light.range)?;
                Typed::Point(point)
            }
        };
        let hosted = Self { light: typed, aim_shadow: None };
        hosted.light().set_color(light.color.extend(1.0));
        hosted.follow(light);
        Ok(hosted)
    }

    pub fn light(&self) -> &inpass_legacy::Light {
        match &self.light {
            Typed::Directional(light) => light,
            Typed::Spot(light) => light,
            Typed::Point(light) => light,
        }
    }

    /// Moves it to where `light` now is.
    pub fn follow(&self, light: &scene::Light) {
        match &self.light {
            Typed::Directional(sun) => sun.set_direction(light.direction),
            Typed::Spot(spot) => {
                spot.set_position(light.position);
                spot.set_direction(light.direction);
            }
            Typed::Point(point) => point.set_position(light.position),
        }
        self.aim_shadow.iter().for_each(|aim| aim(light.direction));
    }

    /// Attaches the class that `shadow` names, or else the light's renderer.
    pub fn add_shadow(&mut self, shadow: &Shadow, to: &mut Processors) -> Result<(), HostError> {
        let (size, splits) = (shadow.size.unwrap_or(DEFAULT_SIZE), shadow.splits.unwrap_or(DEFAULT_SPLITS));
        match (&self.light, shadow.class) {
            (Typed::Spot(spot), _) => {
                let renderer = SpotLightShadowRenderer::new(to.assets, size);
                renderer.set_light(spot);
                to.add(renderer, shadow);
            }
            (Typed::Point(point), _) => {
                let renderer = PointLightShadowRenderer::new(to.assets, size);
                renderer.set_light(point);
                to.add(renderer, shadow);
            }
            (Typed::Directional(sun), Some(ShadowClass::BasicShadowRenderer)) => {
                let renderer = BasicShadowRenderer::new(to.assets, size);
                renderer.set_direction(sun.get_direction());
                if to.has_post_passes {
                    renderer.set_post_shadow(DarkeningPass::new());
                }
                to.view_port.add_processor(renderer.clone());
                self.aim_shadow = Some(Box::new(move |direction| renderer.set_direction(direction)));
            }
            (
                Typed::Directional(sun),
                Some(ShadowClass::PssmShadowRenderer | ShadowClass::PssmShadowFilter),
            ) => {
                let renderer = PssmShadowRenderer::new(to.assets, size, splits);
                renderer.set_direction(sun.get_direction());
                shadow.lambda.inspect(|&lambda| renderer.set_lambda(lambda));
                to.add(renderer.clone(), shadow);
                self.aim_shadow = Some(Box::new(move |direction| renderer.set_direction(direction)));
            }
            (
                Typed::Directional(sun),
                Some(
                    ShadowClass::SdsmDirectionalLightShadowRenderer
                    | ShadowClass::SdsmDirectionalLightShadowFilter,
                ),
            ) => {
                let renderer = SdsmDirectionalLightShadowRenderer::new(to.assets, size, splits)?;
                renderer.set_light(sun);
                to.add(renderer, shadow);
            }
            (Typed::Directional(sun), _) => {
                let renderer = DirectionalLightShadowRenderer::new(to.assets, size, splits)?;
                renderer.set_light(sun);
                shadow.lambda.inspect(|&lambda| renderer.set_lambda(lambda));
                shadow.stabilize.inspect(|&stabilize| renderer.set_enabled_stabilization(stabilize));
                to.add(renderer, shadow);
            }
        }
        Ok(())
    }
}

impl Processors<'_> {
    fn add(
        &mut self,
        renderer: impl SceneProcessor + std::ops::Deref<Target = AbstractShadowRenderer>,
        shadow: &Shadow,
    ) {
        use ShadowClass::*;

        configure(&renderer, shadow);
        if self.has_post_passes {
            renderer.set_post_shadow(DarkeningPass::new());
        }
        match shadow.class {
            Some(
                DirectionalLightShadowFilter
                | SpotLightShadowFilter
                | PointLightShadowFilter
                | PssmShadowFilter
                | SdsmDirectionalLightShadowFilter,
            ) => self.filters.add_filter(AbstractShadowFilter::with_renderer(renderer)),
            _ => self.view_port.add_processor(renderer),
        }
    }
}

fn configure(renderer: &AbstractShadowRenderer, shadow: &Shadow) {
    shadow.intensity.inspect(|&intensity| renderer.set_shadow_intensity(intensity));
    shadow.z_extend.inspect(|&distance| renderer.set_shadow_z_extend(distance));
    shadow.fade_length.inspect(|&length| renderer.set_shadow_z_fade_length(length));
    shadow.edges_thickness.inspect(|&tenths| renderer.set_edges_thickness(tenths));
    shadow.back_faces.inspect(|&enabled| renderer.set_render_back_faces_shadows(enabled));
    shadow.compare.inspect(|&mode| renderer.set_shadow_compare_mode(mode));
    renderer.set_edge_filtering_mode(shadow.edge_filtering.unwrap_or_default());
}
