//! Distribution of the array's capacity over the slices.

use glam::{UVec2, Vec2};

use super::dirty_region::get_area;
use super::maps::{MapState, iter_slices};
use super::resolution::scale_size;
use crate::light::options::ShadowOptions;

fn get_budgeted_area(map: &MapState) -> u64 {
    map.slices.iter().filter_map(|slice| slice.budgeted_size).map(get_area).sum()
}

/// Sets each `budgeted_size` so that all fit in `capacity` texels, and returns their area before any reduction.
///
/// Lights are halved in turn, the least important first. Only when none can be halved again do they lose their
/// shadows, in the same order.
pub(super) fn distribute_budget(maps: &mut [MapState], layer_size: u32, capacity: u64) -> u64 {
    let mut required_area = 0;
    for slice in iter_slices(maps) {
        slice.budgeted_size = slice.required_size.map(|size| size.min(UVec2::splat(layer_size)));
        required_area += get_area(slice.budgeted_size.unwrap_or_default());
    }
    if required_area <= capacity {
        return required_area;
    }
    let mut by_importance: Vec<_> = maps.iter_mut().collect();
    by_importance.sort_by(|left, right| left.importance.total_cmp(&right.importance));
    let halving_count = (layer_size / ShadowOptions::MIN_SIZE).max(1).ilog2() + 1;
    let mut area = required_area;
    for round in 0..=halving_count {
        for map in &mut by_importance {
            if area <= capacity {
                return required_area;
            }
            area -= get_budgeted_area(map);
            for slice in &mut map.slices {
                let size = slice.budgeted_size.filter(|_| round < halving_count);
                slice.budgeted_size = size.map(|size| scale_size(size & !1, Vec2::splat(0.5)));
            }
            area += get_budgeted_area(map);
        }
    }
    required_area
}
