//! Coarser forms of a mesh save triangles, and move no shadow by more than a texel.

use glam::{Mat4, Vec3, vec3};
use inpass::forward::{MeshData, MeshHandle, ObjectHandle};
use inpass::{LightShape, Settings};
use proptest::prelude::*;

use crate::gpu::{Gpu, gpu};
use crate::random;
use crate::shapes::{self, at};
use crate::studio::{self, Studio, each_light, shadow_on_floor};

/// It has hollows, in which a coarser form lies above the surface.
fn lumpy_ball() -> MeshData {
    let mut mesh = shapes::sphere_of(40);
    mesh.positions
        .iter_mut()
        .for_each(|point| *point *= 1.0 + 0.1 * (*point * 4.0).map(f32::sin).element_product());
    mesh
}

fn place(index: usize) -> Mat4 {
    let position = vec3((index % 4) as f32 - 1.5, 0.3, (index / 4) as f32 - 1.5) * 2.0;
    at(position, Vec3::splat(0.3 + 0.03 * index as f32)) * Mat4::from_rotation_z(index as f32)
}

fn field<'a>(
    gpu: &'a Gpu,
    settings: Settings,
    count: usize,
    mut light: LightShape,
) -> (Studio<'a>, MeshHandle, Vec<ObjectHandle>) {
    let mut studio = Studio::with(gpu, Some(settings));
    let mesh = studio.forward.add_mesh(&lumpy_ball()).unwrap();
    let objects = (0..count).map(|index| studio.add(mesh, place(index))).collect();
    light.options_mut().size = 256;
    studio.show_light(light);
    (studio, mesh, objects)
}

fn whole() -> Settings {
    Settings { mesh_error_texels: 0.0, ..Default::default() }
}

#[test]
fn many_copies_cast_nearly_the_same_shadow_from_few_triangles() {
    let gpu = gpu();
    for light in each_light() {
        let [(exact, all), (coarse, few)] = [whole(), Settings::default()].map(|settings| {
            let (mut studio, ..) = field(&gpu, settings, 16, light);
            (studio.shoot(), studio.report.triangles_drawn)
        });
        assert!(few * 4 < all, "{few} of {all} triangles");
        assert_eq!(
            coarse.outside_neighbourhood(&exact, 96),
            0,
            "{} {}",
            coarse.save("coarse"),
            exact.save("exact")
        );
        let [dark, exactly] = [coarse, exact].map(|shot| shot.count_below(128));
        assert!(dark.abs_diff(exactly) * 40 < exactly, "{dark} dark pixels for {exactly}");
    }
}

#[test]
fn a_single_copy_gets_lods_and_a_replaced_mesh_only_on_request() {
    let gpu = gpu();
    let (mut studio, mesh, _) =
        field(&gpu, Settings { cache: false, ..Default::default() }, 1, studio::spot().into());
    studio.edit(studio.floor, |floor| floor.casts = false);
    let count_triangles = |studio: &mut Studio| studio.forward.prepare().unwrap().triangles_drawn;
    let (total, simplified) = (lumpy_ball().indices.len() as u64 / 3, count_triangles(&mut studio));
    assert!(simplified * 2 < total);
    studio.forward.set_mesh(mesh, &lumpy_ball()).unwrap();
    assert_eq!(count_triangles(&mut studio), total);
    studio.forward.simplify_shadows(mesh).unwrap();
    assert_eq!(count_triangles(&mut studio), simplified);
}

#[test]
fn cached_frames_equal_uncached_ones() {
    let gpu = gpu();
    for light in each_light() {
        let mut both =
            [true, false].map(|cache| field(&gpu, Settings { cache, ..Default::default() }, 16, light));
        for frame in 0..6 {
            let [cached, uncached] = both.each_mut().map(|(studio, _, objects)| {
                let lift = Mat4::from_translation(Vec3::Y * 0.1 * frame as f32);
                studio.forward.set_transform(objects[5], lift * place(5)).unwrap();
                studio.shoot()
            });
            cached.assert_like(&uncached, 0, 0);
        }
    }
}

#[test]
fn grains_smaller_than_a_texel_still_add_up_to_their_shadow() {
    let gpu = gpu();
    let (mut gravel, grain) = (MeshData::default(), shapes::cube());
    for index in 0..1600 {
        let center = vec3((index % 40) as f32 - 19.5, 60.0, (index / 40) as f32 - 19.5) * 0.05;
        gravel.indices.extend(grain.indices.iter().map(|corner| corner + gravel.positions.len() as u32));
        gravel.positions.extend(grain.positions.iter().map(|&corner| center + corner * 0.024));
    }
    let mut studio = Studio::new(&gpu);
    let mesh = studio.forward.add_mesh(&gravel).unwrap();
    studio.add(mesh, Mat4::IDENTITY);
    studio.forward.simplify_shadows(mesh).unwrap();
    let mut light = studio::spot();
    light.shadow.size = 16;
    studio.show_light(light);
    assert!(studio.shoot().level(shadow_on_floor(light.into(), Vec3::Y * 3.0)) < 64);
}

proptest! {
    #![proptest_config(random::config(32))]

    #[test]
    fn any_soup_of_triangles_is_accepted_and_costs_no_more(
        positions in prop::collection::vec(random::point(2.0).prop_map(Vec3::round), 1..80),
        corners in prop::collection::vec(0..1000_u32, 144..600),
        scale in prop::sample::select(&[0.0, 1e-30, 1e-3, 1.0, 1e11][..]),
    ) {
        let gpu = gpu();
        let indices = corners.iter().map(|corner| corner % positions.len() as u32).collect();
        let positions = positions.iter().map(|&position| position * scale).collect();
        let mut studio = Studio::new(&gpu);
        let mesh = studio.forward.add_mesh(&MeshData { positions, indices, ..Default::default() }).unwrap();
        studio.add(mesh, Mat4::from_translation(Vec3::Y));
        studio.add_light(studio::spot());
        studio.edit(studio.floor, |floor| floor.casts = false);
        let before = studio.forward.prepare().unwrap().triangles_drawn;
        studio.forward.simplify_shadows(mesh).unwrap();
        prop_assert!(studio.forward.prepare().unwrap().triangles_drawn <= before);
    }
}
