//! The shapes of the depth array and of the static layers, and each slice's allocation in them.

use std::cmp::Reverse;

use wgpu::TextureFormat;

use super::atlas::Atlas;
use super::budget::distribute_budget;
use super::frame::{ArrayShape, get_bytes_per_texel};
use super::maps::{MapState, SliceState, iter_slices};
use super::settings::{DepthPrecision, Settings};
use crate::fit::depth_shells::STEPS_IN_16_BITS;
use crate::light::options::ShadowOptions;
use crate::scene::ArrayLimits;

/// Each layer that changes costs a render pass, so past this many the layers become larger instead.
const PREFERRED_MAX_LAYER_COUNT: u64 = 16;
/// The number of consecutive frames in which memory must be unused before it is released.
const RELEASE_DELAY: u32 = 120;

/// Counts the consecutive frames in which a condition holds.
#[derive(Default)]
struct Delay(u32);

impl Delay {
    fn has_elapsed(&mut self, condition: bool) -> bool {
        self.0 = if condition { self.0 % RELEASE_DELAY + 1 } else { 0 };
        self.0 == RELEASE_DELAY
    }
}

pub(super) struct Layout {
    pub atlas: Atlas,
    static_atlas: Atlas,
    format: TextureFormat,
    /// The fraction of the budget that slices may use. It is reduced when fragmentation keeps them from fitting.
    usable_fraction: f64,
    format_delay: Delay,
    release_delay: Delay,
    static_release_delay: Delay,
}

/// What the lights request at full size, and what may be allocated, in texels.
#[derive(Clone, Copy)]
struct Capacity {
    requested_area: u64,
    max_slice_size: u32,
    budget: u64,
    limits: ArrayLimits,
}

impl Capacity {
    /// It follows from what lights request, not from what this frame requires, so the camera never changes it.
    fn get_layer_size(&self) -> u32 {
        let is_affordable = |size: u32| u64::from(size).pow(2) <= self.budget;
        let max_layer_count = PREFERRED_MAX_LAYER_COUNT.min(self.limits.max_layers.into());
        let mut size = self.max_slice_size;
        while u64::from(size).pow(2) * max_layer_count < self.requested_area.min(self.budget)
            && size * 2 <= self.limits.max_size
            && is_affordable(size * 2)
        {
            size *= 2;
        }
        while !is_affordable(size) {
            size /= 2;
        }
        size
    }

    fn get_max_layer_count(&self, area: u64, layer_size: u32) -> u32 {
        (area / u64::from(layer_size).pow(2)).min(self.limits.max_layers.into()) as u32
    }
}

impl Layout {
    pub fn new() -> Self {
        Self {
            atlas: Atlas::new(ShadowOptions::MIN_SIZE),
            static_atlas: Atlas::new(ShadowOptions::MIN_SIZE),
            format: TextureFormat::Depth16Unorm,
            usable_fraction: 1.0,
            format_delay: Delay::default(),
            release_delay: Delay::default(),
            static_release_delay: Delay::default(),
        }
    }

    pub fn shape(&self) -> ArrayShape {
        ArrayShape {
            size: self.atlas.layer_size(),
            layers: self.atlas.layer_count().max(1),
            format: self.format,
        }
    }

    pub fn static_shape(&self) -> Option<ArrayShape> {
        let (size, layers) = (self.static_atlas.layer_size(), self.static_atlas.layer_count());
        (layers > 0).then_some(ArrayShape { size, layers, format: self.format })
    }

    pub fn free(&mut self, slice: &mut SliceState) {
        slice.allocation.take().into_iter().for_each(|allocation| self.atlas.free(allocation));
        slice.cache.static_layer.take().into_iter().for_each(|allocation| self.static_atlas.free(allocation));
        slice.cache.invalidate();
    }

    /// Allocates every slice that a view requires and the budget allows. Existing allocations stay where they can.
    pub fn allocate(
        &mut self,
        maps: &mut [MapState],
        settings: &Settings,
        limits: ArrayLimits,
        has_static_layers: bool,
    ) {
        let previous_format = self.format;
        self.choose_format(maps, settings.depth_precision);
        let capacity = Capacity {
            requested_area: maps
                .iter()
                .map(|map| u64::from(map.options.size).pow(2) * map.slices.len() as u64)
                .sum(),
            max_slice_size: maps.iter().map(|map| map.options.size).max().unwrap_or(ShadowOptions::MIN_SIZE),
            budget: settings.memory_budget / get_bytes_per_texel(self.format),
            limits,
        };
        let (layer_size, current_size) = (capacity.get_layer_size(), self.atlas.layer_size());
        let is_oversized =
            layer_size * 2 <= current_size || (self.atlas.layer_count() > 1 && self.atlas.is_underused());
        let max_layer_count = capacity.get_max_layer_count(capacity.budget, layer_size.max(current_size));
        // Larger layers at the same count would be mostly unused.
        let can_grow = self.atlas.layer_count() <= max_layer_count
            && u64::from(layer_size).pow(2) * u64::from(self.atlas.layer_count())
                <= 2 * capacity.requested_area;
        if self.release_delay.has_elapsed(is_oversized)
            || self.format != previous_format
            || (layer_size > current_size && !can_grow)
        {
            self.usable_fraction = 1.0;
            self.reset(maps, layer_size);
        } else if layer_size > current_size {
            self.atlas.grow_layers(layer_size);
        }
        self.allocate_slices(maps, &capacity);
        if has_static_layers {
            self.allocate_static_layers(maps, &capacity);
        }
    }

    fn choose_format(&mut self, maps: &mut [MapState], precision: DepthPrecision) {
        let needs_32_bits = match precision {
            DepthPrecision::Bits16 => false,
            DepthPrecision::Bits32 => true,
            DepthPrecision::Auto => iter_slices(maps).any(|slice| {
                slice.required_size.is_some()
                    && !slice.has_depth_shells
                    && slice.fit.depth_steps > STEPS_IN_16_BITS
            }),
        };
        if needs_32_bits {
            self.format = TextureFormat::Depth32Float;
        }
        if self.format_delay.has_elapsed(!needs_32_bits) {
            self.format = TextureFormat::Depth16Unorm;
        }
    }

    fn reset(&mut self, maps: &mut [MapState], layer_size: u32) {
        iter_slices(maps).for_each(|slice| self.free(slice));
        maps.iter_mut().for_each(|map| map.has_record_changed = true);
        (self.atlas, self.static_atlas) = (Atlas::new(layer_size), Atlas::new(layer_size));
    }

    fn allocate_slices(&mut self, maps: &mut [MapState], capacity: &Capacity) {
        let layer_size = self.atlas.layer_size();
        let layer_area = u64::from(layer_size).pow(2);
        let max_layer_count = capacity.get_max_layer_count(capacity.budget, layer_size).max(1);
        let max_area = (layer_area * u64::from(max_layer_count)) as f64;
        let required_area = distribute_budget(maps, layer_size, (max_area * self.usable_fraction) as u64);
        if (required_area as f64) < max_area * self.usable_fraction / 2.0 {
            self.usable_fraction = 1.0;
        }
        // Growing further would only make up for fragmentation.
        let useful_layer_count =
            (capacity.requested_area * 3 / 2).div_ceil(layer_area).min(max_layer_count.into()) as u32;
        if self.try_allocate_slices(maps, useful_layer_count) {
            return;
        }
        iter_slices(maps).filter(|slice| slice.budgeted_size.is_none()).for_each(|slice| self.free(slice));
        if self.try_allocate_slices(maps, useful_layer_count) {
            return;
        }
        loop {
            self.reset(maps, layer_size);
            if self.try_allocate_slices(maps, max_layer_count) {
                return;
            }
            self.usable_fraction *= 7.0 / 8.0;
            distribute_budget(maps, layer_size, (max_area * self.usable_fraction) as u64);
        }
    }

    /// Frees the allocations of the wrong size, then allocates the largest first. Returns false if one did not fit.
    fn try_allocate_slices(&mut self, maps: &mut [MapState], max_layer_count: u32) -> bool {
        let mut pending = Vec::new();
        for (map_index, map) in maps.iter_mut().enumerate() {
            for (slice_index, slice) in map.slices.iter_mut().enumerate() {
                let size = slice.allocation.map(|allocation| allocation.rect.size);
                let is_out_of_view = slice.required_size.is_none() && slice.fit.has_casters;
                let sizes = (slice.required_size.is_some(), slice.budgeted_size);
                map.has_record_changed |= std::mem::replace(&mut slice.recorded_sizes, sizes) != sizes;
                if size != slice.budgeted_size && !is_out_of_view {
                    self.free(slice);
                    pending.extend(slice.budgeted_size.map(|size| (size, map_index, slice_index)));
                }
            }
        }
        pending.sort_by_key(|&(size, ..)| Reverse((size.max_element(), size.x, size.y)));
        pending.into_iter().all(|(size, map_index, slice_index)| {
            let map = &mut maps[map_index];
            map.has_record_changed = true;
            map.slices[slice_index].allocation = self.atlas.allocate(size, max_layer_count);
            map.slices[slice_index].allocation.is_some()
        })
    }

    /// Static layers get what the array leaves of the budget. The two together never exceed every map at full size
    /// in 32 bits.
    fn allocate_static_layers(&mut self, maps: &mut [MapState], capacity: &Capacity) {
        let max_total_area =
            capacity.budget.min(capacity.requested_area * 4 / get_bytes_per_texel(self.format));
        let max_area = max_total_area.saturating_sub(self.atlas.area());
        let layer_size =
            capacity.max_slice_size.max(self.atlas.layer_size() / 2).min(self.atlas.layer_size());
        let previous_shape = self.static_shape();
        let must_reset = self.static_release_delay.has_elapsed(self.static_atlas.is_underused())
            || self.static_atlas.area() > max_area
            || self.static_atlas.layer_size() != layer_size;
        if must_reset {
            iter_slices(maps).for_each(|slice| slice.cache.static_layer = None);
            self.static_atlas = Atlas::new(layer_size);
        }
        let max_layer_count = capacity.get_max_layer_count(max_area, layer_size);
        for SliceState { allocation, cache, .. } in iter_slices(maps) {
            match (cache.static_layer, allocation.filter(|_| cache.needs_static_layer())) {
                (None, Some(allocation)) => {
                    cache.static_layer = self.static_atlas.allocate(allocation.rect.size, max_layer_count);
                    cache.is_static_layer_valid = false;
                }
                (Some(layer), None) => {
                    self.static_atlas.free(layer);
                    (cache.static_layer, cache.is_static_layer_valid) = (None, false);
                }
                (None, None) | (Some(_), Some(_)) => {}
            }
        }
        // A new texture starts empty. Each layer is filled again from its slice, which draws almost nothing.
        if must_reset || self.static_shape() != previous_shape {
            iter_slices(maps).for_each(|slice| slice.cache.is_static_layer_valid = false);
        }
    }
}
