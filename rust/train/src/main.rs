//! Trains both evaluation networks from nothing, one on each of two threads.
//!
//! `tactrics-train FOLDER SEED DUEL CROWD` plays DUEL thousand games of two players, and CROWD
//! thousand of three to six.

mod model;
mod play;

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use model::Model;
use tactrics_core::bots::Memory;
use tactrics_core::rng::Rng;

/// Each falls geometrically, from the first round to the last.
const LEANS: (f32, f32) = (0.3, 0.05);
const RATES: (f32, f32) = (0.03, 0.004);

struct Course {
    name: &'static str,
    players: &'static [usize],
    games_a_round: usize,
    thousands: u32,
}

fn train(course: &Course, folder: &Path, mut rng: Rng) -> io::Result<()> {
    let rounds = 1000 * course.thousands as usize / course.games_a_round;
    let (mut model, mut memory) = (Model::new(&mut rng), Memory::default());
    let (mut examples, mut error, mut seen) = (Vec::new(), 0.0, 0);
    for round in 1..=rounds {
        let progress = round as f32 / rounds as f32;
        let fading = |(first, last): (f32, f32)| first * (last / first).powf(progress);
        let (rate, lean) = (fading(RATES), fading(LEANS));
        memory.search.net = Some(model.quantised());
        for &players in course.players.iter().cycle().take(course.games_a_round) {
            play::lesson(players, lean, &model, &mut rng, &mut memory, &mut examples);
        }
        while !examples.is_empty() {
            let (input, target) = examples.swap_remove(rng.below(examples.len() as u64) as usize);
            error += f64::from(model.learn(&input, target, rate));
            seen += 1;
        }
        if round % rounds.div_ceil(20) == 0 {
            let (name, mean) = (course.name, error / f64::from(seen));
            eprintln!("{name} {:3.0}%: {seen} examples, squared error {mean:.5}", 100.0 * progress);
            (error, seen) = (0.0, 0);
        }
    }
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(bytemuck::bytes_of(&*model.quantised()))?;
    file.persist(folder.join(course.name))?;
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
    let courses = [
        Course { name: "duel.bin", players: &[2], games_a_round: 250, thousands: duel },
        Course {
            name: "crowd.bin",
            players: &[3, 4, 3, 6, 5],
            games_a_round: 50,
            thousands: crowd,
        },
    ];
    let run = |i: usize| train(&courses[i], folder, Rng::new(seed.into(), i as u64));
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
