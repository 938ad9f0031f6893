//! `Position`.

use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple, PyType};
use tactrics_core::board::{CELLS, bits, cell_of_bit};
use tactrics_core::narrowed;
use tactrics_core::rules::{self, House, MAX_PLAYERS, Minority, Seat};

use crate::action::{self, Action, Place};
use crate::convert::{SettingError, any_seat, illegal, parsed, symmetry, tower, whole};
use crate::rules::{Rules, house_rules, is_advanced, mode};

/// A state of the game. It never changes: `play` gives a new one. `Position(text)` parses text.
#[pyclass(frozen, eq, hash, module = "tactrics")]
#[derive(PartialEq, Eq, Hash)]
pub struct Position(pub rules::Position);

pub fn player_count(value: &Bound<PyAny>) -> PyResult<Option<usize>> {
    Ok(Some(whole(value, "players", 1..=MAX_PLAYERS as u64)? as usize))
}

impl Position {
    /// An action that is legal here.
    fn legal(&self, action: &Bound<PyAny>) -> PyResult<tactrics_core::board::action::Action> {
        let action = action::read_in(action, &self.0)?.map_err(illegal)?;
        self.0.check(action).map(|()| action).map_err(illegal)
    }

    pub fn seat(&self, seat: Seat) -> PyResult<Seat> {
        let last = self.0.players() - 1;
        if seat.index() > last {
            let message = format!("a seat must be from 0 to {last}, not {}", seat.index());
            return Err(SettingError::new_err(message));
        }
        Ok(seat)
    }
}

#[pymethods]
impl Position {
    #[new]
    fn new(text: &Bound<PyAny>) -> PyResult<Position> {
        parsed(text, "a position").map(Position)
    }

    /// Reads position text; `str` gives it back.
    #[staticmethod]
    fn parse(text: &Bound<PyAny>) -> PyResult<Position> {
        Position::new(text)
    }

    /// The start of a game: two players, unless `players`, `starts` or `targets` says otherwise.
    ///
    /// `starts` and `targets` have a tower's letter for each seat. `first` is the index of the start
    /// that moves first, and with `clockwise=False` play goes through the starts backwards.
    /// `variant` is "crossing", or "advanced" for Crossing Advanced. `house` has house rules, as in
    /// "goal=4,safe=on", or is "tournament".
    #[staticmethod]
    #[pyo3(
        signature = (players=None, minority=Minority::Off, *, starts=None, targets=None, first=Seat::A, clockwise=true, variant=false, house=House::RULEBOOK),
        text_signature = "(players=..., minority='off', *, starts=None, targets=None, first=0, clockwise=True, variant='crossing', house='')"
    )]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn start(
        #[pyo3(from_py_with = player_count)] players: Option<usize>,
        #[pyo3(from_py_with = mode)] minority: Minority,
        starts: Option<&Bound<PyAny>>,
        targets: Option<&Bound<PyAny>>,
        #[pyo3(from_py_with = any_seat)] first: Seat,
        clockwise: bool,
        #[pyo3(from_py_with = is_advanced)] variant: bool,
        #[pyo3(from_py_with = house_rules)] house: House,
    ) -> PyResult<Position> {
        let rules = rules::Rules { is_advanced: variant, minority, house, ..Default::default() };
        let start = Rules(rules).start_for(players, starts, targets)?;
        Ok(Position(start.0.reordered(start.seat(first)?, !clockwise)))
    }

    #[getter]
    fn players(&self) -> usize {
        self.0.players()
    }

    /// "crossing" or "advanced".
    #[getter]
    fn variant(&self) -> &'static str {
        if self.0.is_advanced() { "advanced" } else { "crossing" }
    }

    /// The house rules that differ from the rulebook, as text.
    #[getter]
    fn house(&self) -> String {
        self.0.house().to_string()
    }

    /// By seat, where its riders are: the cells of routers, and then the letters of towers.
    #[getter]
    fn riders<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let riders = self.0.seats().map(|seat| {
            let places = bits(self.0.mounted(seat))
                .map(Place::cell)
                .chain(self.0.claimed(seat).map(Place::tower));
            PyTuple::new(py, Vec::from_iter(places))
        });
        PyTuple::new(py, riders.collect::<PyResult<Vec<_>>>()?)
    }

    /// How many columns a mask of legal actions has in this variant: 39 or 231.
    #[getter]
    fn slots(&self) -> usize {
        self.0.slots()
    }

    /// The column of a legal action in a mask. That of a rotation or of `end` is its id.
    #[pyo3(signature = (action, /))]
    fn slot(&self, action: &Bound<PyAny>) -> PyResult<u8> {
        Ok(self.legal(action)?.slot())
    }

    /// The legal action that a slot, an id or a name stands for here.
    #[pyo3(signature = (slot, /))]
    fn action(&self, slot: &Bound<PyAny>) -> PyResult<Py<Action>> {
        action::object(slot.py(), self.0.named(self.legal(slot)?))
    }

    /// The seat to move, from 0.
    #[getter]
    fn mover(&self) -> usize {
        self.0.mover().index()
    }

    /// The turn's number, from 1.
    #[getter]
    fn turn(&self) -> u64 {
        self.0.turn()
    }

    #[getter]
    fn actions_used(&self) -> u64 {
        self.0.actions_used()
    }

    #[getter]
    fn actions_left(&self) -> u64 {
        self.0.actions_left()
    }

    /// "off", "turn" or "action".
    #[getter]
    fn minority(&self) -> String {
        self.0.minority().to_string()
    }

    /// Each seat's controllers left; zeros when the minority rule is off.
    #[getter]
    fn controllers<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.0.seats().map(|seat| self.0.controllers(seat)).collect::<Vec<_>>())
    }

    /// Whether a controller has bought the rest of this turn.
    #[getter]
    fn paid(&self) -> bool {
        self.0.paid()
    }

    /// The seat that has won, or None.
    #[getter]
    fn winner(&self) -> Option<usize> {
        self.0.winner().map(Seat::index)
    }

    /// The letter of each seat's target.
    #[getter]
    fn targets(&self) -> String {
        self.0.seats().map(|seat| self.0.target(seat).to_string()).collect()
    }

    /// For each of the 54 cells, the seat whose router stands there, or None.
    #[getter]
    fn cells<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, (0..CELLS).map(|cell| self.0.owner(cell).map(Seat::index)))
    }

    /// The cells of a seat's six routers.
    fn routers<'py>(&self, seat: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyTuple>> {
        let routers = self.0.routers(self.seat(any_seat(seat)?)?);
        PyTuple::new(seat.py(), bits(routers).map(cell_of_bit).collect::<Vec<_>>())
    }

    /// The cells of a seat's routers that lie on no tower which is free for it.
    fn held<'py>(&self, seat: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyTuple>> {
        let held = self.0.held(self.0.relative(self.seat(any_seat(seat)?)?));
        PyTuple::new(seat.py(), bits(held).map(cell_of_bit).collect::<Vec<_>>())
    }

    /// The six cells round a tower, clockwise from the top left.
    #[staticmethod]
    fn ring<'py>(tower: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(tower.py(), self::tower(tower)?.cells())
    }

    /// How many routers each seat has on a tower's ring.
    fn counts<'py>(&self, tower: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyTuple>> {
        let at = self::tower(tower)?;
        PyTuple::new(
            tower.py(),
            self.0.seats().map(|seat| self.0.count(seat, at)).collect::<Vec<_>>(),
        )
    }

    /// A sentence on whether the mover may turn a tower, and why.
    fn why(&self, tower: &Bound<PyAny>) -> PyResult<String> {
        Ok(self.0.why(self::tower(tower)?))
    }

    /// The legal actions, in order of id. A won position has none.
    fn legal_actions<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        if self.0.is_advanced() {
            return PyList::new(py, action::legal(py, &self.0)?);
        }
        let (all, legal) =
            (action::all(py)?, narrowed!(self.0, |position| position.legal_actions()));
        let mut actions = legal.iter();
        let next = |_| &all[actions.next().map_or(0, |action| usize::from(action.id()))];
        PyList::new(py, (0..legal.len()).map(next))
    }

    #[pyo3(signature = (action, /))]
    fn is_legal(&self, action: &Bound<PyAny>) -> PyResult<bool> {
        Ok(action::read_in(action, &self.0)?.is_ok_and(|action| self.0.allows(action)))
    }

    /// The controllers that a legal action spends: 0 or 1.
    #[pyo3(signature = (action, /))]
    fn cost(&self, action: &Bound<PyAny>) -> PyResult<u8> {
        let action = self.legal(action)?;
        Ok((action.ride().is_none() && self.0.costly_actions().contains(action)).into())
    }

    /// The position after an `Action`, its id or its name. An illegal one raises, and says why.
    fn play(&self, action: &Bound<PyAny>) -> PyResult<Position> {
        let action = action::read_in(action, &self.0)?;
        action.and_then(|action| self.0.play(action)).map(Position).map_err(illegal)
    }

    /// The same game on a board turned by 0 to 5 sixths clockwise; 6 to 11 flip it over first.
    fn transformed(&self, symmetry: &Bound<PyAny>) -> PyResult<Position> {
        Ok(Position(self.0.transformed(self::symmetry(symmetry)?)))
    }

    /// The board drawn in ASCII.
    fn diagram(&self) -> String {
        self.0.diagram()
    }

    /// The board drawn in SVG. `colours` names each seat's, as in ["red", "black"].
    #[pyo3(signature = (colours=None))]
    fn svg(&self, colours: Option<Vec<String>>) -> PyResult<String> {
        let (names, players) = (rules::COLOURS.map(|(name, _)| name), self.0.players());
        let place = |colour: &String| names.iter().position(|name| name == colour);
        let places: Option<Vec<usize>> = match colours {
            Some(colours) => colours.iter().map(place).collect(),
            None => Some((0..players).collect()),
        };
        let wrong = || format!("give each seat one of the colours {}", names.join(", "));
        let places = places.filter(|places| places.len() == players);
        places.map(|places| self.0.svg(&places)).ok_or_else(|| SettingError::new_err(wrong()))
    }

    fn _repr_svg_(&self) -> PyResult<String> {
        self.svg(None)
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Position('{}')", self.0)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,)) {
        (py.get_type::<Position>(), (self.0.to_string(),))
    }
}
