//! Ordering of points so that neighbors in the order are neighbors in space.

use glam::Vec3;

use super::aabb::Aabb;

/// Orders `(position, index)` pairs as the leaves of a k-d tree. Every aligned run of `leaf_size` times a power of two
/// is a subtree. Splits are by rank, so the result does not depend on how far outliers are.
pub(crate) fn sort_spatially(items: &mut [(Vec3, u32)], leaf_size: usize) {
    if items.len() <= leaf_size {
        return;
    }
    let axis =
        Aabb::from_points(items.iter().map(|&(position, _)| position.into())).half_extent().max_position();
    let left_count = items.len().div_ceil(leaf_size).next_power_of_two() / 2 * leaf_size;
    items.select_nth_unstable_by(left_count, |left, right| left.0[axis].total_cmp(&right.0[axis]));
    let (left, right) = items.split_at_mut(left_count);
    sort_spatially(left, leaf_size);
    sort_spatially(right, leaf_size);
}
