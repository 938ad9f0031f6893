//! Any text is refused in one printable line, or is an action that keeps its name and id.
#![no_main]

use tactrics_core::board::action::Action;

libfuzzer_sys::fuzz_target!(|text: &str| {
    match text.parse::<Action>() {
        Ok(action) => {
            assert_eq!(action.to_string().parse::<Action>().unwrap(), action);
            assert_eq!(Action::from_id(action.id().into()), Some(action));
        }
        Err(error) => assert!(!error.0.contains(char::is_control)),
    }
});
