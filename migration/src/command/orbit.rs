//! The camera of `inpass view`.

use glam::{Quat, Vec2, Vec3};

use crate::scene::{Camera, Lens};

/// Turns a camera about the point that it looks at. `drag` is in window heights, rightwards and downwards.
pub(super) fn turn(camera: &mut Camera, drag: Vec2) {
    const RADIANS_PER_HEIGHT: f32 = 3.0;
    const NEAREST_TO_POLE: f32 = 0.02;
    let offset = camera.position - camera.look_at;
    let from_pole = offset.angle_between(Vec3::Y) - RADIANS_PER_HEIGHT * drag.y;
    let from_pole = from_pole.clamp(NEAREST_TO_POLE, std::f32::consts::PI - NEAREST_TO_POLE);
    let around = offset.x.atan2(offset.z) - RADIANS_PER_HEIGHT * drag.x;
    let rotation = Quat::from_rotation_y(around) * Quat::from_rotation_x(from_pole);
    camera.position = camera.look_at + rotation * Vec3::Y * offset.length();
    camera.up = Vec3::Y;
}

/// Slides a camera so that the point that it looks at follows the pointer.
pub(super) fn slide(camera: &mut Camera, drag: Vec2) {
    let height = match camera.lens {
        Lens::Perspective { fov_y } => 2.0 * (0.5 * fov_y).tan() * camera.position.distance(camera.look_at),
        Lens::Orthographic { height } => height,
    };
    let shift =
        camera.view_from_world().inverse().transform_vector3(height * Vec3::new(-drag.x, drag.y, 0.0));
    camera.position += shift;
    camera.look_at += shift;
}

/// Comes closer by a number of wheel steps, while what it looks at stays between its planes.
pub(super) fn zoom(camera: &mut Camera, steps: f32) {
    let factor = 0.9f32.powf(steps.clamp(-10.0, 10.0));
    match &mut camera.lens {
        Lens::Orthographic { height } => *height = (*height * factor).clamp(1e-4, 1e7),
        Lens::Perspective { .. } => {
            let distance = camera.position.distance(camera.look_at) * factor;
            camera.position = camera.look_at - camera.direction() * distance.min(camera.far).max(camera.near);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn turning_keeps_the_distance_and_stops_short_of_the_pole() {
        let mut camera = Camera::default();
        turn(&mut camera, Vec2::ZERO);
        assert!(camera.position.abs_diff_eq(Camera::default().position, 1e-4));
        turn(&mut camera, Vec2::new(0.3, 50.0));
        assert!((camera.position.length() - 10.0).abs() < 1e-4);
        assert!(camera.position.y > 9.9 && camera.usable_up() == Vec3::Y);
    }

    #[test]
    fn sliding_a_window_height_moves_the_view_by_its_height() {
        let mut camera = Camera { lens: Lens::Orthographic { height: 4.0 }, ..Camera::default() };
        slide(&mut camera, Vec2::Y);
        assert!(camera.look_at.abs_diff_eq(4.0 * Vec3::Y, 1e-5));
    }
}
