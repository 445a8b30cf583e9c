//! Seeded numbers of every size.

use colure::prelude::*;

/// SplitMix64.
pub struct Random(pub u64);

impl Random {
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    pub fn below(&mut self, limit: u32) -> u32 {
        (self.bits() % u64::from(limit)) as u32
    }

    /// A decimal with up to `whole` digits before the point and up to `places` after it.
    pub fn decimal(&mut self, whole: u32, places: u32) -> Decimal {
        let scale = self.below(places + 1);
        let length = (scale + self.below(whole + 1)).clamp(1, 28);
        let wide = i128::from(self.bits() as i64) << 64 | i128::from(self.bits());
        Decimal::from_i128_with_scale(wide % 10i128.pow(length), scale)
    }
}
