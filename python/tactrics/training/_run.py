"""A training run from its arguments to its file."""

import copy
import json
import time
import zlib
from collections.abc import Callable, Iterable
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from tactrics import _native
from tactrics._native import Network
from tactrics._util import checks
from tactrics._util.files import StrPath, replacing
from tactrics._util.seeds import derived_seed
from tactrics._util.threads import Tick, awaited
from tactrics.arena import Standing
from tactrics.errors import DataError, SettingError
from tactrics.game import Position, Rules, checked_start, rules_from, stated_rules
from tactrics.jobs.placing import running
from tactrics.jobs.resuming import claimed_file
from tactrics.jobs.runner import Runner
from tactrics.selfplay import Dataset
from tactrics.training import _checkpoint, _games, _plan
from tactrics.training._gate import does_worse, gate
from tactrics.training._plan import Budget, Job, Stage

_USUAL_MINUTES = 10.0
_MOST_MINUTES = 525_600.0


class Progress(NamedTuple):
    """How far a training run has come."""

    step: str
    """One of "learning", "calibrating" and "gating"."""
    done: float
    """The share of the learning that is done."""
    games: int
    error: float
    """The mean squared error of the last generation's winning chances."""


@dataclass(frozen=True)
class Trained:
    """The result of a training run."""

    path: Path
    games: int
    resumed: int
    """The games, among those, that an earlier call had learned from."""
    seconds: float
    """Of this call."""
    gate: Standing | None
    """The file's network against the default search. None if the file was already finished."""
    accepted: bool
    """If not, it did worse than the network that it started from, and the file holds that."""
    is_better: bool = False
    """Whether the gate shows, by its 95% interval, that the file beats the default search."""

    def as_dict(self) -> dict[str, Any]:
        return vars(self) | {"path": str(self.path), "gate": self.gate and self.gate.as_dict()}


def train(
    out: StrPath,
    minutes: float | None = None,
    *,
    games: int | None = None,
    start: Position | None = None,
    rules: Rules | None = None,
    house: str | None = None,
    standoff: str | None = None,
    even_starts: bool = False,
    vary: Iterable[str] = (),
    width: int | None = None,
    against: str | None = None,
    network: StrPath | None = None,
    data: StrPath | None = None,
    seed: int = 0,
    threads: int | None = None,
    client: object = None,
    progress: Callable[[Progress], object] | None = None,
) -> Trained:
    """Trains a network for `search:net=FILE`, for `minutes` (10 by default) or on `games` games.

    With `games` alone, the same seed gives the same file. The same call goes on after an
    interruption, and a larger budget trains a finished file further.
    With `even_starts`, the games begin at those of the set-up's book.
    `vary` lists what changes from game to game: "rules", "house", "variant", "players" or
    "targets". `width` is the number of hidden units: 128 by default, or that of `network`.
    `against` is a bot that has all the other seats, so that the network learns to beat it.
    `network` is one to start from: a file, or the name of a shipped one, such as "duel".
    `data` is a self-play folder to learn from first.
    `client` is a Dask client or a scheduler's address, whose workers then play the games.
    """
    if minutes is None and games is None:
        minutes = _USUAL_MINUTES
    budget = Budget(
        None if games is None else checks.whole(games, "games", 1, _native.MAX_GAMES),
        None if minutes is None else checks.real(minutes, "minutes", 0.001, _MOST_MINUTES),
    )
    stored = None if data is None else Dataset(data).distinct()
    stated = stated_rules(rules, house=house, standoff=standoff)
    if stated.get("max_turns"):
        raise SettingError("max_turns has no effect in training, which stops stalled games itself")
    if stored and not vary:
        start = stored.settings.start if start is None else start
        stated = {"standoff": stored.settings.standoff} | stated
    start = Rules(**stated).start() if start is None else checked_start(start)
    checks.instance(even_starts, bool, "even_starts")
    job = _plan.job(start, rules_from(start, stated), vary, seed, even_starts, against)
    width = None if width is None else checks.whole(width, "width", 1, 1_000_000)
    first, count = None if network is None else _read(network), checks.threads(threads)
    with claimed_file(out), running(count) as here:
        run = _Run(Path(out), job, budget, width, first, stored, progress)
        with nullcontext(here) if client is None else running(count, client) as playing:
            return run.finish(here, playing)


class _Notes(Struct):
    """What a network's file says of its training."""

    job: Job
    stage: Stage
    release: str
    origin: str | None = msgspec.field(name="from", default=None)
    data: str | None = None


def _read(path: StrPath) -> Network:
    """A file, or else the shipped network of that name."""
    file, name = Path(path).expanduser(), str(path).strip().lower().removesuffix(".tnn")
    if not file.exists() and (shipped := Network.shipped(name)):
        return shipped
    try:
        return Network.read(file)
    except DataError as error:
        names = "" if file.exists() else f"; the shipped ones are {', '.join(_native.NETWORKS)}"
        raise DataError(f"cannot use the network {path}: {error}{names}") from None


class _Run:
    def __init__(
        self,
        out: Path,
        job: Job,
        budget: Budget,
        width: int | None,
        first: Network | None,
        data: Dataset | None,
        progress: Callable[[Progress], object] | None,
    ) -> None:
        self._out, self._job, self._budget, self._data = out, job, budget, data
        self._progress, self._checkpoint = progress, Path(f"{out}.checkpoint")
        self._first, self._stage, self._examples = first, Stage(), b""
        settings = "" if data is None else json.dumps(data.settings.as_dict(), sort_keys=True)
        self._sources = (
            first and f"{first.checksum:08x}",
            f"{zlib.crc32(settings.encode()):08x}" if settings else None,
        )
        """The checksums of the network and the data that it was begun from. Its file keeps them."""
        if out.exists() and out.stat().st_size:
            self._take_up_file()
        self._known = self._stage.games if self._first else None
        width = width or (self._first.width if self._first else _plan.USUAL_WIDTH)
        self._learner = _native.Learner(job.recipe(), width, self._first, job.seed)
        self._origin = msgspec.structs.asdict(job) | {
            "network": self._first and f"{self._first.checksum:08x}",
            "width": width,
            "data": data and data.settings.as_dict(),
        }
        if self._checkpoint.exists():
            self._stage, self._examples = _checkpoint.load(
                self._checkpoint, self._origin, self._learner
            )

    def _take_up_file(self) -> None:
        """A network of the same job is trained further. Nothing else is replaced unasked."""
        notes = None
        with suppress(DataError, msgspec.MsgspecError):
            found = Network.read(self._out)
            if self._first and bytes(found) == bytes(self._first):
                return
            notes = msgspec.json.decode(found.description, type=_Notes)
        if notes and notes.job == self._job:
            kept = notes.origin, notes.data
            for name, given, known in zip(("from", "data"), self._sources, kept, strict=True):
                if given not in (None, known):
                    raise DataError(
                        f"{self._out} exists, and was not begun with this --{name}: choose another "
                        f"file, or leave out --{name} to train this one further"
                    )
            self._first, self._stage, self._sources = found, notes.stage, kept
            return
        raise DataError(
            f"{self._out} exists, and is no network of this set-up, rule and seed: choose another "
            "file, or name it as the network to start from"
        )

    def _tell(self, step: str) -> None:
        if self._progress:
            stage = self._stage
            self._progress(Progress(step, self._budget.spent(stage), stage.games, stage.error))

    def finish(self, here: Runner, playing: Runner) -> Trained:
        """`playing` plays the games, and `here` does the rest."""
        began, stage = time.perf_counter(), self._stage
        resumed = stage.games
        if self._budget.spent(stage) == 1 and not self._checkpoint.exists():
            return Trained(self._out, resumed, resumed, 0.0, None, True)
        due = began + 1
        while self._budget.spent(stage) < 1:
            self._tell("learning")
            self._generation(here, playing)
            if (now := time.perf_counter()) > due or self._budget.spent(stage) == 1:
                _checkpoint.save(
                    self._checkpoint, self._origin, stage, self._learner, self._examples
                )
                due = time.perf_counter() + 100 * (time.perf_counter() - now)
        self._learn(self._examples, None)
        self._tell("calibrating")
        network = self._calibrated(playing)
        self._tell("gating")
        job, games, par = self._job, _plan.gate_games(stage), 1 / Position(self._job.start).players
        kept, old = network, self._first
        if old and job.recipe().suits(old) and does_worse(job, network, old, games, here.width):
            kept = old
        standing = gate(job, kept, games, here.width)
        if standing.score.low > par and games < _plan.FULL_GATE:
            # A short match is won by luck too often to recommend a network.
            fresh = msgspec.structs.replace(job, seed=derived_seed(job.seed, "gate"))
            standing = gate(fresh, kept, _plan.FULL_GATE, here.width)
        with replacing(self._out) as file:
            file.write(bytes(kept))
        self._checkpoint.unlink()
        seconds = time.perf_counter() - began
        verdicts = kept is network, standing.score.low > par
        return Trained(self._out, stage.games, resumed, seconds, standing, *verdicts)

    def _learn(self, examples: bytes, _: Tick) -> float:
        seed = (self._job.seed + self._stage.generations) % 2**64
        return self._learner.learn(examples, self._budget.rate(self._stage, self._known), seed)

    def _generation(self, here: Runner, playing: Runner) -> None:
        """Learns from the last generation's games while the next one's are played."""
        began, stage, job = time.perf_counter(), self._stage, self._job
        network, guidance = self._learner.network(), _plan.guidance(stage, self._first is None)
        learning = here.submit(self._learn, self._examples)
        size = self._budget.generation(stage, Position(job.start).players)
        # Stored games get half of the budget at most: only its own show a network its faults.
        if self._data and stage.studied < len(self._data) and self._budget.spent(stage) < 0.5:
            numbers = range(stage.studied, min(stage.studied + size, len(self._data)))
            examples = _games.studied(self._data, job, network, guidance, numbers, here)
            stage.studied = numbers.stop
        else:
            numbers = range(stage.games, stage.games + size)
            work = partial(_games.examples, job, network, guidance)
            examples = _games.played(work, numbers, playing)
        stage.error, self._examples = awaited(learning), examples
        stage.generations += 1
        stage.games += len(numbers)
        stage.seconds += time.perf_counter() - began

    def _calibrated(self, playing: Runner) -> Network:
        network, stage = self._learner.network(), copy.copy(self._stage)
        work = partial(_games.forecasts, self._job, network)
        games = range(_plan.calibration_games(self._job, self._stage))
        forecasts = _games.played(work, games, playing)
        # Seconds are left out where they are no limit, so that a seed gives the same bytes.
        if self._budget.minutes is None:
            stage.seconds = 0.0
        notes = _Notes(self._job, stage, _native.VERSION, *self._sources)
        return network.finished(forecasts, msgspec.json.encode(notes).decode())
