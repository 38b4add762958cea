//! Vectors that are refilled in every frame.

/// Empties `items` for the next frame. A capacity far above its length is halved, so a peak does not hold memory.
pub(crate) fn reuse<T>(items: &mut Vec<T>) {
    const MIN_CAPACITY_BYTES: usize = 256 << 10;
    let is_oversized =
        items.capacity() > 4 * items.len() && items.capacity() * size_of::<T>() > MIN_CAPACITY_BYTES;
    items.clear();
    if is_oversized {
        items.shrink_to(items.capacity() / 2);
    }
}
