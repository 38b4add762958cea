//! Detecting whether the caller submitted an encoder.
//!
//! wgpu has no query for that, but an encoder can request the mapping of a buffer on submission, and a second request
//! fails at once if and only if the first was made.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// What became of the frames that were recorded before the current one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SubmissionStatus {
    /// The previous frame was submitted, after all earlier ones.
    Submitted,
    /// A frame was not recorded, was dropped or was submitted late, so the cache does not hold what was planned.
    Lost,
    /// The previous frame is recorded but not submitted, and may still be.
    Pending,
}

struct Token {
    buffer: wgpu::Buffer,
    /// The encoder's callback holds a clone, until it is called or dropped.
    holders: Arc<()>,
}

impl Token {
    fn new(device: &wgpu::Device) -> Self {
        // For writing, because mapping for reading stalls WebGL2.
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("inpass submission token"),
            size: wgpu::MAP_ALIGNMENT,
            usage: wgpu::BufferUsages::MAP_WRITE,
            mapped_at_creation: false,
        });
        Self { buffer, holders: Arc::default() }
    }

    /// Whether its encoder was submitted since the last call.
    fn take_submission(&self) -> bool {
        let has_failed = Arc::new(AtomicBool::new(false));
        let result = has_failed.clone();
        self.buffer.map_async(wgpu::MapMode::Write, .., move |status| {
            result.store(status.is_err(), Ordering::Relaxed)
        });
        let was_submitted = has_failed.load(Ordering::Relaxed);
        self.buffer.unmap();
        was_submitted
    }

    fn is_held(&self) -> bool {
        Arc::strong_count(&self.holders) > 1
    }
}

pub(super) struct SubmissionTracker {
    current: Token,
    is_recorded: AtomicBool,
    /// The tokens of earlier frames whose encoders may still be submitted.
    pending: Vec<Token>,
}

impl SubmissionTracker {
    pub fn new(device: &wgpu::Device) -> Self {
        Self { current: Token::new(device), is_recorded: AtomicBool::new(false), pending: Vec::new() }
    }

    pub fn is_recorded(&self) -> bool {
        self.is_recorded.load(Ordering::Relaxed)
    }

    /// Tracks `encoder` as the current frame's. Returns false if the frame has one already.
    pub fn track(&self, encoder: &wgpu::CommandEncoder) -> bool {
        let is_first = !self.is_recorded.swap(true, Ordering::Relaxed);
        if is_first {
            let holder = self.current.holders.clone();
            encoder
                .map_buffer_on_submit(&self.current.buffer, wgpu::MapMode::Write, .., move |_| drop(holder));
        }
        is_first
    }

    pub fn begin_frame(&mut self, device: &wgpu::Device) -> SubmissionStatus {
        let mut has_late_submission = false;
        self.pending.retain(|token| {
            let (is_held, was_submitted) = (token.is_held(), token.take_submission());
            has_late_submission |= was_submitted;
            is_held && !was_submitted
        });
        let is_held = self.current.is_held();
        match (std::mem::take(self.is_recorded.get_mut()) && self.current.take_submission(), is_held) {
            (true, _) if !has_late_submission => SubmissionStatus::Submitted,
            (true, _) | (false, false) => SubmissionStatus::Lost,
            (false, true) => {
                self.pending.push(std::mem::replace(&mut self.current, Token::new(device)));
                SubmissionStatus::Pending
            }
        }
    }
}
