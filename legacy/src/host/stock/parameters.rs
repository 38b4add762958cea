//! What the built-in shader makes of a material's parameters.

use glam::{Vec2, Vec3, Vec4};

use crate::{BuiltIn, Material, ParamValue, Texture, TextureType};

/// The override that says whether each texture is there, in the order of their bindings.
pub(super) const TEXTURE_SWITCHES: [&str; 9] = [
    "HAS_DIFFUSE_MAP",
    "HAS_SPECULAR_MAP",
    "HAS_NORMAL_MAP",
    "HAS_HEIGHT_MAP",
    "HAS_ALPHA_MAP",
    "HAS_COLOR_RAMP",
    "HAS_LIGHT_MAP",
    "HAS_SPHERE_MAP",
    "HAS_CUBE_MAP",
];
pub(super) const DIFFUSE_SLOT: usize = 0;
pub(super) const ALPHA_SLOT: usize = 4;
pub(super) const CUBE_SLOT: usize = 8;

#[derive(Default)]
pub(super) struct Parameters {
    /// `Material` of `stock.wgsl`, but for the count of lights.
    pub uniforms: [Vec4; 6],
    pub textures: [Option<Texture>; 9],
    pub constants: Vec<(&'static str, i32)>,
    pub has_vertex_color: bool,
    pub is_vertex_lit: bool,
    pub alpha: f32,
    pub alpha_threshold: Option<f32>,
}

impl Parameters {
    pub fn read(material: &Material, kind: BuiltIn) -> Self {
        macro_rules! reader {
            ($variant:ident) => {
                |name: &str| {
                    if let Some(ParamValue::$variant(value)) = material.get_param(name) {
                        Some(value)
                    } else {
                        None
                    }
                }
            };
        }
        let (float, vector_2, vector_3) = (reader!(Float), reader!(Vector2), reader!(Vector3));
        let (color, texture) = (reader!(Vector4), reader!(Texture));
        let flag = |name: &str| reader!(Boolean)(name) == Some(true);

        let is_lit = kind == BuiltIn::Lighting;
        let [ambient, diffuse, specular] = match flag("UseMaterialColors") {
            true => ["Ambient", "Diffuse", "Specular"].map(|name| color(name).unwrap_or_default()),
            false => [Vec4::ONE, color("Color").unwrap_or(Vec4::ONE), Vec4::ZERO],
        };
        let (shininess, alpha_threshold) =
            (float("Shininess").unwrap_or_default(), float("AlphaDiscardThreshold"));
        let is_vertex_lit = flag("VertexLighting");
        let packed_height = texture("NormalMap").filter(|_| flag("PackedNormalParallax"));
        let environment = texture("EnvMap").filter(|_| !is_vertex_lit);
        let of_type = |wanted| environment.clone().filter(|texture| texture.get_type() == wanted);
        let fogs =
            [vector_2("LinearFog"), float("ExpFog").map(Vec2::splat), float("ExpSqFog").map(Vec2::splat)];
        let fog = (1..).zip(fogs).find_map(|(mode, values)| Some((mode, values?))).filter(|_| flag("UseFog"));
        let (fog_mode, fog_values) = fog.unwrap_or_default();
        let has_vertex_color = flag(if is_lit { "UseVertexColor" } else { "VertexColor" });
        let switches = [
            ("IS_LIT", is_lit),
            ("HAS_SPECULAR", shininess > 1.0 && specular.truncate() != Vec3::ZERO),
            ("HAS_REFLECTION", environment.is_some()),
            ("HAS_VERTEX_COLOR", has_vertex_color),
            ("HAS_SEPARATE_UV", flag("SeparateTexCoord")),
            ("HEIGHT_IS_ALPHA", packed_height.is_some()),
            ("IS_STEEP", flag("SteepParallax")),
            ("DISCARDS", alpha_threshold.is_some()),
            ("DESATURATES", float("DesaturationValue").is_some()),
        ];
        Self {
            uniforms: [
                ambient.with_w(alpha_threshold.unwrap_or_default()),
                diffuse,
                specular.with_w(shininess),
                vector_3("FresnelParams")
                    .unwrap_or_default()
                    .extend(float("ParallaxHeight").unwrap_or_default()),
                color("FogColor").unwrap_or_default().with_w(float("NormalType").unwrap_or(-1.0)),
                fog_values.extend(float("DesaturationValue").unwrap_or_default()).extend(0.0),
            ],
            textures: [
                texture(if is_lit { "DiffuseMap" } else { "ColorMap" }),
                texture("SpecularMap"),
                texture("NormalMap"),
                packed_height.or(texture("ParallaxMap")),
                texture("AlphaMap"),
                texture("ColorRamp"),
                texture("LightMap"),
                of_type(TextureType::TwoDimensional),
                of_type(TextureType::CubeMap),
            ],
            constants: switches
                .map(|(name, on)| (name, on.into()))
                .into_iter()
                .chain([("FOG", fog_mode)])
                .collect(),
            has_vertex_color,
            is_vertex_lit,
            alpha: diffuse.w,
            alpha_threshold,
        }
    }
}
