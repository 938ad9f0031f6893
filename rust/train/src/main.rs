//! Trains both evaluation networks from nothing, one on each of two threads.
//!
//! `tactrics-train FOLDER SEED DUEL CROWD` plays DUEL thousand games of two players, and CROWD
//! thousand of three to six.

mod model;
mod play;

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use model::{Example, Model};
use tactrics_core::bots::Caches;
use tactrics_core::platform::rng::Rng;

/// A setting that falls geometrically, from the first round to the last.
struct Decay {
    first: f32,
    last: f32,
}

const PRIOR_WEIGHT: Decay = Decay { first: 0.3, last: 0.05 };
const LEARNING_RATE: Decay = Decay { first: 0.03, last: 0.004 };

struct Schedule {
    name: &'static str,
    players: &'static [usize],
    games_a_round: usize,
    thousands: u32,
}

fn train(schedule: &Schedule, folder: &Path, mut rng: Rng) -> io::Result<()> {
    let rounds = 1000 * schedule.thousands as usize / schedule.games_a_round;
    let (mut model, mut caches) = (Model::new(&mut rng), Caches::default());
    let (mut examples, mut error, mut seen) = (Vec::new(), 0.0, 0);
    for round in 1..=rounds {
        let progress = round as f32 / rounds as f32;
        let decayed = |Decay { first, last }| first * (last / first).powf(progress);
        let (rate, prior_weight) = (decayed(LEARNING_RATE), decayed(PRIOR_WEIGHT));
        caches.search.network = Some(model.quantised());
        for &players in schedule.players.iter().cycle().take(schedule.games_a_round) {
            play::add_examples(players, prior_weight, &model, &mut rng, &mut caches, &mut examples);
        }
        while !examples.is_empty() {
            let Example { input, target } =
                examples.swap_remove(rng.below(examples.len() as u64) as usize);
            error += f64::from(model.learn(&input, target, rate));
            seen += 1;
        }
        if round % rounds.div_ceil(20) == 0 {
            let (name, mean) = (schedule.name, error / f64::from(seen));
            eprintln!("{name} {:3.0}%: {seen} examples, squared error {mean:.5}", 100.0 * progress);
            (error, seen) = (0.0, 0);
        }
    }
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(bytemuck::bytes_of(&*model.quantised()))?;
    file.persist(folder.join(schedule.name))?;
    Ok(())
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let number = |index: usize| arguments.get(index)?.parse::<u32>().ok();
    let folder = arguments.first().map(Path::new).filter(|folder| folder.is_dir());
    let (Some(folder), [Some(seed), Some(duel), Some(crowd)]) = (folder, [1, 2, 3].map(number))
    else {
        eprintln!("usage: tactrics-train EXISTING-FOLDER SEED DUEL-THOUSANDS CROWD-THOUSANDS");
        return ExitCode::from(2);
    };
    let schedules = [
        Schedule { name: "duel.bin", players: &[2], games_a_round: 250, thousands: duel },
        Schedule {
            name: "crowd.bin",
            players: &[3, 4, 3, 6, 5],
            games_a_round: 50,
            thousands: crowd,
        },
    ];
    let run = |i: usize| train(&schedules[i], folder, Rng::new(seed.into(), i as u64));
    let result = std::thread::scope(|scope| {
        let crowd = scope.spawn(|| run(1));
        run(0).and(crowd.join().expect("training does not panic"))
    });
    result.map_or_else(
        |error| {
            eprintln!("cannot write to {}: {error}", folder.display());
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
