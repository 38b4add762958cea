//! How a scene is to be drawn.

use std::path::PathBuf;

use super::DrawError;
use crate::scene::{Filter, LightKind, Scene};

/// The choices that `render`, `bench` and `view` share.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct DrawOptions {
    /// The API to draw with
    #[arg(long, value_enum, default_value_t)]
    pub path: PathKind,
    /// What to show
    #[arg(long, value_enum, default_value_t)]
    pub show: Show,
    /// Draw the same scene pass with no shadow lookup
    #[arg(long)]
    pub no_shadows: bool,
    /// Draw every slice on every frame
    #[arg(long)]
    pub no_cache: bool,
    /// A folder or jar of jME3 assets, searched before the scene's own; can be repeated
    #[arg(long, value_name = "ROOT")]
    pub assets: Vec<PathBuf>,
    /// The filter of every light [default: the scene's]
    #[arg(long)]
    pub filter: Option<Filter>,
    /// Samples a pixel, 1 or 4 [default: 4 for the demo, otherwise 1]
    #[arg(long, value_name = "SAMPLES")]
    pub msaa: Option<u32>,
    /// Fit cascades to the depths of an earlier frame (SDSM)
    #[arg(long)]
    pub depth_fit: bool,
    /// Whether [`Show::Slices`] takes a corner of the scene's picture, and not the whole target.
    #[arg(skip)]
    pub slices_as_inset: bool,
}

/// The APIs that can draw a scene.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum PathKind {
    /// The new API, with light types and counts as data
    #[default]
    Core,
    /// The new API, with light counts compiled in
    Static,
    /// The old classes that the scene names, in the legacy look
    Legacy,
    /// The same, with each shadow removing only its own light
    LegacyPerLight,
    /// The same, with a real darkening pass for each light
    PostPass,
}

/// What a picture shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Show {
    /// The lit scene
    #[default]
    Color,
    /// The first shadowed light's visibility, as linear grey
    Visibility,
    /// The depth array
    Slices,
    /// The scene, tinted by cascade
    Cascades,
}

impl DrawOptions {
    /// Samples a pixel.
    pub(crate) fn samples(&self, scene: &Scene) -> u32 {
        self.msaa.unwrap_or(scene.msaa)
    }

    /// Whether the target is to be sRGB. Visibility and depth are numbers, not colours.
    pub(crate) fn is_srgb(&self, scene: &Scene) -> bool {
        let shows_numbers =
            self.show == Show::Visibility || (self.show == Show::Slices && !self.slices_as_inset);
        scene.srgb && !shows_numbers
    }

    /// The colour where nothing is drawn. Empty space is lit, as far as visibility goes.
    pub(crate) fn background(&self, scene: &Scene) -> glam::Vec3 {
        if self.show == Show::Visibility { glam::Vec3::ONE } else { scene.background }
    }

    /// The light that [`show`](Self::show) is about: the first with a shadow, but a sun first for cascades.
    pub(crate) fn shown_light(&self, scene: &Scene) -> Result<usize, DrawError> {
        let shadowed = scene.lights.iter().enumerate().filter(|(_, light)| light.shadow.is_some());
        let first = shadowed
            .min_by_key(|(_, light)| self.show == Show::Cascades && light.kind != LightKind::Directional);
        first.map(|(index, _)| index).ok_or_else(|| DrawError::NoShadowToShow(name_of(self.show)))
    }

    /// The asset roots, in search order.
    pub(crate) fn asset_roots<'a>(&'a self, scene: &'a Scene) -> impl Iterator<Item = &'a PathBuf> {
        self.assets.iter().chain(&scene.assets)
    }
}

/// A choice's name on the command line.
pub(crate) fn name_of(choice: impl clap::ValueEnum) -> String {
    choice.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}
