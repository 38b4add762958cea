//! `inpass check`.

use crate::support::{Folder, scene_path};

#[test]
fn check_passes_sound_materials() {
    let report = Folder::new().succeed(&["check", scene_path("assets").to_str().unwrap()]);
    assert!(
        report.contains("ok           MatDefs/Toon.j3md\n")
            && report.ends_with("9 ok, 0 unsupported, 0 error\n"),
        "{report}"
    );
}

#[test]
fn check_names_what_fails_and_why() {
    let folder = Folder::new();
    let definition = |extra: &str| {
        format!(
            "MaterialDef A {{\nMaterialParameters {{ Boolean Fancy; Texture2D Map }}\nTechnique {{\nVertexShader GLSL100 : lib/a.vert\n\
             FragmentShader GLSL100 : a.frag\nDefines {{ FANCY : Fancy }}\n{extra}\n}}\n}}"
        )
    };
    let pre_shadow =
        "}\nTechnique PreShadow {\nVertexShader GLSL100 : lib/a.vert\nFragmentShader GLSL100 : gone.frag";
    folder.write("game/Sound.j3md", definition(""));
    folder.write("game/Fancy.j3md", definition(""));
    folder.write("game/Furry.j3md", definition("GeometryShader GLSL150 : a.geom"));
    folder.write("game/Shadowless.j3md", definition(pre_shadow));
    folder.write("game/Fancy.j3m", "Material A : Fancy.j3md { MaterialParameters { Fancy : true } }");
    folder.write("game/Pictureless.j3m", "Material A : Sound.j3md { MaterialParameters { Map : gone.png } }");
    folder.write("game/Typo.j3m", "Material A : Sound.j3md { MaterialParameters { Fnacy : true } }");
    folder.write(
        "game/a.frag",
        "void main() {\n#ifdef FANCY\nsparkle();\n#endif\ngl_FragColor = vec4(1.0);\n}",
    );
    folder
        .write("library/lib/a.vert", "attribute vec4 inPosition;\nvoid main() { gl_Position = inPosition; }");
    folder.write("library/NotTried.j3md", "nonsense");

    let run = |arguments: &[&str]| {
        let output = folder.inpass(arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        String::from_utf8(output.stdout).unwrap()
    };
    insta::assert_snapshot!(run(&["check", "game", "library"]));
    let verdicts: serde_json::Value =
        serde_json::from_str(&run(&["check", "--json", "game", "library"])).unwrap();
    assert_eq!(verdicts[3], serde_json::json!({"material": "Sound.j3md", "status": "ok", "message": ""}));
    assert_eq!((&verdicts[0]["status"], &verdicts[1]["status"]), (&"error".into(), &"unsupported".into()));
    assert!(folder.fail(&["check", "nowhere"]).contains("can't read nowhere"));
}
