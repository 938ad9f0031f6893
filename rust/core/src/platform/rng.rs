//! Random numbers. A seed must give the same games in every release and in SIMD lanes, so the
//! generator is part of the engine: multiply-with-carry, which needs one 32-bit product a step.

const MULTIPLIER: u64 = 4_294_883_355;
const DRAW_RANGE: u64 = 1 << 31;

#[derive(Clone, Copy, Debug)]
pub struct Rng(pub u64);

/// Scrambles the bits of a word, one to one (the SplitMix64 finaliser).
#[inline(always)]
pub fn mix(mut word: u64) -> u64 {
    word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ word >> 31
}

impl Rng {
    /// Stream number `stream` of `seed`.
    pub fn new(seed: u64, stream: u64) -> Rng {
        let state = mix(mix(seed ^ 0x9e37_79b9_7f4a_7c15).wrapping_add(stream));
        // The carry, in the high half, must be below the multiplier, and the state not zero.
        Rng((state >> 1).max(1))
    }

    /// A number in `0..bound`, for a bound below 2^32.
    #[inline(always)]
    pub fn below(&mut self, bound: u64) -> u64 {
        (self.word() * (bound & 0xffff_ffff)) >> 32
    }

    /// A number of 32 bits.
    #[inline(always)]
    pub(crate) fn word(&mut self) -> u64 {
        let (low, carry) = (self.0 & 0xffff_ffff, self.0 >> 32);
        self.0 = low * MULTIPLIER + carry;
        low ^ carry
    }

    /// A number of 31 bits, to break a tie or to seed another generator.
    pub fn draw(&mut self) -> u64 {
        self.below(DRAW_RANGE)
    }

    /// A number from 0 to just below 1.
    pub fn fraction(&mut self) -> f64 {
        self.draw() as f64 / DRAW_RANGE as f64
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        self.fraction() < probability
    }
}
