//! `Rules`.

use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};
use tactrics_core::rules::{self, House, Limits, MAX_TURN_CAP, Minority, Standoff};

use crate::convert::{SettingError, misspelt, whole};
use crate::game::GameState;
use crate::keywords::{house_rules, is_advanced, mode, standoff_rule, start_under};
use crate::position::Position;

/// Everything that decides what is legal and when a game ends. The default is the rulebook.
///
/// `variant` is "crossing" or "advanced", `minority` is "off", "turn" or "action", and `standoff`
/// is "off", "draw:N" or "nearest:N". After `max_turns` turns a game is unfinished. `house`
/// has house rules, as in "goal=4,safe=on", or is "tournament".
#[pyclass(frozen, eq, hash, module = "tactrics")]
#[derive(PartialEq, Eq, Hash)]
pub struct Rules(pub rules::Rules);

#[pymethods]
impl Rules {
    #[new]
    #[pyo3(
        signature = (*, variant=false, minority=Minority::Off, house=House::RULEBOOK, standoff=Standoff::Off, max_turns=None),
        text_signature = "(*, variant='crossing', minority='off', house='', standoff='off', max_turns=None)"
    )]
    fn new(
        #[pyo3(from_py_with = is_advanced)] variant: bool,
        #[pyo3(from_py_with = mode)] minority: Minority,
        #[pyo3(from_py_with = house_rules)] house: House,
        #[pyo3(from_py_with = standoff_rule)] standoff: Standoff,
        max_turns: Option<&Bound<PyAny>>,
    ) -> PyResult<Rules> {
        let max_turns = max_turns.map(|cap| whole(cap, "max_turns", 1..=MAX_TURN_CAP));
        let limits = Limits { standoff, max_turns: max_turns.transpose()? };
        let rules = rules::Rules { is_advanced: variant, minority, house, limits };
        rules.start(None, None, None).map(|_| Rules(rules)).map_err(misspelt)
    }

    #[getter]
    fn variant(&self) -> &'static str {
        if self.0.is_advanced { "advanced" } else { "crossing" }
    }

    #[getter]
    fn minority(&self) -> String {
        self.0.minority.to_string()
    }

    /// The house rules that differ from the rulebook, as text.
    #[getter]
    fn house(&self) -> String {
        self.0.house.to_string()
    }

    /// Every house rule with its value, defaults too.
    #[getter]
    fn house_values<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.0.house.values().into_py_dict(py)
    }

    #[getter]
    fn standoff(&self) -> String {
        self.0.limits.standoff.to_string()
    }

    /// The rounds without progress that end a game, if there is a standoff rule.
    #[getter]
    fn standoff_rounds(&self) -> Option<u32> {
        self.0.limits.standoff.turns(1)
    }

    /// Whether a standoff goes to the seat that came nearest to home.
    #[getter]
    fn nearest_wins(&self) -> bool {
        matches!(self.0.limits.standoff, Standoff::Nearest { .. })
    }

    #[getter]
    fn max_turns(&self) -> Option<u64> {
        self.0.limits.max_turns
    }

    /// The keywords that make these rules.
    fn as_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let keywords = PyDict::new(py);
        keywords.set_item("variant", self.variant())?;
        keywords.set_item("minority", self.minority())?;
        keywords.set_item("house", self.house())?;
        keywords.set_item("standoff", self.standoff())?;
        keywords.set_item("max_turns", self.max_turns())?;
        Ok(keywords)
    }

    /// The same rules with some keywords changed.
    #[pyo3(signature = (**changes))]
    fn replace<'py>(
        &self,
        py: Python<'py>,
        changes: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let keywords = self.as_dict(py)?;
        changes.map_or(Ok(()), |changes| keywords.update(changes.as_mapping()))?;
        py.get_type::<Rules>().call((), Some(&keywords))
    }

    /// The same standoff rule and turn cap, with the rules that `position` carries.
    fn on(&self, position: &Position) -> Rules {
        Rules(self.0.on(&position.0))
    }

    /// The first state of a game from `position`, under `self.on(position)`.
    fn begin(&self, position: &Position) -> PyResult<GameState> {
        self.0.begin(&position.0).map(GameState).map_err(|cause| SettingError::new_err(cause.0))
    }

    /// A start under these rules. The arguments are those of `Position.start`.
    #[pyo3(signature = (players=None, *, starts=None, targets=None))]
    pub fn start(
        &self,
        players: Option<&Bound<PyAny>>,
        starts: Option<&Bound<PyAny>>,
        targets: Option<&Bound<PyAny>>,
    ) -> PyResult<Position> {
        let players = players.map(crate::position::player_count).transpose()?.flatten();
        start_under(self.0, players, starts, targets).map(Position)
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        let usual = Rules(rules::Rules::default()).as_dict(py)?;
        let mut stated = Vec::new();
        for (name, value) in self.as_dict(py)? {
            if value.ne(usual.get_item(&name)?)? {
                stated.push(format!("{name}={}", value.repr()?));
            }
        }
        Ok(format!("Rules({})", stated.join(", ")))
    }

    fn __getnewargs_ex__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok((pyo3::types::PyTuple::empty(py), self.as_dict(py)?).into_pyobject(py)?.into_any())
    }
}
