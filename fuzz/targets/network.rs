//! A network's file with any bytes changed, and a right checksum, is refused or plays a legal turn.
#![no_main]

use std::sync::Arc;

use tactrics_core::bots::{Bot, Caches};
use tactrics_core::eval::{Evaluation, Network};
use tactrics_core::platform::rng::Rng;
use tactrics_core::platform::threads::Stop;
use tactrics_core::rules::{GameState, Limits, Rules};
use tactrics_core::search::{SearchOptions, SeenBoards};

const DUEL: &[u8] = include_bytes!("../../rust/core/nets/duel.tnn");

libfuzzer_sys::fuzz_target!(|changes: Vec<(u8, u8, u8)>| {
    let mut bytes = DUEL.to_vec();
    for (place, run, byte) in changes {
        // The header, or the compressed weights at the file's end.
        let first =
            if place < 160 { place.into() } else { bytes.len() - 200 * usize::from(place - 159) };
        bytes[first..].iter_mut().take(1 + usize::from(run)).for_each(|old| *old = byte);
    }
    let checksum = crc32fast::hash(&bytes[16..]);
    bytes[12..16].copy_from_slice(&checksum.to_le_bytes());
    let Ok(network) = Network::from_bytes(&bytes) else { return };
    let evaluation = Evaluation::Network(Arc::new(network));
    let bot = Bot::Search(SearchOptions {
        time: None,
        nodes: 500,
        evaluation,
        ..SearchOptions::default()
    });
    let start = Rules::default().start(None, None, None).unwrap();
    let mut game = GameState::new(start, Limits::default());
    if bot.check(&game).is_ok() {
        let (seen, caches) = (SeenBoards::default(), &mut Caches::default());
        let choice = bot.turn(&game, &seen, &mut Rng::new(0, 0), caches, &Stop::never()).unwrap();
        assert!((0.0..=1.0).contains(&choice.chance.unwrap()));
        choice.turn.into_iter().for_each(|action| game = game.play(action).unwrap());
    }
});
