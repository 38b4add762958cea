//! The text of errors, and the limits that lead to them.

use inpass_legacy::MaterialError;

use super::{PLAIN_FRAGMENT_SHADER, definition, translate};

/// Each case's name and error. All must be of the kind that `is_expected` accepts.
fn report<S: AsRef<str>>(cases: &[(&str, &[(&str, S)])], is_expected: fn(&MaterialError) -> bool) -> String {
    let describe = |(name, files): &(&str, &[(&str, S)])| {
        let files: Vec<_> = files.iter().map(|(name, text)| (*name, text.as_ref())).collect();
        let error = translate(&files).map(drop).expect_err(name);
        assert!(is_expected(&error), "{name}: {error:?}");
        format!("== {name}\n{error}\n\n")
    };
    cases.iter().map(describe).collect()
}

fn is_invalid(error: &MaterialError) -> bool {
    matches!(error, MaterialError::Invalid(_))
}

#[test]
fn mistakes_in_material_files() {
    let cases: &[(&str, &[_])] = &[
        ("unknown type", &[("a.j3md", "MaterialDef A {\n MaterialParameters {\n  Colour Tint\n }\n}")]),
        (
            "too few numbers",
            &[("a.j3md", "MaterialDef A {\n MaterialParameters {\n  Color Tint : 1, 1, 1\n }\n}")],
        ),
        ("misspelt keyword", &[("a.j3md", "MaterialDef A {\n Technique {\n  Lightmode MultiPass\n }\n}")]),
        (
            "unknown blend mode",
            &[("a.j3m", "Material A : a.j3md {\n AdditionalRenderState { Blend Soft }\n}")],
        ),
        (
            "unknown parameter",
            &[("a.j3m", "Material A : a.j3md {\n MaterialParameters {\n  Tnit : 1\n }\n}")],
        ),
        ("missing definition", &[("a.j3m", "Material A : Gone.j3md {\n}")]),
        ("one brace too many", &[("a.j3m", "Material A : a.j3md {\n}\n}")]),
        ("retired definition", &[("a.j3md", "Exception Use B instead.\nMaterialDef A {}")]),
    ];
    insta::assert_snapshot!(report(cases, is_invalid));
}

#[test]
fn mistakes_in_shaders() {
    let cases: &[(&str, &[_])] = &[
        (
            "a type error two imports down",
            &[
                ("a.frag", "// One\n#import \"b.glsllib\"\nvoid main() { gl_FragColor = shade(); }"),
                ("b.glsllib", "\n\n#import \"c.glsllib\""),
                ("c.glsllib", "vec4 shade() {\n    /* Two\n    lines */\n    return vec3(1.0);\n}"),
            ],
        ),
        ("undeclared name", &[("a.frag", "#define TINT tnit\nvoid main() {\n    gl_FragColor = TINT;\n}")]),
        (
            "inside #for",
            &[("a.frag", "void main() {\n#for i=0..2 ( $0 )\n    gl_FragColor += layer$i;\n#endfor\n}")],
        ),
        ("missing semicolon", &[("a.frag", "void main() {\n    float a = 1.0\n    float b;\n}")]),
        ("missing brace", &[("a.frag", "void main() {\n    gl_FragColor = vec4(1.0);")]),
        ("open comment", &[("a.frag", "void main() {}\n/* and then")]),
        ("missing #endif", &[("a.frag", "#ifdef A\nvoid main() {}")]),
        ("#error", &[("a.frag", "#ifndef BANDS\n#error Set Bands first\n#endif")]),
        ("no main", &[("a.frag", "void mane() {}")]),
        ("missing import", &[("a.frag", "#import \"Common/ShaderLib/PBR.glsllib\"")]),
        ("import from outside", &[("a.frag", "#import \"../secret.glsllib\"")]),
        ("import cycle", &[("a.frag", "#import \"b.glsllib\""), ("b.glsllib", "#import \"a.frag\"")]),
        (
            "varyings that differ",
            &[
                ("a.vert", "varying vec3 tint;\nvoid main() { tint = vec3(1.0); gl_Position = vec4(1.0); }"),
                ("a.frag", "varying vec4 tint;\nvoid main() { gl_FragColor = tint; }"),
            ],
        ),
    ];
    insta::assert_snapshot!(report(cases, is_invalid));
}

#[test]
fn what_wgpu_cannot_do() {
    let with_statement = |statement: &str| {
        definition("", "GLSL150").replace("WorldParameters", &format!("{statement}\nWorldParameters"))
    };
    let varyings = "varying vec4 many[20];\nvoid main() { gl_Position = many[0]; }";
    let cases: &[(&str, &[(_, String)])] = &[
        ("geometry", &[("a.j3md", with_statement("GeometryShader GLSL150 : a.geom"))]),
        ("tessellation", &[("a.j3md", with_statement("TessellationControlShader GLSL400 : a.tsctrl"))]),
        ("shader nodes", &[("a.j3md", with_statement("FragmentShaderNodes { ShaderNode A {} }"))]),
        ("point sprites", &[("a.frag", "void main() { gl_FragColor = gl_PointCoord.xyxy; }".into())]),
        ("storage", &[("a.frag", format!("buffer Items {{ vec4 items[]; }};\n{PLAIN_FRAGMENT_SHADER}"))]),
        (
            "multisampling",
            &[("a.frag", "uniform sampler2DMS m_A;\nvoid main() { texelFetch(m_A, ivec2(0), 0); }".into())],
        ),
        ("varyings", &[("a.vert", varyings.into()), ("a.frag", varyings.replace("Position", "FragColor"))]),
    ];
    insta::assert_snapshot!(report(cases, |error| matches!(error, MaterialError::Unsupported(_))));
}

#[test]
fn runaway_input_is_refused_at_a_limit() {
    let chain =
        |link: fn(usize, usize) -> String| (1..=40).map(|index| link(index, index - 1)).collect::<String>();
    let nested = |open: &str, middle: &str, close: &str, depth| {
        [&open.repeat(depth), middle, &close.repeat(depth)].concat()
    };
    let in_main = |code: String| format!("void main() {{\n{code};\n}}");
    let shaders = [
        ("doubling macros", chain(|own, last| format!("#define M{own} M{last} M{last}\n")) + "M40"),
        ("doubling arguments", format!("#define D(x) x x\n{}", nested("D(", "a", ")", 40))),
        ("doubling names", format!("#define P(x) x##x\n#define D(x) P(x)\n{}", nested("D(", "a", ")", 40))),
        ("nested macro calls", format!("#define I(x) x\n{}", nested("I(", "a", ")", 100))),
        ("a long loop", format!("#for i=0..4000000000 ( $0 )\n{}\n#endfor", "x".repeat(1000))),
        ("nested loops", nested("#for i=0..1 ( $0 )\n", "", "#endfor\n", 20)),
        ("nested blocks", in_main(nested("{", "", "}", 1000))),
        ("a long sum", in_main("1 + ".repeat(20_000) + "1")),
        (
            "a huge array",
            in_main("float a[10000000]; a[int(gl_FragCoord.x)] = 1.0; gl_FragColor.r = a[1]".into()),
        ),
        ("a huge uniform", format!("uniform vec4 m_A[100000];\n{}", in_main("gl_FragColor = m_A[0]".into()))),
        (
            "doubling calls",
            format!(
                "void f0() {{}}\n{}",
                chain(|own, last| format!("void f{own}() {{ f{last}(); f{last}(); }}\n"))
            ) + &in_main("f40()".into()),
        ),
    ];
    let mut cases: Vec<_> =
        shaders.into_iter().map(|(name, shader)| (name, vec![("a.frag".to_owned(), shader)])).collect();
    let imports =
        (0..100).map(|index| (format!("{index}.glsllib"), format!("#import \"{}.glsllib\"", index + 1)));
    cases.push((
        "nested imports",
        imports.chain([("a.frag".into(), "#import \"0.glsllib\"".into())]).collect(),
    ));
    cases.push(("nested statements", vec![("a.j3md".into(), "A {".repeat(1000))]));
    cases.push(("a huge file", vec![("a.frag".into(), " ".repeat(5 << 20))]));

    let first_line = |(name, files): &(&str, Vec<(String, String)>)| {
        let files: Vec<_> = files.iter().map(|(name, text)| (name.as_str(), text)).collect();
        format!(
            "{name}: {}\n",
            translate(&files).map(drop).expect_err(name).to_string().lines().next().unwrap()
        )
    };
    insta::assert_snapshot!(cases.iter().map(first_line).collect::<String>());
}
