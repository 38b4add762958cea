//! Fixed-function state under jME3's names, and what it is in wgpu.

use strum::{EnumString, VariantNames};

/// Which faces are not drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, VariantNames)]
pub enum FaceCullMode {
    /// All are drawn.
    Off,
    /// Anticlockwise faces.
    Front,
    /// Clockwise faces.
    Back,
    /// None is drawn.
    FrontAndBack,
}

/// How a fragment's colour (s) is combined with the target's (d).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, VariantNames)]
pub enum BlendMode {
    /// s.
    Off,
    /// s + d.
    Additive,
    /// s + d × (1 − s.a).
    PremultAlpha,
    /// s × s.a + d.
    AlphaAdditive,
    /// s + d × (1 − s).
    Color,
    /// s × s.a + d × (1 − s.a).
    Alpha,
    /// As `Alpha`, with the alphas summed.
    AlphaSumA,
    /// s × d.
    Modulate,
    /// 2 × s × d.
    ModulateX2,
    /// s + d × (1 − s).
    Screen,
    /// s × (1 − d) + d × (1 − s).
    Exclusion,
    /// The factors and equations that were set one by one.
    Custom,
}

impl BlendMode {
    /// Whether it multiplies the picture, which shadows have darkened already.
    pub(crate) fn multiplies(self) -> bool {
        matches!(self, Self::Modulate | Self::ModulateX2)
    }
}

/// How the two weighted colours of [`BlendMode::Custom`] are combined.
#[doc(alias = "BlendEquationAlpha")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, VariantNames)]
pub enum BlendEquation {
    /// Source plus destination.
    Add,
    /// Source minus destination.
    Subtract,
    /// Destination minus source.
    ReverseSubtract,
    /// The smaller, unweighted.
    Min,
    /// The larger, unweighted.
    Max,
    /// For alpha: the same as for colour.
    InheritColor,
}

/// A factor of [`BlendMode::Custom`].
pub type BlendFunc = wgpu::BlendFactor;

/// When a fragment passes the depth test. Nearer is less, as in OpenGL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, VariantNames)]
#[expect(missing_docs, reason = "each compares the fragment's depth with the stored one as it says")]
pub enum TestFunction {
    Never,
    Equal,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    NotEqual,
    Always,
}

macro_rules! render_state {
    ($(#[doc = $doc:literal] $field:ident: $type:ty = $default:expr, $get:ident $java_get:literal $(, $set:ident $java_set:literal)?;)*) => {
        /// Culling, depth and blending. It remembers which settings were made, so that one state can overlay another.
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub struct RenderState {
            $($field: Option<$type>,)*
        }

        impl RenderState {
            $(
                #[doc = $doc]
                #[doc = concat!("The default is `", stringify!($default), "`.")]
                #[doc(alias = $java_get)]
                pub fn $get(&self) -> $type {
                    self.$field.unwrap_or($default)
                }

                $(
                    #[doc = concat!("Sets [`", stringify!($get), "`](Self::", stringify!($get), ").")]
                    #[doc(alias = $java_set)]
                    pub fn $set(&mut self, value: $type) {
                        self.$field = Some(value);
                    }
                )?
            )*

            /// This state, with every setting that was made in `additional` taken from there.
            #[doc(alias = "copyMergedTo")]
            #[must_use]
            pub fn overlaid_with(&self, additional: &Self) -> Self {
                Self { $($field: additional.$field.or(self.$field),)* }
            }
        }
    };
}

render_state! {
    /// Which faces are not drawn.
    face_cull: FaceCullMode = FaceCullMode::Back, get_face_cull_mode "getFaceCullMode", set_face_cull_mode "setFaceCullMode";
    /// Whether depth is tested. Without the test it is not written either.
    depth_test: bool = true, is_depth_test "isDepthTest", set_depth_test "setDepthTest";
    /// Whether depth is written.
    depth_write: bool = true, is_depth_write "isDepthWrite", set_depth_write "setDepthWrite";
    /// The depth test.
    depth_func: TestFunction = TestFunction::LessOrEqual, get_depth_func "getDepthFunc", set_depth_func "setDepthFunc";
    /// Whether colour is written.
    color_write: bool = true, is_color_write "isColorWrite", set_color_write "setColorWrite";
    /// How colour is blended.
    blend_mode: BlendMode = BlendMode::Off, get_blend_mode "getBlendMode", set_blend_mode "setBlendMode";
    /// The colour equation of [`BlendMode::Custom`].
    blend_equation: BlendEquation = BlendEquation::Add, get_blend_equation "getBlendEquation", set_blend_equation "setBlendEquation";
    /// The alpha equation of [`BlendMode::Custom`].
    blend_equation_alpha: BlendEquation = BlendEquation::InheritColor, get_blend_equation_alpha "getBlendEquationAlpha", set_blend_equation_alpha "setBlendEquationAlpha";
    /// The factors of [`BlendMode::Custom`]: source and destination for colour, then for alpha.
    blend_factors: [BlendFunc; 4] = [BlendFunc::One; 4], get_custom_blend_factors "getCustomSfactorRGB";
    /// The depth offset's slope factor and constant units.
    poly_offset: (f32, f32) = (0.0, 0.0), get_poly_offset "getPolyOffsetFactor";
    /// Whether only edges are drawn.
    wireframe: bool = false, is_wireframe "isWireframe", set_wireframe "setWireframe";
    /// The width of lines in pixels. wgpu draws them all one pixel wide.
    line_width: f32 = 1.0, get_line_width "getLineWidth", set_line_width "setLineWidth";
}

impl RenderState {
    /// Pushes fragments away from the camera by `factor` × slope + `units` × the smallest step of depth.
    #[doc(alias = "setPolyOffset")]
    pub fn set_poly_offset(&mut self, factor: f32, units: f32) {
        self.poly_offset = Some((factor, units));
    }

    /// Sets the factors of [`BlendMode::Custom`].
    #[doc(alias = "setCustomBlendFactors")]
    pub fn set_custom_blend_factors(
        &mut self,
        source_rgb: BlendFunc,
        destination_rgb: BlendFunc,
        source_alpha: BlendFunc,
        destination_alpha: BlendFunc,
    ) {
        self.blend_factors = Some([source_rgb, destination_rgb, source_alpha, destination_alpha]);
    }

    fn blend_state(&self) -> Option<wgpu::BlendState> {
        use wgpu::BlendFactor::*;

        let [source, destination] = match self.get_blend_mode() {
            BlendMode::Off => return None,
            BlendMode::Additive => [One, One],
            BlendMode::PremultAlpha => [One, OneMinusSrcAlpha],
            BlendMode::AlphaAdditive => [SrcAlpha, One],
            BlendMode::Color | BlendMode::Screen => [One, OneMinusSrc],
            BlendMode::Alpha | BlendMode::AlphaSumA => [SrcAlpha, OneMinusSrcAlpha],
            BlendMode::Modulate => [Dst, Zero],
            BlendMode::ModulateX2 => [Dst, Src],
            BlendMode::Exclusion => [OneMinusDst, OneMinusSrc],
            BlendMode::Custom => {
                let [source, destination, source_alpha, destination_alpha] = self.get_custom_blend_factors();
                let alpha_equation = match self.get_blend_equation_alpha() {
                    BlendEquation::InheritColor => self.get_blend_equation(),
                    own => own,
                };
                return Some(wgpu::BlendState {
                    color: blend_component(source, destination, self.get_blend_equation()),
                    alpha: blend_component(source_alpha, destination_alpha, alpha_equation),
                });
            }
        };
        let color = blend_component(source, destination, BlendEquation::Add);
        let sums_alpha = self.get_blend_mode() == BlendMode::AlphaSumA;
        Some(wgpu::BlendState {
            color,
            alpha: if sums_alpha { blend_component(One, One, BlendEquation::Add) } else { color },
        })
    }
}

/// wgpu can't cull both faces: skip the draw for [`FaceCullMode::FrontAndBack`].
impl From<&RenderState> for inpass::forward::RenderState {
    fn from(state: &RenderState) -> Self {
        use wgpu::CompareFunction as Compare;

        let (slope_scale, units) = state.get_poly_offset();
        Self {
            cull: match state.get_face_cull_mode() {
                FaceCullMode::Off => None,
                FaceCullMode::Front => Some(wgpu::Face::Front),
                FaceCullMode::Back | FaceCullMode::FrontAndBack => Some(wgpu::Face::Back),
            },
            blend: state.blend_state(),
            color_writes: if state.is_color_write() {
                wgpu::ColorWrites::ALL
            } else {
                wgpu::ColorWrites::empty()
            },
            depth_write: state.is_depth_test() && state.is_depth_write(),
            depth_compare: match state.get_depth_func() {
                _ if !state.is_depth_test() => Compare::Always,
                TestFunction::Never => Compare::Never,
                TestFunction::Equal => Compare::Equal,
                TestFunction::Less => Compare::Less,
                TestFunction::LessOrEqual => Compare::LessEqual,
                TestFunction::Greater => Compare::Greater,
                TestFunction::GreaterOrEqual => Compare::GreaterEqual,
                TestFunction::NotEqual => Compare::NotEqual,
                TestFunction::Always => Compare::Always,
            },
            // The limit leaves room to negate the bias and to add to it.
            depth_bias: wgpu::DepthBiasState {
                constant: units.clamp(-1e9, 1e9).round() as i32,
                slope_scale,
                clamp: 0.0,
            },
        }
    }
}

fn blend_component(
    source: BlendFunc,
    destination: BlendFunc,
    equation: BlendEquation,
) -> wgpu::BlendComponent {
    use wgpu::BlendOperation as Operation;

    // OpenGL ignores the factors of Min and Max, and wgpu wants them to be one.
    let (operation, src_factor, dst_factor) = match equation {
        BlendEquation::Add | BlendEquation::InheritColor => (Operation::Add, source, destination),
        BlendEquation::Subtract => (Operation::Subtract, source, destination),
        BlendEquation::ReverseSubtract => (Operation::ReverseSubtract, source, destination),
        BlendEquation::Min => (Operation::Min, BlendFunc::One, BlendFunc::One),
        BlendEquation::Max => (Operation::Max, BlendFunc::One, BlendFunc::One),
    };
    wgpu::BlendComponent { src_factor, dst_factor, operation }
}
