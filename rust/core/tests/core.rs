//! What only Rust can reach. The Python tests hold the rules to the reference.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use tactrics_core::board::Tower;
use tactrics_core::board::action::Action;
use tactrics_core::distance::{Home, MAX_DISTANCE, build_table, read_table};
use tactrics_core::platform::rng::Rng;
use tactrics_core::platform::threads::{Stop, in_parallel};
use tactrics_core::rules::{Crossing, GameState, Limits, Reason, Rules};
use tactrics_core::search::SeenBoards;
use tactrics_core::selfplay::Games;

fn start() -> GameState {
    GameState::new(Rules::default().start(None, None, None).unwrap(), Limits::capped(1))
}

fn tower(letter: char) -> Tower {
    Tower::from_letter(letter).unwrap()
}

#[test]
fn ids_and_names_never_change() {
    let actions: Vec<Action> = (0..).map_while(Action::from_id).collect();
    assert!(actions.iter().map(|action| action.id()).eq(0..39));
    assert_eq!([0, 17, 37, 38].map(|id| actions[id].to_string()), ["a+", "i-", "s-", "end"]);
}

#[test]
fn the_generator_never_changes() {
    let mut rng = Rng::new(1, 2);
    assert_eq!([(); 4].map(|()| rng.below(1000)), [604, 476, 364, 31]);
}

#[test]
fn every_kind_of_table_has_one_goal_and_a_known_depth() {
    for (letter, depth) in [('l', MAX_DISTANCE), ('b', 28), ('k', 24), ('j', 24)] {
        let table = build_table(home(letter), &Stop::never()).unwrap();
        assert_eq!(table.iter().filter(|&&distance| distance == 0).count(), 1);
        assert_eq!(table.iter().max(), Some(&depth));
    }
}

#[test]
fn a_build_can_be_stopped() {
    assert!(build_table(home('l'), &Stop::new(&|| true)).is_err());
}

#[test]
fn a_cache_file_is_taken_whole_or_not_at_all() {
    let body = vec![7; 25_827_165];
    let header = format!("tactrics distances 1 l {:08x}\n", crc32fast::hash(&body));
    let mut file = [header.as_bytes(), &body].concat();
    assert_eq!(read_table(home('l'), &file[..]).as_deref(), Some(&body[..]));
    assert!(read_table(home('k'), &file[..]).is_none());
    assert!(read_table(home('l'), &file[..file.len() - 1]).is_none());
    file.push(7);
    assert!(read_table(home('l'), &file[..]).is_none());
}

#[test]
fn narrow_and_wide_positions_remember_the_same_boards() {
    let (mut wide, mut narrow, action) =
        (SeenBoards::default(), SeenBoards::default(), "i+".parse().unwrap());
    wide.play(&mut start(), action);
    narrow.play(&mut start().resized::<2, Crossing>(), action);
    assert_eq!((wide.0.len(), wide.0), (1, narrow.0));
}

#[test]
fn stored_games_are_checked_before_they_are_believed() {
    let replays = |actions: &[u8], winner| {
        let games = Games {
            actions: actions.into(),
            ends: vec![1],
            winners: vec![winner],
            reasons: vec![Reason::Cap as u8],
            turns: vec![1],
            yielded: vec![0],
            starts: [start()].into(),
            start_indices: vec![0],
            numbers: vec![0],
            ..Games::default()
        };
        games.is_sound() && games.iter().all(|game| game.replay(|_, _, _| ()).is_ok())
    };
    assert!(replays(&[16], -1));
    for (actions, winner) in [(&[16][..], 0), (&[16], 6), (&[0], -1), (&[39], -1), (&[], -1)] {
        assert!(!replays(actions, winner));
    }
}

fn home(letter: char) -> Home {
    Home { target: tower(letter), goal: 6 }
}

#[test]
fn a_lower_goal_is_met_by_every_placing_with_so_many_routers_on_the_ring() {
    let table = build_table(Home { target: tower('b'), goal: 4 }, &Stop::never()).unwrap();
    let at_home = table.iter().filter(|&&distance| distance == 0).count();
    assert_eq!(at_home, 15 * (48 * 47 / 2) + 6 * 48 + 1);
}

#[test]
fn the_caller_polls_however_short_the_work() {
    let (caller, polled) = (std::thread::current().id(), AtomicBool::new(false));
    let poll = || {
        polled.fetch_or(std::thread::current().id() == caller, Relaxed);
        false
    };
    in_parallel(&mut [(); 2], &Stop::new(&poll), |()| ());
    assert!(polled.load(Relaxed));
}
