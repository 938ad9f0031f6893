//! Run-time choice of instruction set. One portable source is compiled once for each level.

use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Portable,
    Avx2,
    Avx512,
}

/// The best level that this CPU has, or a lower one that `TACTRICS_CPU` names.
pub static LEVEL: LazyLock<Level> = LazyLock::new(|| {
    detected().min(match std::env::var("TACTRICS_CPU").as_deref() {
        Ok("portable") => Level::Portable,
        Ok("avx2") => Level::Avx2,
        _ => Level::Avx512,
    })
});

fn detected() -> Level {
    #[cfg(target_arch = "x86_64")]
    {
        macro_rules! has {
            ($($feature:tt),*) => { $(is_x86_feature_detected!($feature))&&* };
        }
        if has!("avx2", "bmi1", "bmi2", "popcnt", "lzcnt") {
            let wide = has!("avx512f", "avx512vl", "avx512bw", "avx512dq", "avx512vpopcntdq");
            return if wide { Level::Avx512 } else { Level::Avx2 };
        }
    }
    Level::Portable
}

/// Evaluates an expression as compiled for the chosen level. Only what is inlined into it gains.
///
/// The functions are declared where the macro is used, so that a profile names them after their
/// caller, as in `Generator::next::avx2`.
macro_rules! fast {
    ($body:expr) => {{
        #[cfg(target_arch = "x86_64")]
        #[inline(always)]
        fn dispatch<R>(work: impl FnOnce() -> R) -> R {
            use $crate::platform::cpu::{LEVEL, Level};

            #[target_feature(enable = "avx2,bmi1,bmi2,popcnt,lzcnt")]
            fn avx2<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
            #[target_feature(enable = "avx2,bmi1,bmi2,popcnt,lzcnt")]
            #[target_feature(enable = "avx512f,avx512vl,avx512bw,avx512dq,avx512vpopcntdq")]
            fn avx512<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
            #[inline(never)]
            fn portable<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
            match *LEVEL {
                // SAFETY: `LEVEL` is never above what `detected` found, which is these features.
                Level::Avx512 => unsafe { avx512(work) },
                // SAFETY: as above.
                Level::Avx2 => unsafe { avx2(work) },
                Level::Portable => portable(work),
            }
        }
        #[cfg(not(target_arch = "x86_64"))]
        #[inline(always)]
        fn dispatch<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        dispatch(
            #[inline(always)]
            || $body,
        )
    }};
}
pub(crate) use fast;

/// Whether [`drawn_bits`] is the quickest way. PDEP takes hundreds of cycles on AMD before Zen 3,
/// and eight SIMD lanes need no help.
#[cfg(target_arch = "x86_64")]
static DEPOSITS: LazyLock<bool> = LazyLock::new(|| {
    if *LEVEL == Level::Avx2 {
        use std::arch::x86_64::__cpuid;
        // SAFETY: every x86-64 has these two leaves.
        #[allow(unused_unsafe)]
        let (vendor, version) = unsafe { (__cpuid(0).ebx, __cpuid(1).eax) };
        let family = (version >> 8 & 0xf) + (version >> 20 & 0xff);
        return vendor.to_le_bytes() == *b"Genu" || family >= 0x19;
    }
    false
});

/// Replaces each draw of 32 bits by the place of the bit of its set that it falls on, or by 64 if
/// the set is empty. Does nothing and says so, unless the CPU is good at it.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub(crate) fn drawn_bits<const LEN: usize>(sets: &[u64; LEN], draws: &mut [u64; LEN]) -> bool {
    #[cfg(target_arch = "x86_64")]
    if *DEPOSITS {
        for (&set, draw) in sets.iter().zip(draws) {
            let skip = (*draw * u64::from(set.count_ones())) >> 32;
            // SAFETY: the level is AVX2, which includes BMI2.
            *draw = unsafe { std::arch::x86_64::_pdep_u64(1 << skip, set) }.trailing_zeros().into();
        }
        return true;
    }
    false
}

/// Starts loading `item` into the cache.
#[inline(always)]
pub(crate) fn prefetch<T>(item: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has SSE, and a prefetch changes nothing that a program can see.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(item).cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: as above. The intrinsic for this instruction is not stable.
    unsafe {
        std::arch::asm!(
            "prfm pldl1keep, [{address}]",
            address = in(reg) std::ptr::from_ref(item),
            options(nostack, readonly, preserves_flags),
        );
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = item;
}
