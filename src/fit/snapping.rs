//! Texel snapping and logarithmic quantization, which keep a projection constant under small changes of the scene.

/// The values `2^(k / steps_per_octave)`, for whole `k`.
#[derive(Clone, Copy)]
pub(super) struct LogScale {
    pub steps_per_octave: f64,
}

impl LogScale {
    pub const OCTAVES: Self = Self { steps_per_octave: 1.0 };

    pub fn round_up(self, value: f64) -> f64 {
        self.round(value, f64::ceil)
    }

    pub fn round_down(self, value: f64) -> f64 {
        self.round(value, f64::floor)
    }

    fn round(self, value: f64, to_whole: fn(f64) -> f64) -> f64 {
        (to_whole(value.max(1e-18).log2() * self.steps_per_octave) / self.steps_per_octave).exp2()
    }
}

/// A slice's projection bounds along one axis of light space.
#[derive(Clone, Copy, Debug)]
pub(super) struct AxisBounds {
    pub start: f64,
    pub texel: f64,
    pub texels: u32,
}

impl AxisBounds {
    pub fn length(&self) -> f64 {
        self.texel * f64::from(self.texels)
    }
}

/// The texels that a slice has for covering an interval.
#[derive(Clone, Copy)]
pub(super) struct TexelGrid {
    pub texels: u32,
    /// Texels kept free on each side, for the filter.
    pub guard: f64,
}

impl TexelGrid {
    /// Finer steps waste fewer texels, and change more often.
    const TEXEL_SIZES: LogScale = LogScale { steps_per_octave: 6.0 };
    /// One part in this many is kept spare, so that an interval can move before its bounds must.
    const SPARE_DIVISOR: u32 = 32;

    pub fn new(texels: u32, guard: f32) -> Self {
        Self { texels, guard: f64::from(guard).min(f64::from(texels) / 4.0) }
    }

    fn usable_texels(&self, texels: u32) -> f64 {
        f64::from(texels - texels.div_ceil(Self::SPARE_DIVISOR)) - 2.0 * self.guard
    }

    /// The texel size that an interval of `length` needs when it has the whole grid.
    pub fn get_texel_size(&self, length: f64) -> f64 {
        Self::TEXEL_SIZES.round_up(length / self.usable_texels(self.texels))
    }

    /// Covers `min..max` with texels no finer than `min_texel_size`, and no more of them than that takes.
    ///
    /// The texel size is quantized and the start is a multiple of it. So while the size is constant, texels keep their
    /// position in the world, and shadow edges do not shimmer.
    pub fn cover(&self, min: f64, max: f64, min_texel_size: f64) -> AxisBounds {
        let texel =
            self.get_texel_size(max - min).max(Self::TEXEL_SIZES.round_down(min_texel_size * (1.0 + 1e-9)));
        let mut texels = self.texels;
        while texels >= 64 && self.usable_texels(texels / 2) * texel >= max - min {
            texels /= 2;
        }
        // Snap the start to the largest power-of-two multiple of `texel` that covers `min..max`, so that it rarely changes.
        let (earliest, latest) = (max / texel + self.guard - f64::from(texels), min / texel - self.guard);
        let rounded = (0..=texels.ilog2())
            .rev()
            .map(|bits| f64::from(1 << bits))
            .map(|step| (latest / step).floor() * step);
        let start = rounded.into_iter().find(|&start| start >= earliest).unwrap_or(latest.floor());
        AxisBounds { start: start * texel, texel, texels }
    }

    /// Covers exactly `-half_length..half_length`, and the guard.
    pub fn centered(&self, half_length: f64) -> AxisBounds {
        let texel = 2.0 * half_length / (f64::from(self.texels) - 2.0 * self.guard);
        AxisBounds { start: -half_length - self.guard * texel, texel, texels: self.texels }
    }
}

/// A range around `min..max`, at least `min_length` long, whose length is a power of two and whose ends
/// move in quarters of it.
pub(super) fn quantize_range(min: f64, max: f64, min_length: f64) -> (f64, f64) {
    let length = LogScale::OCTAVES.round_up(((max - min) * 4.0 / 3.0).max(min_length));
    let start = (min / (length / 4.0)).floor() * (length / 4.0);
    (start, start + length)
}
