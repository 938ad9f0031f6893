//! Any text is refused in one printable line, or is a bot within the limits or a standoff rule.
#![no_main]

use tactrics_core::bots::{Bot, BotSpec};
use tactrics_core::rules::Standoff;
use tactrics_core::search::{MAX_DEPTH, MAX_MB, MB_A_THREAD};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(rule) = text.parse::<Standoff>() {
        assert_eq!(rule.to_string().parse::<Standoff>().unwrap(), rule);
    }
    let spec = text.parse::<BotSpec>();
    if let Ok(spec) = spec.as_ref().map(ToString::to_string) {
        assert_eq!(spec.parse::<BotSpec>().map(|again| again.to_string()).ok(), Some(spec));
    }
    match spec.and_then(|spec| spec.bot()) {
        Ok(Bot::Search(options)) => {
            assert!((options.threads * MB_A_THREAD..=MAX_MB).contains(&options.mb));
            assert!((1..=MAX_DEPTH).contains(&options.depth));
            assert!(options.threads > 0 && options.nodes > 0);
            assert!(options.time.is_none_or(|time| !time.is_zero()));
        }
        Ok(Bot::Quick { slip }) => assert!((0.0..=1.0).contains(&slip)),
        Ok(_) => {}
        Err(error) => assert!(!error.0.contains(char::is_control)),
    }
});
