//! The life cycle, the buckets, the filter chain, and edits between frames.

use std::cell::RefCell;
use std::rc::Rc;

use glam::{Vec3, vec3};
use inpass_legacy::*;

use crate::set::{Picture, SHADOWED, Set, WHITE, assert_color, assert_level};

/// Notes each hook that is called. As a filter it copies the picture, or paints over it.
#[derive(Clone, Default, PartialEq)]
struct Recorder {
    calls: Rc<RefCell<Vec<String>>>,
    paints_white: bool,
}

impl Recorder {
    fn note(&self, call: impl Into<String>) -> Result<(), HostError> {
        self.calls.borrow_mut().push(call.into());
        Ok(())
    }

    fn take(&self) -> String {
        self.calls.take().join(" ")
    }
}

impl SceneProcessor for Recorder {
    fn initialize(&mut self, _: &RenderManager, width: u32, _: u32) -> Result<(), HostError> {
        self.note(format!("initialize:{width}"))
    }

    fn reshape(&mut self, _: &RenderManager, width: u32, _: u32) -> Result<(), HostError> {
        self.note(format!("reshape:{width}"))
    }

    fn pre_frame(&mut self, tpf: f32) {
        self.note(format!("pre_frame:{tpf}")).unwrap();
    }

    fn post_queue(&mut self, _: &mut RenderQueue) -> Result<(), HostError> {
        self.note("post_queue")
    }

    fn post_frame(&mut self, _: &mut Frame) -> Result<(), HostError> {
        self.note("post_frame")
    }

    fn cleanup(&mut self) {
        self.note("cleanup").unwrap();
    }
}

impl Filter for Recorder {
    fn init_filter(&mut self, _: &RenderManager, _: u32, _: u32) -> Result<(), HostError> {
        self.note("init_filter")
    }

    fn draw(&mut self, frame: &mut Frame, input: &wgpu::TextureView) -> Result<(), HostError> {
        let (view, format) = frame.target();
        if self.paints_white {
            let white = (&view, wgpu::LoadOp::Clear(wgpu::Color::WHITE));
            inpass::util::begin_pass(frame.encoder, "white", Some(white), None);
        } else {
            wgpu::util::TextureBlitter::new(frame.device, format).copy(
                frame.device,
                frame.encoder,
                input,
                &view,
            );
        }
        self.note("draw")
    }

    fn post_filter(&mut self, _: &mut Frame) -> Result<(), HostError> {
        self.note("post_filter")
    }

    fn clean_up_filter(&mut self) {
        self.note("clean_up_filter").unwrap();
    }
}

/// A sun that shines straight down, and a shadow from −2 to 2.
fn shadowed_floor() -> (Set, DirectionalLightShadowRenderer, Geometry) {
    let mut set = Set::new();
    let caster = set.add_caster(vec3(0.0, 3.0, 0.0), 2.0, 2.0);
    let renderer = set.shadow_sun(&set.add_sun(Vec3::NEG_Y), 256, 1);
    (set, renderer, caster)
}

#[test]
fn processors_follow_the_old_life_cycle() {
    let (mut set, recorder) = (Set::new(), Recorder::default());
    set.view_port.add_processor(recorder.clone());
    set.draw();
    assert_eq!(recorder.take(), "initialize:192 pre_frame:0.02 post_queue post_frame");
    set.view_port.get_camera_mut().resize(64, 64, true);
    set.draw();
    assert_eq!(recorder.take(), "reshape:64 pre_frame:0.02 post_queue post_frame");
    set.view_port.remove_processor(&recorder);
    set.draw();
    assert_eq!(recorder.take(), "cleanup");
}

#[test]
fn a_users_filter_runs_at_its_place_among_the_shadow_filters() {
    let (mut set, renderer, _) = shadowed_floor();
    set.view_port.clear_processors();
    let (shadows, copier) = (AbstractShadowFilter::with_renderer(renderer), Recorder::default());
    let chain = set.add_filter(shadows.clone());
    let direct = set.draw();
    chain.add_filter(copier.clone());
    assert_eq!(set.draw().differences(&direct, 1), 0);
    assert_eq!(copier.take(), "init_filter draw post_filter");

    chain.add_filter(Recorder { paints_white: true, ..Default::default() });
    assert_level(set.draw().floor(0.0, 0.0), WHITE);
    assert_eq!(set.statistics.post_passes, 0);
    chain.remove_filter(&shadows);
    chain.add_filter(shadows);
    assert_level(set.draw().floor(0.0, 0.0), SHADOWED);
    assert_eq!(set.statistics.post_passes, 1);
    chain.remove_filter(&copier);
    assert!(copier.take().ends_with("post_filter clean_up_filter"));
}

/// On its first frame it puts a `Recorder` in its own place.
#[derive(Clone, PartialEq)]
struct Handover(FilterPostProcessor, Recorder);

impl Filter for Handover {
    fn draw(&mut self, frame: &mut Frame, input: &wgpu::TextureView) -> Result<(), HostError> {
        self.0.remove_filter(self);
        self.0.add_filter(self.1.clone());
        Recorder::default().draw(frame, input)
    }

    fn pre_frame(&mut self, _: f32) {
        self.0.set_num_samples(4);
        self.0.set_frame_buffer_format(wgpu::TextureFormat::Rgba8Unorm);
    }
}

#[test]
fn a_filter_may_change_its_own_chain() {
    let ((mut set, ..), recorder) = (shadowed_floor(), Recorder::default());
    let chain = FilterPostProcessor::new(&set.assets);
    chain.add_filter(Handover(chain.clone(), recorder.clone()));
    set.view_port.add_processor(chain.clone());
    assert_level(set.draw().floor(0.0, 0.0), SHADOWED);
    assert_eq!(chain.with_filter(|_: &mut Handover| ()), None);
    chain.with_filter(|own: &mut Recorder| own.paints_white = true).unwrap();
    assert_level(set.draw().floor(0.0, 0.0), WHITE);
    chain.remove_all_filters();
    assert_eq!(recorder.take(), "init_filter draw post_filter clean_up_filter");
}

#[test]
fn buckets_are_drawn_in_order_and_shadowed_as_they_were() {
    let (mut set, ..) = shadowed_floor();
    set.floor.set_mesh(&Mesh::cuboid(5.0, 0.0, 5.0));
    let add = |mesh: &Mesh, position, color: Vec3, bucket| {
        let geometry = set.add(mesh, position);
        geometry.set_material(&set.unshaded(color));
        geometry.set_queue_bucket(bucket);
        geometry.set_shadow_mode(if bucket == Bucket::Sky { ShadowMode::Off } else { ShadowMode::Receive });
        geometry
    };
    // This sky is nearer than the floor, and still lies behind it.
    let sky =
        add(&Mesh::cuboid(1.0, 1.0, 1.0), set.view_port.get_camera().get_location(), Vec3::Z, Bucket::Sky);
    sky.get_material().unwrap().get_additional_render_state().set_face_cull_mode(FaceCullMode::Front);
    let tile = Mesh::cuboid(0.5, 0.01, 0.5);
    add(&tile, vec3(-1.0, 0.1, 0.0), Vec3::X, Bucket::Transparent);
    add(&tile, vec3(1.0, 0.1, 0.0), Vec3::X, Bucket::Translucent);
    add(&Mesh::quad(10.0, 10.0), vec3(95.0, 0.0, 7.0), Vec3::Y, Bucket::Gui);
    add(&Mesh::quad(10.0, 10.0), vec3(90.0, 0.0, -3.0), Vec3::X, Bucket::Gui);

    let picture = set.draw();
    assert_color(picture.at(vec3(0.0, 0.0, -9.0)), [0, 0, WHITE]);
    assert_level(picture.floor(4.0, 0.0), WHITE);
    assert_color(picture.at(vec3(-1.0, 0.1, 0.0)), [SHADOWED, 0, 0]);
    assert_color(picture.at(vec3(1.0, 0.1, 0.0)), [WHITE, 0, 0]);
    assert_eq!([92, 97].map(|x| picture.image[(x, 140)].0), [[255, 0, 0, 255], [0, 255, 0, 255]]);
}

#[test]
fn edits_show_on_the_next_frame() {
    let (mut set, _, caster) = shadowed_floor();
    let shadows = |set: &mut Set| {
        let picture = set.draw();
        [0.0, 4.0].map(|x| picture.floor(x, 0.0) < 100)
    };
    assert_eq!(shadows(&mut set), [true, false]);
    let branch = Node::new("branch");
    branch.attach_child(&caster).unwrap();
    assert_eq!(shadows(&mut set), [false, false]);
    set.root.attach_child(&branch).unwrap();
    branch.move_by(Vec3::X * 4.0);
    assert_eq!(shadows(&mut set), [false, true]);
    caster.get_mesh().update(|data| data.positions.iter_mut().for_each(|position| position.x *= 3.0));
    assert_eq!(shadows(&mut set), [true, true]);
    branch.set_cull_hint(CullHint::Always);
    assert_eq!(shadows(&mut set), [false, false]);
    branch.set_cull_hint(CullHint::Inherit);
    caster.set_shadow_mode(ShadowMode::Inherit);
    assert_eq!(shadows(&mut set), [false, false]);
    set.root.set_shadow_mode(ShadowMode::Cast);
    assert_eq!(shadows(&mut set), [true, true]);
    set.floor.get_material().unwrap().set_color("Color", [0.0, 0.5, 0.0, 1.0]).unwrap();
    assert_level(set.draw().floor(0.0, 4.0), 128);
}

#[test]
fn setting_what_a_material_already_has_redraws_no_shadow() {
    let (mut set, _, caster) = shadowed_floor();
    let material = caster.get_material().unwrap();
    material.set_float("AlphaDiscardThreshold", 0.5).unwrap();
    set.draw();
    for (threshold, kept) in [(0.5, 1), (0.25, 0)] {
        material.set_float("AlphaDiscardThreshold", threshold).unwrap();
        assert!(material.get_additional_render_state().is_depth_test());
        set.draw();
        assert_eq!(set.statistics.shadows.slices_kept, kept);
    }
}

#[test]
fn a_light_reaches_only_what_lies_below_its_node() {
    let mut set = Set::new();
    set.add_ambient(0.2);
    let tiles = [-3.0, 0.0, 3.0].map(|x| set.add(&Mesh::cuboid(1.0, 0.1, 1.0), vec3(x, 0.1, 0.0)));
    set.root.set_material(&set.lighting());
    let (room, red, green) = (Node::new("room"), DirectionalLight::new(), AmbientLight::new());
    set.root.attach_child(&room).unwrap();
    tiles[1..].iter().for_each(|tile| room.attach_child(tile).unwrap());
    red.set_color([0.8, 0.0, 0.0, 1.0]);
    green.set_color([0.0, 0.8, 0.0, 1.0]);
    room.add_light(&red);
    tiles[2].add_light(&green);
    let colors = |set: &mut Set| {
        let picture = set.draw();
        [-3.0, 0.0, 3.0].map(|x| picture.at(vec3(x, 0.2, 0.0)))
    };
    assert_eq!(colors(&mut set), [[51, 51, 51], [255, 51, 51], [255, 255, 51]]);
    room.remove_light(&red);
    assert_eq!(colors(&mut set), [[51, 51, 51], [51, 51, 51], [51, 255, 51]]);
}

#[test]
fn a_frame_that_fails_names_the_cause_and_the_next_one_is_whole() {
    let (mut set, _, caster) = shadowed_floor();
    let whole = set.draw();
    let bare = Geometry::new("bare", &Mesh::quad(1.0, 1.0));
    set.root.attach_child(&bare).unwrap();
    let message = |set: &mut Set| set.try_draw().err().unwrap().to_string();
    assert_eq!(
        message(&mut set),
        r#"geometry "bare" can't be drawn: it has no material: call `set_material`"#
    );
    bare.remove_from_parent();
    caster.set_local_translation(Vec3::NAN);
    assert!(message(&mut set).starts_with(r#"geometry "thing" can't be drawn"#));
    caster.set_local_translation(vec3(0.0, 3.0, 0.0));

    let too_large = set.shadow_point(&PointLight::new(), 1 << 20);
    assert!(message(&mut set).contains("the shadow's size is 1048576"));
    set.view_port.remove_processor(&too_large);
    let unlit = SpotLightShadowRenderer::new(&set.assets, 64);
    set.view_port.add_processor(unlit.clone());
    assert!(matches!(set.try_draw(), Err(HostError::NoLight { class: "SpotLightShadowRenderer" })));
    set.view_port.remove_processor(&unlit);
    set.view_port.set_samples(3);
    assert!(message(&mut set).contains("sample count"));
    set.view_port.set_samples(1);
    // As in jME3, these two wait for their light.
    set.view_port.add_processor(PointLightShadowRenderer::new(&set.assets, 64));
    set.view_port.add_processor(BasicShadowRenderer::new(&set.assets, 64));
    assert_eq!(set.draw().differences(&whole, 0), 0);
}

#[test]
fn two_viewports_share_a_scene_and_a_target() {
    let (mut set, renderer, caster) = shadowed_floor();
    let mut right = ViewPort::new("right", *set.view_port.get_camera());
    right.attach_scene(&set.root);
    right.add_processor(renderer.jme_clone());
    renderer.set_shadow_intensity(1.0);
    right.get_camera_mut().set_view_port(0.5, 1.0, 0.0, 0.5);
    set.view_port.get_camera_mut().set_view_port(0.0, 0.5, 0.5, 1.0);
    for x in [-3.0, 3.0] {
        caster.set_local_translation(vec3(x, 3.0, 0.0));
        let target = set.gpu.target((192, 144), set.format);
        let mut encoder = set.gpu.device.create_command_encoder(&Default::default());
        for view_port in [&mut set.view_port, &mut right] {
            set.manager.render_view_port(view_port, &mut encoder, Target::new(&target), 0.0).unwrap();
        }
        let image = set.gpu.finish(encoder, &target).unwrap();
        for (view_port, shadow) in [(&set.view_port, 0), (&right, SHADOWED)] {
            let picture = Picture { image: image.clone(), camera: *view_port.get_camera() };
            assert_level(picture.floor(x, 0.0), shadow);
            assert_level(picture.floor(-x, 0.0), WHITE);
        }
    }
}

#[test]
fn multisampling_keeps_the_shadow_in_pass_and_after_it() {
    let (mut set, renderer, _) = shadowed_floor();
    let single = set.draw();
    set.view_port.set_samples(4);
    assert_eq!(set.draw().differences(&single, 6), 0);
    renderer.set_post_shadow(DarkeningPass::new());
    match set.try_draw() {
        Ok(picture) => assert_level(picture.floor(0.0, 0.0), SHADOWED),
        Err(error) => assert!(set.is_gl() && error.to_string().contains("a post pass with multisampling")),
    }
}

#[test]
fn the_debug_displays_show_the_maps_and_their_frusta() {
    let (mut set, renderer, _) = shadowed_floor();
    set.view_port.get_camera_mut().resize(400, 200, true);
    set.floor.set_material(&set.unshaded(Vec3::X));
    renderer.display_debug();
    renderer.display_frustum();
    let image = set.draw().image;
    let greys = image.enumerate_pixels().filter(|(.., pixel)| pixel[1] > 0);
    let corners = greys
        .fold([u32::MAX, u32::MAX, 0, 0], |[a, b, c, d], (x, y, _)| [a.min(x), b.min(y), c.max(x), d.max(y)]);
    assert_eq!(corners, [214, 62, 341, 189]);
    assert!(image[(278, 126)][1] < 200, "the caster is in the middle of its map");

    set.draw();
    let frusta: Vec<_> =
        set.root.get_children().into_iter().filter(|child| child.get_name() == "WireFrustum").collect();
    assert_eq!(frusta.len(), 1);
    assert_eq!(frusta[0].get_world_bound().unwrap().distance_to_edge(vec3(1.9, 3.0, 1.9)), 0.0);
}

#[test]
fn a_gltf_model_casts_and_keeps_its_colour() {
    let (mut set, _, caster) = shadowed_floor();
    caster.remove_from_parent();
    let corners = [vec3(-2.0, 0.0, 1.0), vec3(2.0, 0.0, 1.0), vec3(0.0, 0.0, -2.0)];
    let document = serde_json::json!({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
        "nodes": [{"name": "sail", "mesh": 0, "translation": [0, 3, 0]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0, 1, 0, 1]}}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [-2, 0, -2], "max": [2, 0, 1]}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "sail.bin", "byteLength": 36}],
    });
    let files = [
        ("Models/sail.gltf", document.to_string().into_bytes()),
        ("Models/sail.bin", bytemuck::bytes_of(&corners).to_vec()),
    ];
    set.assets.register_locator(MemorySource::new(files).unwrap());
    let model = set.assets.load_model("Models/sail.gltf").unwrap();
    model.set_shadow_mode(ShadowMode::Cast);
    set.root.attach_child(&model).unwrap();
    let picture = set.draw();
    assert!(model.get_child("sail").is_some());
    assert_color(picture.at(vec3(0.0, 3.0, 0.0)), [0, WHITE, 0]);
    assert_level(picture.floor(0.0, 0.0), SHADOWED);
}

#[test]
fn lights_that_come_and_go_compile_shaders_only_once() {
    let (mut set, ..) = shadowed_floor();
    set.floor.set_material(&set.lighting());
    let first = set.draw();
    let mut compiled = Vec::new();
    for round in 0..3 {
        let lamps: Vec<_> =
            (0..=2 * round).map(|index| set.add_point(vec3(index as f32, 5.0, 0.0))).collect();
        let renderers: Vec<_> = lamps.iter().map(|lamp| set.shadow_point(lamp, 64)).collect();
        assert!(set.draw().differences(&first, 6) > 100);
        let with_lamps = set.statistics.shadows.pipelines_created;
        lamps.iter().for_each(|lamp| set.root.remove_light(lamp));
        renderers.iter().for_each(|renderer| set.view_port.remove_processor(renderer));
        assert_eq!(set.draw().differences(&first, 6), 0);
        compiled.push(with_lamps + set.statistics.shadows.pipelines_created);
    }
    assert_eq!(compiled[1..], [0, 0]);
}

#[test]
fn a_lamp_shines_out_of_its_bulb() {
    let mut set = Set::new();
    set.add(&Mesh::sphere(8, 8, 0.1), Vec3::Y * 4.0);
    set.add_caster(Vec3::Y * 2.0, 0.5, 0.5);
    set.shadow_point(&set.add_point(Vec3::Y * 4.0), 512);
    let coarse = set.shadow_sun(&set.add_sun(Vec3::NEG_Y), 256, 1);
    set.draw();
    set.view_port.remove_processor(&coarse);
    let picture = set.draw();
    assert_level(picture.floor(0.0, 0.0), SHADOWED);
    assert_level(picture.floor(3.0, 0.0), WHITE);
}

#[test]
fn a_further_view_port_compiles_no_material_again() {
    let mut set = Set::new();
    set.add_caster(Vec3::Y, 1.0, 1.0);
    let light = set.add_spot(Vec3::Y * 5.0);
    let pipeline_counts = [0, 1].map(|_| {
        set.view_port = ViewPort::new("further", *set.view_port.get_camera());
        set.view_port.attach_scene(&set.root);
        set.shadow_spot(&light, 64);
        assert_level(set.draw().floor(0.0, 0.0), SHADOWED);
        set.statistics.shadows.pipelines_created
    });
    assert!(pipeline_counts[1] < pipeline_counts[0], "{pipeline_counts:?}");
}

#[test]
fn a_frame_whose_encoder_is_dropped_leaves_no_stale_shadow() {
    let mut set = Set::new();
    let caster = set.add_caster(Vec3::Y, 0.5, 0.5);
    let light = set.add_spot(Vec3::Y * 5.0);
    set.shadow_spot(&light, 256);
    assert_level(set.draw().floor(0.0, 0.0), SHADOWED);
    caster.set_local_translation(vec3(2.0, 1.0, 0.0));
    let (target, mut encoder) =
        (set.gpu.target((192, 144), set.format), set.gpu.device.create_command_encoder(&Default::default()));
    set.manager.render_view_port(&mut set.view_port, &mut encoder, Target::new(&target), 0.02).unwrap();
    drop(encoder);
    let picture = set.draw();
    assert_level(picture.floor(0.0, 0.0), WHITE);
    assert_level(picture.floor(2.5, 0.0), SHADOWED);
}
