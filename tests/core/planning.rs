//! The planner, with no GPU.

use std::fmt::Write;

use glam::{Mat4, Vec3, vec3};
use inpass::*;
use proptest::prelude::*;

use crate::random::{self, Edit, pick, take};
use crate::shapes::{self, at};
use crate::studio;

const LIMITS: ArrayLimits = ArrayLimits { max_size: 2048, max_layers: 256 };

fn unit_box() -> Bounds {
    Bounds::new(Vec3::NEG_ONE, Vec3::ONE)
}

fn describe(plan: &FramePlan) -> String {
    let mut text = format!("{:?}\n", plan.array);
    let mut slices: Vec<_> = plan.slices.iter().collect();
    slices.sort_by_key(|slice| (slice.light, slice.index));
    for slice in slices {
        let (LayerRect { layer, origin, size }, [width, height]) = (slice.rect, studio::texel_size(slice));
        write!(
            text,
            "light {} slice {}: {size} at {origin} in layer {layer}, ",
            slice.light.index(),
            slice.index
        )
        .unwrap();
        writeln!(
            text,
            "texel {width:.4} x {height:.4}, {:?} with {} casters",
            slice.update,
            slice.instances.len()
        )
        .unwrap();
    }
    text
}

/// A floor, and a square of boxes on it.
fn yard(limits: ArrayLimits, count: i32) -> (ShadowScene<()>, Vec<CasterId>) {
    let mut scene = ShadowScene::new(limits);
    let mesh = scene.insert_mesh((), unit_box()).unwrap();
    scene.add_receiver(unit_box(), at(Vec3::ZERO, vec3(60.0, 0.0, 60.0))).unwrap();
    scene.add_view(shapes::camera(vec3(2.0, 10.0, 14.0), Vec3::ZERO).with_size(1280, 960)).unwrap();
    let places = (0..count * count).map(|i| {
        at(
            vec3((i % count - count / 2) as f32 * 3.0, 0.7, (i / count - count / 2) as f32 * 3.0),
            Vec3::splat(0.7),
        )
    });
    let casters = places
        .map(|place| {
            scene.add_receiver(unit_box(), place).and_then(|_| scene.add_caster(mesh, place)).unwrap()
        })
        .collect();
    (scene, casters)
}

#[test]
fn plans_of_a_few_scenes() {
    let mut planner = Planner::new(Settings::default()).unwrap();
    let (mut scene, casters) = yard(LIMITS, 5);
    studio::each_light().into_iter().for_each(|light| _ = scene.add_light(light).unwrap());
    insta::assert_snapshot!("yard", describe(planner.plan(&mut scene)));
    scene.set_transform(casters[12], at(vec3(0.4, 0.7, 0.2), Vec3::splat(0.7))).unwrap();
    insta::assert_snapshot!("yard_after_one_move", describe(planner.plan(&mut scene)));

    let (mut scene, _) = yard(LIMITS, 40);
    scene.add_light(DirectionalLight { distance: Some(25.0), splits: 3, ..studio::sun() }).unwrap();
    scene.add_light(PointLight::new(vec3(0.0, 3.0, 50.0), 8.0)).unwrap();
    insta::assert_snapshot!(
        "field_with_a_lamp_out_of_view",
        describe(Planner::new(Settings::default()).unwrap().plan(&mut scene))
    );

    let (mut scene, _) = yard(ArrayLimits { max_size: 4096, max_layers: 1 }, 5);
    studio::each_light().into_iter().for_each(|light| _ = scene.add_light(light).unwrap());
    insta::assert_snapshot!(
        "yard_in_a_single_texture",
        describe(Planner::new(Settings::default()).unwrap().plan(&mut scene))
    );
}

#[test]
fn composed_wgsl_of_both_logics() {
    let counts = LightCounts { directional: 1, spot: 2, point: 3 };
    let compose = |logic: &dyn TechniqueDefLogic, counts| logic.wgsl(logic.fixed_counts(counts).unwrap(), 3);
    let dynamic = compose(&DynamicLightingLogic, counts);
    insta::assert_snapshot!("dynamic_wgsl", ShadowBindings::group(1).wgsl() + &dynamic);
    let fixed = compose(&ShadowStaticPassLightingLogic::new(), counts);
    insta::assert_snapshot!("static_wgsl", fixed);
    // Only the constants at the top tell the forms apart.
    let sun_only = compose(
        &ShadowStaticPassLightingLogic::sun_only(),
        LightCounts { directional: 1, spot: 0, point: 0 },
    );
    assert!([fixed, sun_only].iter().all(|other| other.lines().skip(4).eq(dynamic.lines().skip(4))));
}

fn check(plan: &FramePlan, budget: u64) -> Result<(), TestCaseError> {
    prop_assert!(plan.array.bytes() <= budget && plan.array.layers <= LIMITS.max_layers);
    prop_assert!(plan.instances.iter().all(|instance| instance.clip_from_model.is_finite()));
    for (i, slice) in plan.slices.iter().enumerate() {
        let end = |rect: LayerRect| rect.origin + rect.size;
        prop_assert!(slice.clip_from_world.inverse().is_finite());
        prop_assert!(
            end(slice.rect).max_element() <= plan.array.size && slice.rect.layer < plan.array.layers
        );
        for other in plan.slices[..i].iter().filter(|other| other.rect.layer == slice.rect.layer) {
            prop_assert!(
                slice.rect.origin.cmpge(end(other.rect)).any()
                    || other.rect.origin.cmpge(end(slice.rect)).any()
            );
        }
        for &clear in &plan.clears[slice.clears.clone()] {
            prop_assert!(
                clear.origin.cmpge(slice.rect.origin).all() && end(clear).cmple(end(slice.rect)).all()
            );
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(random::config(150))]

    #[test]
    fn plans_stay_finite_disjoint_and_within_budget_and_forget_the_past(
        lights in prop::collection::vec(random::light(), 1..12),
        casters in prop::collection::vec(random::transform(), 0..40),
        edits in prop::collection::vec(random::edit((320, 240)), 30),
        lists_receivers: bool,
        memory_budget in prop_oneof![Just(256_u64 << 20), 4096_u64..1 << 20],
    ) {
        let settings = Settings { memory_budget, ..Default::default() };
        let (mut scene, mut planner) = (ShadowScene::new(LIMITS), Planner::new(settings).unwrap());
        let mesh = scene.insert_mesh((), unit_box()).unwrap();
        let view = scene.add_view(shapes::camera(Vec3::splat(9.0), Vec3::ZERO)).unwrap();
        if lists_receivers {
            scene.add_receiver(unit_box(), Mat4::from_scale(vec3(12.0, 0.0, 12.0))).unwrap();
        }
        let mut lights: Vec<_> = lights.into_iter().map(|light| scene.add_light(light).unwrap()).collect();
        let mut casters: Vec<_> = casters.into_iter().map(|place| scene.add_caster(mesh, place).unwrap()).collect();
        for edit in edits {
            match edit {
                Edit::AddCaster(place) => Some(scene.add_caster(mesh, place).map(|id| casters.push(id))),
                Edit::MoveCaster(i, place) => pick(&casters, i).map(|id| scene.set_transform(id, place)),
                Edit::RemoveCaster(i) => take(&mut casters, i).map(|id| scene.remove_caster(id)),
                Edit::AddLight(light) => Some(scene.add_light(light).map(|id| lights.push(id))),
                Edit::SetLight(i, light) => pick(&lights, i).map(|id| scene.set_light(id, light)),
                Edit::RemoveLight(i) => take(&mut lights, i).map(|id| scene.remove_light(id)),
                Edit::SetCamera(camera) => Some(scene.set_camera(view, camera)),
            }.transpose().unwrap();
            check(planner.plan(&mut scene), memory_budget)?;
            let records = format!("{:?}", planner.records(&scene, view, 0.0).unwrap());
            prop_assert!(!records.contains("NaN") && !records.contains("inf"), "{records}");
        }

        if memory_budget > 1 << 20 {
            let fits = |plan: &FramePlan| {
                let fit = |slice: &PlannedSlice| ((slice.light, slice.index), (slice.clip_from_world, slice.rect.size));
                plan.slices.iter().map(fit).collect::<std::collections::BTreeMap<_, _>>()
            };
            prop_assert_eq!(fits(planner.last_plan()), fits(Planner::new(settings).unwrap().plan(&mut scene)));
        }
    }
}
