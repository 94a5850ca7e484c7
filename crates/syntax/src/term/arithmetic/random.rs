//! A small seedable generator (SplitMix64). It is good for games and sampling, not for secrets.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

/// The same seed gives the same numbers on every platform.
#[derive(Clone, Debug, Default)]
pub struct Random(pub u64);

impl Random {
    pub fn new(seed: u64) -> Random {
        Random(seed)
    }

    fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    /// A float strictly between 0 and 1.
    pub fn fraction(&mut self) -> f64 {
        ((self.word() >> 12) as f64 + 0.5) / (1_u64 << 52) as f64
    }

    /// An integer below the positive `bound`. With 64 spare bits the bias is too small to show.
    pub fn below(&mut self, bound: &UBig) -> UBig {
        if let Ok(bound) = u32::try_from(bound) {
            return ((u128::from(self.word()) * u128::from(bound)) >> 64).into();
        }
        let words = (0..bound.bit_len() / 64 + 2).flat_map(|_| self.word().to_le_bytes());
        UBig::from_le_bytes(&words.collect::<Vec<u8>>()) % bound
    }
}
