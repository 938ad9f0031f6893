//! Long work without the GIL, which Ctrl-C still stops.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use tactrics_core::platform::threads::{Stop, Stopped};

use crate::convert::granted;

const PAUSE: Duration = Duration::from_millis(40);

/// A Python callable to call now and then. If it raises, the work stops with that error.
pub type Tick = Option<Py<PyAny>>;

pub fn interruptible<R: Send>(
    py: Python,
    tick: Tick,
    work: impl FnOnce(&Stop) -> Result<R, Stopped> + Send,
) -> PyResult<R> {
    let caller = std::thread::current().id();
    let (due, error) = (Mutex::new(Instant::now() + PAUSE), Mutex::new(None));
    let poll = || {
        if std::thread::current().id() != caller {
            return false;
        }
        let (now, mut due) = (Instant::now(), locked(&due));
        if now < *due {
            return false;
        }
        *due = now + PAUSE;
        let failure = Python::attach(|py| {
            py.check_signals()?;
            tick.iter().try_for_each(|tick| tick.call0(py).map(drop))
        });
        failure.map_err(|failure| *locked(&error) = Some(failure)).is_err()
    };
    let result = py.detach(|| granted(|| work(&Stop::new(&poll))))?;
    match locked(&error).take() {
        Some(error) => Err(error),
        None => Ok(result.expect("only an error stops the work")),
    }
}

pub fn locked<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
