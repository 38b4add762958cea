//! The loops that the `parallel` feature runs on rayon's thread pool.

/// Calls `visit` for each item, with the scratch state of its chunk. `chunk_states` grows to the number of chunks.
pub(super) fn for_each_in_chunks<T: wgpu::WasmNotSend, S: Default + wgpu::WasmNotSend>(
    items: &mut [T],
    chunk_states: &mut Vec<S>,
    visit: impl Fn(&mut T, &mut S) + wgpu::WasmNotSendSync,
) {
    #[cfg(all(feature = "parallel", not(target_family = "wasm")))]
    {
        use rayon::prelude::*;

        /// Fewer items take less time than waking a thread does.
        const MIN_CHUNK_SIZE: usize = 16;
        /// More chunks than threads balance the load, since lights differ in cost.
        const CHUNKS_PER_THREAD: usize = 4;
        if items.len() >= 2 * MIN_CHUNK_SIZE {
            let chunk_size =
                items.len().div_ceil(CHUNKS_PER_THREAD * rayon::current_num_threads()).max(MIN_CHUNK_SIZE);
            chunk_states.resize_with(items.len().div_ceil(chunk_size), S::default);
            let chunks = items.par_chunks_mut(chunk_size).zip(chunk_states);
            return chunks.for_each(|(chunk, state)| chunk.iter_mut().for_each(|item| visit(item, state)));
        }
    }
    chunk_states.resize_with(1, S::default);
    items.iter_mut().for_each(|item| visit(item, &mut chunk_states[0]));
}
