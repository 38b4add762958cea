//! Names that meant something else, or nothing, in the GLSL that materials were written in.

use super::{
    Stage,
    fault::Fault,
    token::{Kind, Token},
};

/// What the material's `main` is called once the wrapper has its place.
pub(super) const MATERIAL_MAIN: &str = "material_main";

/// Qualifiers of later versions. Where no other word follows, they are the author's names.
const LATER_QUALIFIERS: &[&str] = &[
    "buffer",
    "centroid",
    "coherent",
    "flat",
    "noperspective",
    "patch",
    "precise",
    "readonly",
    "restrict",
    "sample",
    "shared",
    "smooth",
    "volatile",
    "writeonly",
];

/// Words that later versions, Vulkan or the translation reserve, and that can only be the author's names.
const LATER_KEYWORDS: &[&str] = &[
    "active",
    "common",
    "filter",
    "fixed",
    "half",
    "input",
    "output",
    "partition",
    "resource",
    "sampler",
    "samplerShadow",
    "subroutine",
    "superp",
    "uniforms",
    "Uniforms",
];

/// Functions and types that the translation writes into the author's code. No variable may hide them.
const WRITTEN_NAMES: &[&str] = &[
    "clamp",
    "cross",
    "dFdx",
    "dFdy",
    "dot",
    "inversesqrt",
    "layout",
    "texture",
    "texture1D",
    "texture2D",
    "texture2DArray",
    "texture3D",
    "textureBuffer",
    "textureCube",
    "textureGrad",
    "textureLod",
    "textureProj",
];

/// Built-in variables that `prelude.glsl` declares, with `inpass_` for `gl_`.
const REPLACED_BUILT_INS: &[&str] = &[
    "BackColor",
    "ClipVertex",
    "DepthRange",
    "FogFragCoord",
    "FragColor",
    "FragCoord",
    "FragData",
    "FragDepth",
    "FrontColor",
    "ModelViewMatrix",
    "ModelViewProjectionMatrix",
    "Normal",
    "NormalMatrix",
    "PointSize",
    "ProjectionMatrix",
    "TexCoord",
    "TextureMatrix",
];

/// Built-in functions of later versions, which older shaders and the prelude define for themselves.
pub(super) const LATER_FUNCTIONS: &[&str] = &[
    "acosh",
    "asinh",
    "atanh",
    "cosh",
    "determinant",
    "fma",
    "frexp",
    "inverse",
    "isinf",
    "isnan",
    "ldexp",
    "modf",
    "outerProduct",
    "round",
    "roundEven",
    "sinh",
    "tanh",
    "transpose",
    "trunc",
    "packUnorm4x8",
    "unpackUnorm4x8",
];

/// Gives the author's words the names that they have in the translation.
pub(super) fn rename_words(tokens: &mut [Token], stage: Stage) -> Result<(), Fault> {
    for index in 0..tokens.len() {
        let following = tokens.get(index + 1).map(|token| token.kind);
        let token = &mut tokens[index];
        let word = token.text.as_str();
        let is_authors = LATER_KEYWORDS.contains(&word)
            || LATER_QUALIFIERS.contains(&word) && following != Some(Kind::IDENT_KW)
            || WRITTEN_NAMES.contains(&word) && following != Some(Kind::LPAREN);
        let renamed = match word.strip_prefix("gl_") {
            Some(name) => built_in(name, stage)
                .map_err(|why| Fault::unsupported(token.line, format!("{word}: {why}")))?,
            None if is_authors => format!("{word}_"),
            None if word == "main" => MATERIAL_MAIN.to_owned(),
            None => continue,
        };
        token.text = renamed.into();
    }
    Ok(())
}

fn built_in(name: &str, stage: Stage) -> Result<String, &'static str> {
    Ok(match name {
        "PointCoord" => return Err("wgpu draws points one pixel wide; draw quads instead"),
        "ClipDistance" => {
            return Err("most devices have no clip planes; discard in the fragment shader instead");
        }
        "PrimitiveID" | "SampleID" | "SamplePosition" | "SampleMask" | "SampleMaskIn" | "Layer" => {
            return Err("it is not available on every device");
        }
        "VertexID" => "gl_VertexIndex".to_owned(),
        "InstanceID" | "InstanceIDARB" => "inpass_InstanceID".to_owned(),
        "Color" if stage == Stage::Fragment => "inpass_FrontColor".to_owned(),
        "Color" => "inpass_Color".to_owned(),
        _ if name.starts_with("MultiTexCoord") => "inpass_MultiTexCoord".to_owned(),
        _ if REPLACED_BUILT_INS.contains(&name) => format!("inpass_{name}"),
        _ => format!("gl_{name}"),
    })
}

/// `textureLod` for `texture2DLodEXT`, and so on for every lookup whose name had the sampler's shape in it.
pub(super) fn modern_name(name: &str) -> Option<String> {
    let (modern, rest) = [
        ("texture", "texture"),
        ("shadow", "texture"),
        ("texelFetch", "texelFetch"),
        ("textureSize", "textureSize"),
    ]
    .into_iter()
    .find_map(|(old, modern)| {
        let shaped = name.strip_prefix(old)?;
        Some((
            modern,
            ["2DArray", "2D", "3D", "Cube"].into_iter().find_map(|shape| shaped.strip_prefix(shape))?,
        ))
    })?;
    Some(format!("{modern}{}", rest.trim_end_matches("EXT").trim_end_matches("ARB")))
}
