//! `Position`.

use pyo3::prelude::*;
use pyo3::types::{PyList, PyString, PyTuple, PyType};
use tactrics_core::board::symmetry::SYMMETRIES;
use tactrics_core::board::{CELL_BITS, CELLS, bits, cell_of_bit};
use tactrics_core::narrowed;
use tactrics_core::rules::{self, House, MAX_PLAYERS, Minority, Seat};
use tactrics_core::search::{frame, turns};

use crate::action::{self, Action, Place};
use crate::convert::{SettingError, any_seat, illegal, parsed, spoken, symmetry, tower, whole};
use crate::drawing;
use crate::keywords::{house_rules, is_advanced, mode, start_under};

/// A state of the game. It never changes: `play` gives a new one. `Position(text)` parses text.
#[pyclass(frozen, eq, hash, module = "tactrics")]
#[derive(PartialEq, Eq, Hash)]
pub struct Position(pub rules::Position);

pub fn player_count(value: &Bound<PyAny>) -> PyResult<Option<usize>> {
    Ok(Some(whole(value, "players", 1..=MAX_PLAYERS as u64)? as usize))
}

fn cell(value: &Bound<PyAny>) -> PyResult<usize> {
    Ok(whole(value, "a cell", 0..=CELLS as u64 - 1)? as usize)
}

impl Position {
    /// An action that is legal here.
    fn legal(&self, action: &Bound<PyAny>) -> PyResult<tactrics_core::board::action::Action> {
        let action = action::read_in(action, &self.0)?.map_err(illegal)?;
        self.0.check(action).map(|()| action).map_err(illegal)
    }

    #[inline]
    fn after(&self, action: &Bound<PyAny>) -> PyResult<Position> {
        let action = action::read_in(action, &self.0)?;
        action.and_then(|action| self.0.play(action)).map(Position).map_err(illegal)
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
        let start = Position(start_under(rules, players, starts, targets)?);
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

    /// The seat whose router stands on a cell, or None.
    fn router_at(&self, cell: &Bound<PyAny>) -> PyResult<Option<usize>> {
        Ok(self.0.owner(self::cell(cell)?).map(Seat::index))
    }

    /// The same for each of the six cells of `ring(tower)`.
    fn routers_at<'py>(&self, tower: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyTuple>> {
        let owner = |cell| self.0.owner(cell).map(Seat::index);
        PyTuple::new(tower.py(), self::tower(tower)?.cells().map(owner))
    }

    /// The seat whose rider is on a cell, given by its number, or on a tower; or None.
    fn rider_at(&self, place: &Bound<PyAny>) -> PyResult<Option<usize>> {
        if place.is_instance_of::<PyString>() {
            return Ok(self.0.claimant(tower(place)?).map(Seat::index));
        }
        let bit = CELL_BITS[cell(place)?];
        Ok(self.0.seats().position(|seat| self.0.mounted(seat) >> bit & 1 == 1))
    }

    /// A sentence on whether the mover may turn a tower, and why. `translate` is as `gettext`.
    #[pyo3(signature = (tower, translate=None))]
    fn why(&self, tower: &Bound<PyAny>, translate: Option<&Bound<PyAny>>) -> PyResult<String> {
        let tower = self::tower(tower)?;
        spoken(translate, |language| self.0.why(tower, language))
    }

    /// Which rule forbids an action, or None if it is legal.
    #[pyo3(signature = (action, translate=None))]
    fn refusal(
        &self,
        action: &Bound<PyAny>,
        translate: Option<&Bound<PyAny>>,
    ) -> PyResult<Option<String>> {
        let action = action::read(action)?;
        spoken(translate, |language| self.0.refusal(action, language))
    }

    /// A tuple of actions for each position in which the mover's turn can end, the shortest first.
    /// A turn that leaves actions unused ends in `end`, unless it wins.
    fn legal_turns<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        action::tuples(py, &self.0, &py.detach(|| turns::legal_turns(&self.0)))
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

    /// The position after an `Action`, its id or its name; or after several, as in "k+ k+" or in
    /// a tuple. It adds no `end`. An illegal action raises, and says why.
    fn play(&self, action: &Bound<PyAny>) -> PyResult<Position> {
        if action.is_exact_instance_of::<Action>() {
            return self.after(action);
        }
        match action::several(action)? {
            Some(actions) => actions.iter().try_fold(Position(self.0), |now, one| now.after(one)),
            None => self.after(action),
        }
    }

    /// Its images under the 12 symmetries, in the order of `transformed`.
    fn symmetries(&self) -> Vec<Position> {
        SYMMETRIES.iter().map(|symmetry| Position(self.0.transformed(symmetry))).collect()
    }

    /// The one of those images that stands for all of them.
    fn canonical(&self) -> Position {
        Position(self.0.transformed(&SYMMETRIES[self.canonical_symmetry()]))
    }

    /// The first symmetry that gives it.
    #[getter]
    fn canonical_symmetry(&self) -> usize {
        frame::to_canonical(&self.0)[0]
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
    ///
    /// `arrows` are actions, or texts such as "k+" and "18>k". `marks` are cells and towers. A capital
    /// G, R, B or Y before such a text chooses its paint.
    #[pyo3(signature = (colours=None, *, arrows=None, marks=None))]
    fn svg(
        &self,
        colours: Option<Vec<String>>,
        arrows: Option<&Bound<PyAny>>,
        marks: Option<&Bound<PyAny>>,
    ) -> PyResult<String> {
        let mut drawn = drawing::marks(marks, false)?;
        drawn.extend(drawing::marks(arrows, true)?);
        Ok(self.0.svg(&drawing::paints(colours, self.0.players())?, &drawn))
    }

    fn _repr_svg_(&self) -> PyResult<String> {
        self.svg(None, None, None)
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
