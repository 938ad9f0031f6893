//! Play from any set-up, by the fuzzer's own actions and by bots, keeps the invariants.
#![no_main]

use std::cell::RefCell;

use tactrics_core::board::action::Action;
use tactrics_core::board::symmetry::SYMMETRIES;
use tactrics_core::bots::{BotSpec, Caches};
use tactrics_core::platform::rng::Rng;
use tactrics_core::platform::threads::Stop;
use tactrics_core::rules::{GameState, Limits, Minority, Position, Rules, Standoff};
use tactrics_core::search::SeenBoards;

thread_local!(static CACHES: RefCell<Caches> = RefCell::default());

const HOUSE: [&str; 12] = [
    "",
    "",
    "",
    "goal=4",
    "majority=strict",
    "majority=none",
    "safe=on",
    "actions=2",
    "opening=2",
    "controllers=3",
    "controllers=each",
    "komi=-3",
];
const BOTS: [&str; 4] = ["random", "quick", "greedy", "search:nodes=300,mb=10"];

fn checked(game: &GameState, action: Action, byte: u8) -> GameState {
    let (after, symmetry) = (game.play(action).unwrap(), &SYMMETRIES[usize::from(byte % 12)]);
    let (position, next) = (game.position(), *after.position());
    assert_eq!(position.resolved(position.named(action)).unwrap(), action);
    assert_eq!(after.is_over(), after.outcome().is_some());
    assert!(next.seats().all(|seat| after.progress().record(seat) <= game.progress().record(seat)));
    assert_eq!(next.occupied().count_ones() as usize, 6 * next.players());
    assert_eq!(next.to_string().parse::<Position>().unwrap(), next);
    assert_eq!(next.legal_actions().is_empty(), next.winner().is_some());
    assert_eq!(
        game.transformed(symmetry).after(position.image_of(action, symmetry)),
        after.transformed(symmetry)
    );
    assert!(next.seats().all(|seat| next.distance(seat).abs_diff(position.distance(seat)) <= 1));
    after
}

libfuzzer_sys::fuzz_target!(|game: (u8, bool, [u8; 6], [u8; 3], &[u8])| {
    let (rules, is_advanced, targets, house, bytes) = game;
    let players = 1 + usize::from(rules % 6);
    let minority = [Minority::Off, Minority::Turn, Minority::Action][usize::from(rules / 6 % 3)];
    let targets: String =
        targets[..players].iter().map(|byte| char::from(b'a' + byte % 19)).collect();
    let house = house.map(|byte| HOUSE[usize::from(byte) % HOUSE.len()]).join(",");
    let Ok(house) = house.parse() else { return };
    let board_rules = Rules { is_advanced, minority, house, ..Rules::default() };
    let Ok(start) = board_rules.start(None, None, Some(&targets)) else { return };
    let rounds = 1 + u16::from(rules / 54);
    let standoffs = [Standoff::Off, Standoff::Draw { rounds }, Standoff::Nearest { rounds }];
    let limits = Limits { standoff: standoffs[usize::from(rules / 18 % 3)], max_turns: None };
    let mut game = GameState::new(start, limits);
    for &byte in bytes.iter().take(200) {
        let turn = match Action::from_id(usize::from(byte % 64)) {
            _ if game.is_over() => return,
            Some(action) if game.play(action).is_err() => continue,
            Some(action) => vec![action],
            None => CACHES.with_borrow_mut(|caches| {
                let bot = BOTS[usize::from(byte / 64)].parse::<BotSpec>().unwrap().bot().unwrap();
                let rng = &mut Rng::new(byte.into(), 0);
                bot.turn(&game, &SeenBoards::default(), rng, caches, &Stop::never())
                    .unwrap()
                    .turn
                    .to_vec()
            }),
        };
        game = turn.into_iter().fold(game, |at, action| checked(&at, action, byte));
    }
});
