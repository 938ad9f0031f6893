//! Any text is refused, or is a position that can be written, drawn and played.
#![no_main]

use tactrics_core::rules::{Minority, Position, Rules};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (starts, targets) = text.split_once('>').map_or((text, None), |(s, t)| (s, Some(t)));
    let started =
        Rules { minority: Minority::Turn, ..Rules::default() }.start(None, Some(starts), targets);
    for position in [text.parse::<Position>(), started].into_iter().flatten() {
        assert_eq!(position.to_string().parse::<Position>().unwrap(), position);
        assert!(position.diagram().contains('A'));
        for next in position.choices().flat_map(|action| position.play(action)) {
            assert_eq!(next.to_string().parse::<Position>().unwrap(), next);
        }
    }
});
