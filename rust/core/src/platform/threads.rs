//! Long work: stopping it, and spreading it over threads.
//!
//! Threads live for one call only, because a standing pool would hang in a forked child.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, mpsc};
use std::time::Duration;

use super::pages::has_room;
use super::refusal::{Refused, catch};

pub const MAX_THREADS: usize = 1024;
const PAUSE: Duration = Duration::from_millis(20);

#[derive(Debug, thiserror::Error)]
#[error("the work was stopped")]
pub struct Stopped;

/// Asks the caller now and then whether to give up. A yes holds for every thread from then on.
pub struct Stop<'a> {
    stopped: AtomicBool,
    poll: &'a (dyn Fn() -> bool + Sync),
}

impl<'a> Stop<'a> {
    pub fn new(poll: &'a (dyn Fn() -> bool + Sync)) -> Stop<'a> {
        Stop { stopped: AtomicBool::new(false), poll }
    }

    pub fn never() -> Stop<'static> {
        Stop::new(&|| false)
    }

    pub fn check(&self) -> Result<(), Stopped> {
        if self.stopped.load(Relaxed) || (self.poll)() {
            self.stopped.store(true, Relaxed);
            return Err(Stopped);
        }
        Ok(())
    }
}

/// Hands each of `tasks` to the first thread that asks.
pub(crate) fn queue<T>(tasks: impl Iterator<Item = T> + Send) -> impl Fn() -> Option<T> + Sync {
    let tasks = Mutex::new(tasks);
    move || tasks.lock().expect("nothing panics under the lock").next()
}

/// Calls `work` on each of `workers`, each in a thread. This thread is the first of them, and polls
/// `stop` when it is done.
/// If the system refuses a thread or its memory, all stop, and the refusal is raised here.
pub fn in_parallel<W: Send, R: Send>(
    workers: &mut [W],
    stop: &Stop,
    work: impl Fn(&mut W) -> R + Sync,
) -> Vec<R> {
    let (threads, results) = (workers.len(), Mutex::new(Vec::new()));
    let Some((first, others)) = workers.split_first_mut() else { return Vec::new() };
    // Long work can be a series of calls, each too short to poll.
    let _ = stop.check();
    if others.is_empty() {
        return vec![work(first)];
    }
    let keep = |result: Result<R, Refused>| {
        stop.stopped.fetch_or(result.is_err(), Relaxed);
        results.lock().expect("nothing panics under the lock").push(result);
    };
    std::thread::scope(|scope| {
        let (alive, all_ended) = mpsc::channel::<()>();
        for (worker, alive) in others.iter_mut().zip(std::iter::repeat_n(alive, threads - 1)) {
            let run = || {
                keep(catch(|| work(worker)));
                drop(alive);
            };
            if !has_room(0) || std::thread::Builder::new().spawn_scoped(scope, run).is_err() {
                keep(Err(Refused::Threads(threads)));
                break;
            }
        }
        keep(catch(|| work(first)));
        while all_ended.recv_timeout(PAUSE) == Err(mpsc::RecvTimeoutError::Timeout) {
            let _ = stop.check();
        }
    });
    let results = results.into_inner().expect("nothing panics under the lock");
    results.into_iter().map(|result| result.unwrap_or_else(|refused| refused.raise())).collect()
}
