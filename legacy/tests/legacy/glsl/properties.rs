//! Seeded random input: it loads, or gets an error that points into a file. It never panics.

use inpass_legacy::{LightMode, MaterialError};
use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
    test_runner::{Config, RngSeed},
};

use super::{assets_around, definition, translate};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() }
}

/// Text made of the `|`-separated `pieces`, in any order.
fn soup(pieces: &'static str, most: usize) -> impl Strategy<Value = String> {
    vec(select(pieces.split('|').collect::<Vec<_>>()), 0..most).prop_map(|pieces| pieces.join(" "))
}

fn is_orderly<T>(outcome: Result<T, MaterialError>) -> bool {
    match outcome {
        Ok(_) | Err(MaterialError::NoTechnique { .. }) => true,
        Err(MaterialError::Invalid(own) | MaterialError::Unsupported(own)) => {
            own.location.line > 0 && !own.message.contains("panicked")
        }
        Err(_) => false,
    }
}

const MATERIAL_PIECES: &str = "MaterialDef A {|Material A : a.j3md {|MaterialParameters {|Technique {|Defines {|\
    RenderState {|{|}|}|;|\n|\n|:|//|Float X|Color X|Texture2D X|-LINEAR|(|X|1|0.5f|true|Flip|\"|WrapRepeat_|é|\
    VertexShader GLSL100 : a.vert|FragmentShader|LightMode|Blend Alpha|PolyOffset";

const DIRECTIVE_PIECES: &str = "\n|\n|\n|\n#import \"b.glsllib\"\n|\n#import|\n#for i=0..3 ( $0 )\n|\n#for|\n#endfor\n|$i|\
    \n#struct S\n|\n#endstruct\n|\n#define A|\n#define F(x, y)|\n#undef A|\n#if|\n#ifdef A\n|\n#elif|\n#else\n|\n#endif\n|\
    defined|A|F(|x|##|(|)|,|1|0|/|<<|\\\n|/*|*/|//|\"";

const SHADER_PIECES: &str = "uniform|varying|const|out|struct|float|vec3|mat2|bool|sampler2D|[|]|[2]|{|}|(|)|,|;|=|\
    +|?|:|0|1.0|tint|sample|main|gl_FragCoord|texture2D|return|discard|switch|case 1:|for|else|.x";

const SHADER: &str = "uniform sampler2D m_Map ; uniform float m_Weights [ 2 ] ; varying vec3 tint ; \
    float pick ( sampler2D map , int which ) { switch ( which ) { case 0 : which ++ ; default : break ; } \
    return texture2D ( map , tint . xy ) . r * m_Weights [ which ] ; } \
    void main ( ) { for ( int i = 0 ; i < 2 ; i ++ ) gl_FragColor . r += pick ( m_Map , i ) ; }";

/// A C expression, and its value.
fn arithmetic() -> impl Strategy<Value = (String, i64)> {
    let number = (0..10i64).prop_map(|number| (number.to_string(), number));
    number.prop_recursive(3, 8, 2, |inner| {
        (inner.clone(), inner, 0..6usize).prop_map(|((a_text, a), (b_text, b), operator)| {
            let (text, value) = [
                (format!("({a_text} + {b_text})"), a + b),
                (format!("({a_text} - {b_text})"), a - b),
                (format!("TIMES({a_text}, {b_text})"), a * b),
                (format!("({a_text} < {b_text})"), (a < b).into()),
                (format!("({a_text} && !{b_text})"), (a != 0 && b == 0).into()),
                (format!("({a_text} ? {b_text} : defined TIMES)"), if a != 0 { b } else { 1 }),
            ][operator]
                .clone();
            (text, value)
        })
    })
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn the_material_parser_takes_any_text(material in soup(MATERIAL_PIECES, 12), definition in soup(MATERIAL_PIECES, 30)) {
        let assets = assets_around(&[("a.j3m", material), ("b.j3md", format!("MaterialDef B {{ {definition}"))]);
        prop_assert!(is_orderly(assets.load_material("a.j3m")));
        let selected = assets.load_material_def("b.j3md").and_then(|own| own.select_technique("Default", LightMode::Disable).map(drop));
        prop_assert!(is_orderly(selected));
    }

    #[test]
    fn a_float_reads_back_as_it_was_written(value in proptest::num::f32::NORMAL, suffix in "[fF]?") {
        let assets = assets_around(&[("a.j3md", definition(&format!("Float X : {value:e}{suffix}"), "GLSL100"))]);
        prop_assert_eq!(assets.load_material("a.j3m").unwrap().get_param("X"), Some(value.into()));
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn the_expander_and_preprocessor_take_any_text(shader in soup(DIRECTIVE_PIECES, 20), library in soup(DIRECTIVE_PIECES, 8)) {
        prop_assert!(is_orderly(translate(&[("a.vert", shader), ("b.glsllib", library)])));
    }

    #[test]
    fn conditions_are_evaluated_as_in_c((text, value) in arithmetic()) {
        let shader = format!("#define TIMES(a, b) (a * b)\n#if {text} == {value}\n#error right\n#endif");
        let error = translate(&[("a.vert", shader)]).unwrap_err().to_string();
        prop_assert!(error.contains("#error right"), "{error}");
    }

    #[test]
    fn the_rewrite_takes_any_edit_of_a_shader(place in any::<Index>(), removed in 0..2usize, inserted in soup(SHADER_PIECES, 2)) {
        let mut words: Vec<_> = SHADER.split(' ').collect();
        let start = place.index(words.len() - removed);
        words.splice(start..start + removed, [inserted.as_str()]);
        prop_assert!(is_orderly(translate(&[("a.frag", words.join(" "))])));
    }
}
