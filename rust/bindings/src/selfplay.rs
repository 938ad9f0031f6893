//! Playing a run's games: by built-in bots alone, or with policies.

use std::sync::Mutex;

use pyo3::prelude::*;
use tactrics_core::batch::observation::Shape;
use tactrics_core::selfplay::{self, Plan};

use crate::convert::{BotError, granted};
use crate::game::GameState;
use crate::interrupt::{Tick, interruptible, locked};
use crate::spec::BotSpec;
use crate::states::{Answer, States};
use crate::stored::Games;
use crate::totals::Tally;

/// The core's plan, which Python has checked.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Options<'py> {
    starts: Vec<PyRef<'py, GameState>>,
    bots: Vec<Option<PyRef<'py, BotSpec>>>,
    seed: u64,
    random_turns: u64,
    epsilon: f64,
    values: bool,
    marks_random: bool,
    targets: bool,
}

impl Options<'_> {
    fn plan(&self) -> PyResult<Plan> {
        let Options { seed, random_turns, epsilon, values, marks_random, targets, .. } = *self;
        let starts: Vec<_> = self.starts.iter().map(|start| start.0).collect();
        let bot =
            |spec: &Option<PyRef<BotSpec>>| spec.as_ref().map(|s| s.bot_for(&starts)).transpose();
        let (bots, starts) = (self.bots.iter().map(bot).collect::<PyResult<_>>()?, starts.into());
        Ok(Plan { starts, bots, seed, random_turns, epsilon, values, marks_random, targets })
    }
}

#[pyclass(module = "tactrics._native")]
pub struct SelfPlay(selfplay::SelfPlay);

#[pymethods]
impl SelfPlay {
    #[new]
    fn new(options: Options, threads: usize) -> PyResult<SelfPlay> {
        Ok(SelfPlay(selfplay::SelfPlay::new(options.plan()?, threads)))
    }

    /// Plays games `first` to `end` into `tally`, and keeps nothing else.
    fn count(
        &mut self,
        py: Python,
        first: u64,
        end: u64,
        tally: &Tally,
        tick: Tick,
    ) -> PyResult<()> {
        let are_random = self.0.plan.is_random();
        interruptible(py, tick, |stop| {
            self.0.play(first..end, stop, &|games| tally.count(games, are_random))
        })
    }

    /// Plays games `first` to `end` and gives them in order.
    fn play(&mut self, py: Python, first: u64, end: u64, tick: Tick) -> PyResult<Games> {
        interruptible(py, tick, |stop| {
            let all = Mutex::new(selfplay::Games::new(self.0.plan.starts.clone()));
            self.0.play(first..end, stop, &|games| locked(&all).extend(games.iter()))?;
            Ok(Games(std::mem::take(&mut *locked(&all)).sorted()))
        })
    }
}

/// `seats` has a bit for each seat of one policy.
#[pyclass(module = "tactrics._native")]
pub struct Flight(selfplay::Flight, Shape);

#[pymethods]
impl Flight {
    #[new]
    fn new(options: Options, threads: usize) -> PyResult<Flight> {
        let (plan, shape) = (options.plan()?, Shape::of(options.starts[0].0.position()));
        granted(|| Flight(selfplay::Flight::new(plan, threads), shape))
    }

    fn launch(&mut self, py: Python, first: u64, end: u64, width: usize) -> PyResult<()> {
        interruptible(py, None, |stop| self.0.launch(first..end, width, stop))
    }

    fn is_done(&self) -> bool {
        self.0.is_done()
    }

    fn waiting(&self, seats: u8) -> States {
        States::of(self.0.waiting(seats), self.1)
    }

    fn answer(&mut self, py: Python, seats: u8, answer: Answer) -> PyResult<()> {
        let answers = answer.answers()?;
        let played = interruptible(py, None, |stop| match self.0.answer(seats, &answers) {
            Ok(()) => self.0.settle(stop).map(Ok),
            fault => Ok(fault),
        });
        played?.map_err(|(number, cause)| BotError::new_err(format!("in game {number}, {cause}")))
    }

    fn landed(&self) -> usize {
        self.0.landed()
    }

    fn take(&mut self) -> Games {
        Games(self.0.take())
    }
}
