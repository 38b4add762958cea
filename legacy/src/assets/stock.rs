//! Stand-ins for the `Common/` files that materials use most, for games that bring no jME3 jar.

macro_rules! embed {
    ($($name:literal),* $(,)?) => {
        [$(($name, include_str!(concat!("../../assets/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = &embed![
    "Common/MatDefs/Light/Lighting.j3md",
    "Common/MatDefs/Misc/Unshaded.j3md",
    "Common/MatDefs/Shadow/PreShadow.vert",
    "Common/MatDefs/Shadow/PreShadow.frag",
    "Common/MatDefs/Shadow/PostShadow.vert",
    "Common/ShaderLib/BlinnPhongLighting.glsllib",
    "Common/ShaderLib/GLSLCompat.glsllib",
    "Common/ShaderLib/Instancing.glsllib",
    "Common/ShaderLib/Lighting.glsllib",
    "Common/ShaderLib/Skinning.glsllib",
];

pub(super) fn stand_in(name: &str) -> Option<&'static str> {
    FILES.iter().find(|(own, _)| *own == name).map(|(_, text)| *text)
}
