use glam::Vec3;

use crate::assets::Texture;

/// Baked light from the surroundings, for [`SinglePassAndImageBased`](crate::LightMode::SinglePassAndImageBased)
/// techniques. Its area is a sphere.
#[derive(Clone, Debug, PartialEq)]
pub struct LightProbe {
    /// The sphere's centre, in world space.
    pub position: Vec3,
    /// Its radius. jME3's shaders need more than 1.
    pub radius: f32,
    /// `g_ShCoeffs`: the diffuse light as spherical harmonics, scaled as jME3 bakes them.
    #[doc(alias = "getShCoeffs")]
    pub sh_coefficients: [Vec3; 9],
    /// `g_PrefEnvMap`: a cube map whose mipmap levels are for rising roughness.
    #[doc(alias = "getPrefilteredEnvMap")]
    pub prefiltered_env_map: Texture,
    /// How many of those levels are filled.
    #[doc(alias = "getNbMipMaps")]
    pub level_count: u32,
    /// `g_IrradianceMap`: the cube map that shaders read in place of the harmonics before jME3 3.2.
    pub irradiance_map: Option<Texture>,
}
