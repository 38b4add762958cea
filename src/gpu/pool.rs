//! Suballocation of many meshes from few buffers, so that their draws share bindings.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use range_alloc::RangeAllocator;

use super::support;
use crate::error::{Error, require_within};

pub(crate) const MESH_LABEL: &str = "inpass mesh";
/// The bounds on the element count of a page, unless one allocation needs more. Pages double between them.
const PAGE_CAPACITIES: Range<u32> = 1 << 12..1 << 20;

/// A buffer for each stream of a pool. It is released with its last allocation.
pub(crate) struct Page {
    pub buffers: Vec<wgpu::Buffer>,
    pub capacity: u32,
    state: Mutex<PageState>,
}

struct PageState {
    allocator: RangeAllocator<u32>,
    /// Freed ranges that a prepared frame may still draw.
    retired: Vec<Range<u32>>,
}

impl Page {
    fn lock(&self) -> std::sync::MutexGuard<'_, PageState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The same range of elements in each buffer of a page. Dropping it frees the range.
pub(crate) struct PoolAllocation {
    pub page: Arc<Page>,
    pub range: Range<u32>,
}

impl Drop for PoolAllocation {
    fn drop(&mut self) {
        self.page.lock().retired.push(self.range.clone());
    }
}

pub(crate) struct BufferPool {
    /// The size in bytes of an element of each stream. Each is a multiple of 4.
    strides: Vec<u64>,
    usage: wgpu::BufferUsages,
    pages: Vec<Weak<Page>>,
}

impl BufferPool {
    pub fn new(strides: Vec<u64>, usage: wgpu::BufferUsages) -> Self {
        Self { strides, usage, pages: Vec::new() }
    }

    pub fn allocate(&mut self, device: &wgpu::Device, element_count: usize) -> Result<PoolAllocation, Error> {
        let max_stride = self.strides.iter().copied().max().unwrap_or(1);
        let max_size = device.limits().max_buffer_size.min(u32::MAX.into());
        require_within("a mesh buffer's size", element_count as u64 * max_stride, max_size)?;
        let element_count = element_count.max(1) as u32;
        let try_allocate = |page: Arc<Page>| {
            let range = page.lock().allocator.allocate_range(element_count).ok()?;
            Some(PoolAllocation { page, range })
        };
        let pages = || self.pages.iter().filter_map(Weak::upgrade);
        if let Some(allocation) = pages().rev().find_map(try_allocate) {
            return Ok(allocation);
        }
        let total_capacity = pages().fold(0_u32, |total, page| total.saturating_add(page.capacity));
        let capacity = total_capacity.clamp(PAGE_CAPACITIES.start, PAGE_CAPACITIES.end).max(element_count);
        let create_buffer =
            |stride: &u64| support::buffer(device, MESH_LABEL, u64::from(capacity) * stride, self.usage);
        let mut allocator = RangeAllocator::new(0..capacity);
        let range = allocator.allocate_range(element_count).unwrap_or_default();
        let state = Mutex::new(PageState { allocator, retired: Vec::new() });
        let page =
            Arc::new(Page { buffers: self.strides.iter().map(create_buffer).collect(), capacity, state });
        self.pages.push(Arc::downgrade(&page));
        Ok(PoolAllocation { page, range })
    }

    /// Makes freed ranges available again. Call it when no frame that draws them can still be submitted.
    pub fn recycle(&mut self) {
        self.pages.retain(|page| {
            let Some(page) = page.upgrade() else { return false };
            let PageState { allocator, retired } = &mut *page.lock();
            // In order, neighbors merge at once, which keeps the free list short.
            retired.sort_unstable_by_key(|range| range.start);
            std::mem::take(retired).into_iter().for_each(|range| allocator.free_range(range));
            true
        });
    }
}
