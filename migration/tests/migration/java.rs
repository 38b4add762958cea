//! What `inpass port` reads out of Java.

use inpass_migration::port::{Api, Port, PortError, Report, Topic};
use proptest::prelude::*;

use crate::support::{Folder, seeded};

struct Ported {
    /// The statements of `set_up`, without the places that they come from.
    statements: Vec<String>,
    report: Report,
}

impl Ported {
    #[track_caller]
    fn has(&self, statements: &[&str]) {
        let mut rest = self.statements.iter();
        for wanted in statements {
            assert!(
                rest.any(|own| own == wanted),
                "no `{wanted}`, or out of order, in {:#?}\n{}",
                self.statements,
                self.report.text
            );
        }
    }

    #[track_caller]
    fn lacks(&self, part: &str) {
        let in_force = self.statements.iter().filter(|statement| !statement.starts_with("//"));
        assert!(
            in_force.clone().all(|statement| !statement.contains(part)),
            "`{part}` in {:#?}",
            self.statements
        );
    }

    fn lines(&self, topic: Topic) -> Vec<usize> {
        let findings = self.report.findings.iter().filter(|finding| finding.topic == topic);
        findings.filter_map(|finding| finding.place.line).collect()
    }
}

fn try_port(files: &[(&str, &[u8])], main: Option<&str>) -> Result<Ported, PortError> {
    let folder = Folder::new();
    for (name, contents) in files {
        folder.write(&format!("game/{name}"), contents);
    }
    let (project, out) = (folder.path("game"), folder.path("out"));
    let report =
        Port { project, out, api: Api::Legacy, main: main.map(Into::into), ..Port::default() }.run()?;
    let text = std::fs::read_to_string(folder.path("out/src/lighting.rs")).unwrap();
    let body = text.lines().skip_while(|line| !line.starts_with("pub fn")).skip(1).map(str::trim);
    Ok(Ported { statements: body.filter(|line| line.ends_with(';')).map(Into::into).collect(), report })
}

/// `start` begins on line 1, and `members` on the line after it.
fn game(start: &str, members: &str) -> String {
    format!("class Main extends SimpleApplication {{ public void simpleInitApp() {{ {start} }}\n{members} }}")
}

fn port(start: &str, members: &str) -> Ported {
    try_port(&[("Main.java", game(start, members).as_bytes())], None).unwrap()
}

const SUN: &str = "DirectionalLight sun = new DirectionalLight(); rootNode.addLight(sun); \
    var shadow = new DirectionalLightShadowRenderer(assetManager, 512, 2); shadow.setLight(sun); viewPort.addProcessor(shadow);";

#[test]
fn constants_are_worked_out_as_java_would() {
    let start = format!(
        "{SUN} float half = 1; half /= 2; shadow.setShadowIntensity(half); shadow.setLambda(1 / 2 + 0.25f);
        shadow.setShadowZExtend(Config.FAR * (1 << 1)); shadow.setEdgesThickness((int) 7.9); shadow.setEdgeFilteringMode(Config.HIGH.mode);
        Vector3f way = new Vector3f(3, 0, 0), same = way; same.y = -4; sun.setDirection(way.normalize().negateLocal());
        sun.setColor(ColorRGBA.Red.mult(0.5f).add(new ColorRGBA(0, 1, 0, 0.5f)));"
    );
    let members = "enum Config { LOW(EdgeFilteringMode.Nearest), HIGH(EdgeFilteringMode.PCF8); static final int FAR = 0x10 + 1_0;
        final EdgeFilteringMode mode; Config(EdgeFilteringMode mode) { this.mode = mode; } }";
    let ported = port(&start, members);
    ported.has(&[
        "shadow.set_shadow_intensity(0.5);",
        "shadow.set_lambda(0.25);",
        "shadow.set_shadow_z_extend(52.0);",
        "shadow.set_edges_thickness(7);",
        "shadow.set_edge_filtering_mode(EdgeFilteringMode::PCF8);",
        "sun.set_direction(vec3(-0.6, 0.8, 0.0));",
        "sun.set_color(vec4(0.5, 1.0, 0.0, 1.0));",
    ]);
    assert_eq!(ported.report.findings, []);
}

#[test]
fn helpers_and_counted_loops_give_a_light_each_time() {
    let start = "for (int i = 0; i < 3; i++) { if (i == 1) continue; lamp(i); } for (float x : new float[] {7}) lamp(x / 2);";
    let members = "void lamp(int x) { lamp(x + 0.5f); }
        void lamp(float x) { PointLight lamp = new PointLight(new Vector3f(x, 0, 0), 5f); rootNode.addLight(lamp); }";
    port(start, members).has(&[
        "lamp.set_position(vec3(0.5, 0.0, 0.0));",
        "lamp.set_radius(5.0)?;",
        "lamp_2.set_position(vec3(2.5, 0.0, 0.0));",
        "lamp_3.set_position(vec3(3.5, 0.0, 0.0));",
        "app.root_node.add_light(&lamp_3);",
    ]);
}

#[test]
fn attached_app_states_and_other_files_are_followed() {
    let main = "package game; import game.light.*; class Main extends SimpleApplication { Main() { super(new Sky(2048)); } }";
    let state = "package game.light; import static com.jme3.shadow.EdgeFilteringMode.*;
        public class Sky extends BaseAppState { private final int size; private PssmShadowFilter pssm; Sky(int size) { this.size = size; }
        protected void initialize(Application app) { if (!(app instanceof SimpleApplication)) return;
            pssm = new PssmShadowFilter(app.getAssetManager(), size, 9); pssm.setDirection(Vector3f.UNIT_X); pssm.setFilterMode(Dither); }
        protected void onEnable() { var post = new FilterPostProcessor(null); post.addFilter(pssm); getApplication().getViewPort().addProcessor(post); } }";
    let ported =
        try_port(&[("src/Main.java", main.as_bytes()), ("src/Sky.java", state.as_bytes())], None).unwrap();
    ported.has(&[
        "let pssm = PssmShadowFilter::new(&app.asset_manager, 2048, 4);",
        "pssm.set_filter_mode(EdgeFilteringMode::Dither);",
        "post.add_filter(pssm.clone());",
        "app.view_port.add_processor(post.clone());",
    ]);
    assert_eq!(ported.report.findings, []);
}

#[test]
fn a_computed_argument_is_listed_and_not_guessed() {
    let start = format!(
        "{SUN}
        shadow.setShadowIntensity(prefs.getFloat(\"dark\"));
        float far = 10; if (prefs.isFar()) far = 99; shadow.setShadowZExtend(far);
        Vector3f way = new Vector3f(1, 0, 0); turn.multLocal(way); sun.setDirection(way);
        int count = 0; for (Object o : things) count++; shadow.setEdgesThickness(count);
        new SpotLightShadowRenderer(assetManager, prefs.size());"
    );
    let ported = port(&start, "");
    assert_eq!(ported.lines(Topic::Computed), [2, 3, 4, 5, 6]);
    ["intensity", "z_extend", "set_direction", "thickness"].iter().for_each(|part| ported.lacks(part));
}

#[test]
fn what_depends_on_a_condition_is_written_out_but_not_in_force() {
    let start = format!(
        "{SUN}
        if (prefs.isSoft()) shadow.setLambda(0.1f); else shadow.setLambda(0.9f);
        PointLight torch = null; if (prefs.isNight()) {{ torch = new PointLight(); torch.setRadius(3); }}
        if (torch != null) rootNode.addLight(torch);
        switch (prefs.level()) {{ case 1: shadow.setShadowZExtend(1); break; default: }}
        if (prefs.isPlain()) return;
        shadow.setShadowIntensity(0.2f);"
    );
    let ported = port(&start, "");
    assert_eq!(ported.lines(Topic::Later), [2, 2, 4, 5, 7]);
    ported.has(&[
        "// shadow.set_lambda(0.1);",
        "torch.set_radius(3.0)?;",
        "// app.root_node.add_light(&torch);",
    ]);
    ["lambda", "&torch", "z_extend", "intensity"].iter().for_each(|part| ported.lacks(part));
}

#[test]
fn what_follows_a_switch_that_may_jump_is_not_in_force() {
    let start = format!(
        "{SUN} for (int i = 0; i < 1; i++) {{
            switch (prefs.level()) {{ case 1: continue; default: break; }}
            shadow.setLambda(0.1f);
        }}
        switch (prefs.mode()) {{ case 1: return; default: break; }}
        shadow.setShadowIntensity(0.2f);"
    );
    let ported = port(&start, "");
    ["lambda", "intensity"].iter().for_each(|part| ported.lacks(part));
    for call in ["level", "mode"] {
        let reason = format!("it runs only if `prefs.{call}()` has no case");
        assert!(ported.report.text.contains(&reason), "{}", ported.report.text);
    }
}

#[test]
fn a_known_condition_picks_its_branch() {
    let start = format!(
        "{SUN} if (assetManager == null) throw new Error(); if (prefs.isBad()) throw new Error();
        switch (QUALITY) {{ case 1: shadow.setLambda(0.1f); case 2: shadow.setLambda(0.2f); case 3: shadow.setLambda(0.3f); break; default: shadow.setLambda(1); }}
        shadow.setShadowIntensity(QUALITY > 1 && !false ? 0.4f : 0.9f);"
    );
    let ported = port(&start, "static int QUALITY = 2;");
    ported.has(&["shadow.set_lambda(0.2);", "shadow.set_lambda(0.3);", "shadow.set_shadow_intensity(0.4);"]);
    ["0.1", "1.0)"].iter().for_each(|part| ported.lacks(part));
}

#[test]
fn calls_after_start_up_and_changes_through_getters_are_listed() {
    let start = "sun = new DirectionalLight(); sun.setColor(ColorRGBA.White); rootNode.addLight(sun);
        sun.getColor().multLocal(2);
        enqueue(() -> rootNode.removeLight(sun));
        assetManager.loadModel(\"Models/Town.j3o\").setShadowMode(ShadowMode.Cast);";
    let ported = port(
        start,
        "DirectionalLight sun; public void simpleUpdate(float tpf) { sun.setDirection(Vector3f.UNIT_X); }",
    );
    assert_eq!(ported.lines(Topic::Later), [2, 3, 5]);
    assert_eq!((ported.lines(Topic::Model), ported.lines(Topic::Scene)), (vec![4], vec![4]));
    ported.has(&["app.root_node.add_light(&sun);"]);
}

#[test]
fn a_shadow_whose_light_comes_from_a_model_is_held_back() {
    let start = "var shadow = new SpotLightShadowRenderer(assetManager, 512);
        shadow.setLight((SpotLight) level.getLocalLightList().get(0));
        viewPort.addProcessor(shadow);";
    let ported = port(start, "");
    assert_eq!(ported.lines(Topic::Computed), [2, 3]);
    ported.lacks("add_processor");
}

#[test]
fn the_only_level_with_shadows_is_ported_and_two_rival_levels_are_not() {
    let level = |name: &str| {
        let set_up = SUN
            .replace("rootNode", "((SimpleApplication) app).getRootNode()")
            .replace("viewPort", "app.getViewPort()");
        format!(
            "static class {name} extends AbstractAppState {{ void initialize(AppStateManager m, Application app) {{ {set_up} }} }}\n"
        )
    };
    let one = port("", &level("Cave"));
    one.has(&["app.view_port.add_processor(shadow.clone());"]);
    assert_eq!(one.lines(Topic::Later), [2]);
    port("", &(level("Cave") + &level("Beach"))).lacks("add_");
}

#[test]
fn the_depth_fitted_renderer_is_ported() {
    let start = SUN.replace("new DirectionalLightShadow", "new SdsmDirectionalLightShadow");
    let ported = port(&format!("{start} shadow.setFitExpansionFactor(1.5f);"), "");
    ported.has(&[
        "let shadow = SdsmDirectionalLightShadowRenderer::new(&app.asset_manager, 512, 2)?;",
        "shadow.set_fit_expansion_factor(1.5);",
    ]);
}

#[test]
fn subclass_bodies_are_listed() {
    let start = "new PointLightShadowRenderer(assetManager, 256) {
            protected boolean checkCulling(Camera c) { return true; } };
        viewPort.addProcessor(new Own(assetManager));";
    let members =
        "static class Own extends AbstractShadowRenderer { Own(AssetManager a) { super(a, 512, 1); }
        protected void updateShadowCams(Camera c) {} }";
    let ported = port(start, members);
    assert_eq!((ported.lines(Topic::Subclass), ported.lines(Topic::Later)), (vec![2, 4, 5], vec![3, 3]));
}

#[test]
fn a_class_of_the_same_name_from_elsewhere_is_not_the_engines() {
    let text = format!(
        "import javafx.scene.PointLight; {}",
        game("new PointLight(); new SpotLight();", "class SpotLight {}")
    );
    assert!(try_port(&[("Main.java", text.as_bytes())], None).unwrap().statements.is_empty());
}

#[test]
fn several_applications_need_a_choice() {
    let (first, second) = (game(SUN, ""), game(&SUN.replace("512", "256"), "").replace("Main", "Editor"));
    let files = [("Main.java", first.as_bytes()), ("Editor.java", second.as_bytes())];
    assert!(
        matches!(try_port(&files, None), Err(PortError::SeveralApplications(names)) if names == ["Editor", "Main"])
    );
    assert!(matches!(try_port(&files, Some("Other")), Err(PortError::NoSuchApplication { .. })));
    let editor = try_port(&files, Some("Editor")).unwrap();
    editor.has(&["let shadow = DirectionalLightShadowRenderer::new(&app.asset_manager, 256, 2)?;"]);
    assert_eq!(editor.report.findings[0].place.file, "Main.java");
}

#[test]
fn files_as_people_save_them_read_like_clean_ones() {
    let clean = game(&SUN.replace("; ", "; /* é */\n// a remark\n"), "");
    let expected = try_port(&[("Main.java", clean.as_bytes())], None).unwrap().report.text;
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n").replace(' ', "\t"));
    let utf16: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1: Vec<_> = clean.chars().map(|letter| letter as u8).collect();
    let old_mac = clean.replace('\n', "\r");
    for bytes in [windows.as_bytes(), &utf16, &latin1, old_mac.as_bytes()] {
        assert_eq!(try_port(&[("Main.java", bytes)], None).unwrap().report.text, expected);
    }
}

#[test]
fn endless_and_deep_code_ends_and_says_so() {
    let endless =
        port("while (true) { rootNode.addLight(new AmbientLight()); spin(); }", "void spin() { spin(); }");
    assert!(endless.report.text.contains("can't be counted"));
    let deep = port(&format!("{SUN} shadow.setLambda({}1{});", "(".repeat(5000), ")".repeat(5000)), "");
    assert!(deep.report.text.contains("followed only this far"));
    deep.lacks("lambda");
    let guarded = port(&"if (a()) return;".repeat(5000), "");
    assert!(guarded.report.text.contains("followed only this far"));
    let cyclic = port("new A();", "static class A extends B {} static class B extends A {}");
    assert!(cyclic.statements.is_empty());
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn damaged_java_never_panics(cuts in prop::collection::vec(any::<(prop::sample::Index, prop::sample::Index)>(), 1..6)) {
        let mut words: Vec<_> = include_str!("../../guide/game/src/main/java/stage/Stage.java").split_inclusive([' ', '(', '.']).collect();
        for (from, to) in cuts {
            *to.get_mut(&mut words) = if from.index(2) == 0 { "" } else { *from.get(&words) };
        }
        prop_assert!(try_port(&[("Stage.java", words.concat().as_bytes())], None).is_ok());
    }
}
