//! Any text is refused in one printable line, or is an action that keeps its name and id.
#![no_main]

use tactrics_core::rules::NamedAction;

libfuzzer_sys::fuzz_target!(|text: &str| {
    match text.parse::<NamedAction>() {
        Ok(action) => {
            assert_eq!(action.to_string().parse::<NamedAction>().unwrap(), action);
            assert_eq!(NamedAction::from_id(action.id()), Some(action));
        }
        Err(error) => assert!(!error.0.contains(char::is_control)),
    }
});
