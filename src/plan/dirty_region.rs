//! The texels of a slice that must be drawn again.

use glam::UVec2;

/// A region with more rectangles is rounded out to tiles.
const MAX_RECT_COUNT: usize = 8;
const TILES_PER_SIDE: u32 = u64::BITS;

pub(super) fn get_area(size: UVec2) -> u64 {
    u64::from(size.x) * u64::from(size.y)
}

/// Texels from `min` up to but not including `max`, relative to a slice.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct TexelRect {
    pub min: UVec2,
    pub max: UVec2,
}

impl TexelRect {
    pub fn area(&self) -> u64 {
        get_area(self.max.saturating_sub(self.min))
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.min.cmplt(other.max).all() && other.min.cmplt(self.max).all()
    }
}

#[derive(Default)]
pub(super) struct DirtyRegion {
    size: UVec2,
    /// After `finish`, the rectangles to clear or copy.
    rects: Vec<TexelRect>,
    /// After `finish`, if there were many rectangles: a bit for each tile in `rects`.
    tile_rows: Vec<u64>,
}

impl DirtyRegion {
    pub fn reset(&mut self, size: UVec2) {
        self.size = size;
        self.rects.clear();
        self.tile_rows.clear();
    }

    pub fn rects(&self) -> &[TexelRect] {
        &self.rects
    }

    pub fn is_empty(&self) -> bool {
        self.rects.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.rects.first() == Some(&TexelRect { min: UVec2::ZERO, max: self.size })
    }

    pub fn area(&self) -> u64 {
        self.rects.iter().map(TexelRect::area).sum()
    }

    pub fn fill(&mut self) {
        self.reset(self.size);
        self.rects.push(TexelRect { min: UVec2::ZERO, max: self.size });
    }

    pub fn add(&mut self, rect: TexelRect) {
        if rect.max - rect.min.min(rect.max) == self.size {
            self.fill();
        } else if rect.area() > 0 && !self.is_full() {
            self.rects.push(rect);
        }
    }

    pub fn add_region(&mut self, other: &Self) {
        other.rects.iter().for_each(|&rect| self.add(rect));
    }

    /// Prepares `rects` and `overlaps` for use. It may enlarge the region.
    pub fn finish(&mut self) {
        if self.rects.len() > MAX_RECT_COUNT {
            self.round_to_tiles();
        }
        // Most of a slice costs about as much as all of it, which needs no tests.
        if self.area() * 4 > get_area(self.size) * 3 {
            self.fill();
        }
    }

    fn get_tile_size(&self) -> UVec2 {
        (self.size + TILES_PER_SIDE - 1) / TILES_PER_SIDE
    }

    /// The rows of tiles that a non-empty rectangle touches, and a mask of its columns.
    fn get_tiles(&self, rect: &TexelRect) -> (std::ops::Range<usize>, u64) {
        let (first, last) = (rect.min / self.get_tile_size(), (rect.max - 1) / self.get_tile_size());
        (
            first.y as usize..last.y as usize + 1,
            (u64::MAX << first.x) & (u64::MAX >> (TILES_PER_SIDE - 1 - last.x)),
        )
    }

    fn round_to_tiles(&mut self) {
        self.tile_rows.resize(TILES_PER_SIDE as usize, 0);
        while let Some(rect) = self.rects.pop() {
            let (rows, columns) = self.get_tiles(&rect);
            self.tile_rows[rows].iter_mut().for_each(|row| *row |= columns);
        }
        let (tile_size, mut top) = (self.get_tile_size(), 0);
        for equal_rows in self.tile_rows.chunk_by(u64::eq) {
            let (mut columns, bottom) = (equal_rows[0], top + equal_rows.len() as u32);
            while columns != 0 {
                let left = columns.trailing_zeros();
                let right = left + (columns >> left).trailing_ones();
                columns &= u64::MAX.unbounded_shl(right);
                let max = (UVec2::new(right, bottom) * tile_size).min(self.size);
                self.rects.push(TexelRect { min: UVec2::new(left, top) * tile_size, max });
            }
            top = bottom;
        }
    }

    #[inline]
    pub fn overlaps(&self, rect: &TexelRect) -> bool {
        if self.tile_rows.is_empty() || rect.area() == 0 {
            return rect.area() > 0 && self.rects.iter().any(|dirty| dirty.overlaps(rect));
        }
        let (rows, columns) = self.get_tiles(rect);
        self.tile_rows[rows].iter().any(|row| row & columns != 0)
    }
}
