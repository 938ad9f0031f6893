//! Play from any set-up, by the fuzzer's own actions and by bots, keeps the invariants.
#![no_main]

use std::cell::RefCell;

use tactrics_core::board::action::Action;
use tactrics_core::board::symmetry::SYMMETRIES;
use tactrics_core::bots::{Bot, Caches};
use tactrics_core::platform::rng::Rng;
use tactrics_core::platform::threads::Stop;
use tactrics_core::rules::{GameState, Limits, Minority, Position};
use tactrics_core::search::SeenBoards;

thread_local!(static CACHES: RefCell<Caches> = RefCell::default());

const BOTS: [&str; 4] = ["random", "quick", "greedy", "search:nodes=300,mb=10"];

fn checked(position: &Position, action: Action, byte: u8) -> Position {
    let (next, symmetry) = (position.play(action).unwrap(), &SYMMETRIES[usize::from(byte % 12)]);
    assert_eq!(next.occupied().count_ones() as usize, 6 * next.players());
    assert_eq!(next.to_string().parse::<Position>().unwrap(), next);
    assert_eq!(next.legal_actions().is_empty(), next.winner().is_some());
    assert_eq!(
        position.transformed(symmetry).after(symmetry.action(action)),
        next.transformed(symmetry)
    );
    assert!(
        next.seats().all(|seat| next.distance(seat).abs_diff(position.distance(seat)) <= 1)
    );
    next
}

libfuzzer_sys::fuzz_target!(|game: (u8, [u8; 6], &[u8])| {
    let (rules, targets, bytes) = game;
    let players = 1 + usize::from(rules % 6);
    let minority = [Minority::Off, Minority::Turn, Minority::Action][usize::from(rules / 6 % 3)];
    let targets: String =
        targets[..players].iter().map(|byte| char::from(b'a' + byte % 19)).collect();
    let Ok(mut position) = Position::start(None, None, Some(&targets), minority) else { return };
    for &byte in bytes.iter().take(200) {
        let turn = match Action::from_id(usize::from(byte % 64)) {
            _ if position.is_won() => return,
            Some(action) if position.play(action).is_err() => continue,
            Some(action) => vec![action],
            None => CACHES.with_borrow_mut(|caches| {
                let bot: Bot = BOTS[usize::from(byte / 64)].parse().unwrap();
                let rng = &mut Rng::new(byte.into(), 0);
                bot.choose(&GameState::new(position, Limits::default()), &SeenBoards::default(), rng, caches, &Stop::never())
                    .unwrap()
                    .turn
                    .to_vec()
            }),
        };
        position = turn.into_iter().fold(position, |at, action| checked(&at, action, byte));
    }
});
