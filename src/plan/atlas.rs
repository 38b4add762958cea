//! Allocation of rectangles in the layers of a texture array.

use glam::UVec2;
use guillotiere::{AllocId, AtlasAllocator, size2};

use super::dirty_region::get_area;
use super::frame::LayerRect;

#[derive(Clone, Copy, Debug)]
pub(super) struct Allocation {
    pub rect: LayerRect,
    id: AllocId,
}

pub(super) struct Atlas {
    layer_size: u32,
    layers: Vec<AtlasAllocator>,
    /// The allocated texels in each layer.
    layer_usage: Vec<u64>,
    /// The maximum of `allocated_area` so far.
    peak_area: u64,
}

impl Atlas {
    pub fn new(layer_size: u32) -> Self {
        Self { layer_size, layers: Vec::new(), layer_usage: Vec::new(), peak_area: 0 }
    }

    pub fn layer_size(&self) -> u32 {
        self.layer_size
    }

    pub fn layer_count(&self) -> u32 {
        self.layers.len() as u32
    }

    pub fn layer_usage(&self) -> &[u64] {
        &self.layer_usage
    }

    pub fn area(&self) -> u64 {
        u64::from(self.layer_size).pow(2) * self.layers.len() as u64
    }

    fn allocated_area(&self) -> u64 {
        self.layer_usage.iter().sum()
    }

    /// Whether at most half of the peak is still allocated, so that a new atlas would be smaller.
    pub fn is_underused(&self) -> bool {
        self.peak_area > 0 && 2 * self.allocated_area() <= self.peak_area
    }

    /// Enlarges the layers, and keeps every allocation where it is.
    pub fn grow_layers(&mut self, layer_size: u32) {
        self.layer_size = layer_size;
        self.layers.iter_mut().for_each(|layer| layer.grow(size2(layer_size as i32, layer_size as i32)));
    }

    /// Allocates in the first layer with space, and adds layers while there are fewer than `max_layer_count`.
    pub fn allocate(&mut self, size: UVec2, max_layer_count: u32) -> Option<Allocation> {
        let (side, area) = (self.layer_size as i32, get_area(size));
        let allocation = (0..max_layer_count.max(self.layer_count())).find_map(|layer| {
            if layer == self.layer_count() && size.max_element() <= self.layer_size {
                self.layers.push(AtlasAllocator::new(size2(side, side)));
                self.layer_usage.push(0);
            }
            let allocation =
                self.layers.get_mut(layer as usize)?.allocate(size2(size.x as i32, size.y as i32))?;
            let origin = UVec2::new(allocation.rectangle.min.x as u32, allocation.rectangle.min.y as u32);
            Some(Allocation { rect: LayerRect { layer, origin, size }, id: allocation.id })
        })?;
        self.layer_usage[allocation.rect.layer as usize] += area;
        self.peak_area = self.peak_area.max(self.allocated_area());
        Some(allocation)
    }

    pub fn free(&mut self, Allocation { rect, id }: Allocation) {
        let layer = &mut self.layers[rect.layer as usize];
        layer.deallocate(id);
        self.layer_usage[rect.layer as usize] -= rect.area();
        // Free rectangles merge only with their siblings, so a layer is reset whenever it is empty.
        if self.layer_usage[rect.layer as usize] == 0 {
            layer.clear();
        }
    }
}
