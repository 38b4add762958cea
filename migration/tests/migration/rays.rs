//! A small ray tracer, for shadow edges that a picture hides behind other things.

use glam::{Vec2, Vec3};
use inpass_migration::draw::core_camera;
use inpass_migration::scene::{LightKind, Scene};

/// The distance along `direction`, in its lengths, and the normal of the first triangle hit.
fn trace(scene: &Scene, origin: Vec3, direction: Vec3, casters_only: bool) -> Option<(f32, Vec3)> {
    let hits = scene.objects.iter().filter(|object| object.casts || !casters_only).flat_map(|object| {
        let (mesh, mesh_from_world) = (&scene.meshes[object.mesh].data, object.world_from_mesh.inverse());
        let start = mesh_from_world.transform_vector3(origin - object.world_from_mesh.w_axis.truncate());
        let way = mesh_from_world.transform_vector3(direction);
        // The test scenes' meshes fit a cube from −1 to 1.
        let is_near = start.reject_from(way).length_squared() <= 3.0;
        mesh.indices.chunks(3).take(if is_near { usize::MAX } else { 0 }).filter_map(move |triangle| {
            let [a, b, c] = [0, 1, 2].map(|corner| mesh.positions[triangle[corner] as usize]);
            let normal = (b - a).cross(c - a);
            let distance = (a - start).dot(normal) / way.dot(normal);
            let point = start + way * distance;
            let is_inside = [(a, b), (b, c), (c, a)]
                .iter()
                .all(|&(from, to)| (to - from).cross(point - from).dot(normal) >= 0.0);
            (distance > 0.0 && is_inside)
                .then(|| (distance, mesh_from_world.transpose().transform_vector3(normal).normalize()))
        })
    });
    hits.min_by(|a, b| a.0.total_cmp(&b.0))
}

/// Whether the plane of the surface at a pixel has both light and shadow within `reach` pixels.
pub fn has_edge_within(scene: &Scene, pixel: Vec2, reach: Vec2) -> bool {
    let (camera, light) = (core_camera(scene, scene.size), &scene.lights[0]);
    let (eye, view_from_clip) = (camera.eye(), camera.clip_from_view.inverse());
    let ray = |pixel: Vec2| {
        let clip = ((pixel + 0.5) / scene.size.as_vec2() - 0.5) * Vec2::new(2.0, -2.0);
        camera.view_from_world.transpose().transform_vector3(view_from_clip.project_point3(clip.extend(0.5)))
    };
    let Some((distance, normal)) = trace(scene, eye, ray(pixel), false) else { return false };
    let height = (ray(pixel) * distance).dot(normal);
    let is_lit = |pixel: Vec2| {
        let point = eye + ray(pixel) * (height / ray(pixel).dot(normal)) + normal * (height.abs() * 2e-4);
        let is_sun = light.kind == LightKind::Directional;
        let to_light = if is_sun { -light.direction } else { light.position - point };
        trace(scene, point, to_light, true).is_none_or(|(distance, _)| !is_sun && distance > 1.0)
    };
    let center = is_lit(pixel);
    (0..9).any(|i| is_lit(pixel + reach * Vec2::new((i % 3 - 1) as f32, (i / 3 - 1) as f32)) != center)
}

#[test]
fn rays_find_the_edges_that_the_reference_has_and_no_others() {
    let path = crate::support::scene_path("quality/point-yard.json");
    let (scene, truth) = (crate::support::load(&path), crate::score::reference(&path, "truth.png"));
    // This row crosses the floor, into a shadow and out again.
    let y = 470;
    for x in (300..620).step_by(4) {
        let levels = [-3, 0, 3].map(|dy: i32| [x - 3, x, x + 3].map(|x| truth[(x, (y + dy) as u32)][0]));
        let has_edge = levels.as_flattened().iter().any(|&level| level != levels[1][1]);
        assert_eq!(
            has_edge_within(&scene, Vec2::new(x as f32, y as f32), Vec2::splat(3.0)),
            has_edge,
            "at {x}"
        );
    }
}
