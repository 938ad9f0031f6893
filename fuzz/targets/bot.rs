//! Any text is refused in one printable line, or is a bot within the limits.
#![no_main]

use tactrics_core::bots::Bot;
use tactrics_core::search::{MAX_DEPTH, MAX_MB, MB_A_THREAD};

libfuzzer_sys::fuzz_target!(|text: &str| {
    match text.parse::<Bot>() {
        Ok(Bot::Search(settings)) => {
            assert!((MB_A_THREAD..=MAX_MB).contains(&settings.mb));
            assert!((1..=MAX_DEPTH).contains(&settings.depth));
            assert!(settings.threads > 0 && settings.nodes > 0 && settings.ms != Some(0));
        }
        Ok(Bot::Quick { slip }) => assert!((0.0..=1.0).contains(&slip)),
        Ok(_) => {}
        Err(error) => assert!(!error.0.contains(char::is_control)),
    }
});
