"""A search for set-ups, from its arguments to its ranking."""

import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any

from tactrics._util import checks
from tactrics._util.files import StrPath
from tactrics.arena import RATED_UNDER
from tactrics.balancing import _depth, _listing, _varying
from tactrics.balancing._playing import Candidate
from tactrics.balancing._racing import Race
from tactrics.balancing._results import MOST_GAMES, Balance
from tactrics.balancing._trial_file import TrialFile, older_default_bots
from tactrics.books import NoEvenStart, for_a_run
from tactrics.bots import Given, entrants, fingerprints
from tactrics.errors import SettingError
from tactrics.game import SEATS, TOWERS, Position, Rules, capped, start_towers, stated_rules
from tactrics.game import preset as named_start
from tactrics.jobs.placing import running, threads_for
from tactrics.jobs.resuming import claimed_file

_LADDER = ("greedy", "search:depth=1,eval=hand", "level7", "sprint", "search:nodes=300")
"""From weak to strong: a racer, a blocker by simple rules, and a network with errors, without
them, and with a look at the replies."""
_TOP_FOR_TWO, _TOP_FOR_MORE = "search:nodes=3000", "search:nodes=1000"
_MOST_SAMPLES = 100_000
_MOST_BOOKS = 100


def balance(
    players: int | None = None,
    bots: Given | Sequence[Given] | None = None,
    *,
    starts: str | None = None,
    targets: str | None = None,
    preset: str | None = None,
    sample: int | None = None,
    games: int = 200,
    rules: Rules | None = None,
    minority: str | None = None,
    variant: str | None = None,
    house: str | None = None,
    vary: _varying.Vary | None = None,
    even_starts: bool = False,
    depth: bool = False,
    standoff: str | None = None,
    max_turns: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    out: StrPath | None = None,
    client: object = None,
    progress: Callable[[int, int], object] | None = None,
) -> Balance:
    """Ranks set-ups by how evenly the seats share the wins, and gives each a verdict.

    It tries every order of start towers, each seat heading for the opposite tower or for `targets`.
    `sample` draws that many set-ups with any targets instead, from any towers or from `starts`.
    `starts` alone, or a `preset`, is one set-up.
    With `vary`, such as `{"goal": [4, 5], "safe": ["off", "on"]}`, it compares every mix of those
    rules instead, from the standard start or from the set-ups that are given.
    With `even_starts`, each candidate's games begin at those of its own book.
    `depth` measures what thought gains in each finalist, as `vary` always does.
    `bots` go from weak to strong. By default they are a ladder of six with unlike styles.
    A search plays `games` fresh games of each finalist, and a fast bot ten times as many.
    The standoff rule is by default `nearest:10`.
    `out` is a file that keeps the results so far; the same call goes on from there.
    `client` is a Dask client or a scheduler's address. `progress` gets trials done and planned.
    """
    clock, seed = time.perf_counter(), checks.seed(seed)
    varied = _varying.listed(vary) if vary else {}
    if preset is not None:
        if starts is not None or targets is not None or sample is not None:
            raise SettingError("a preset has its own towers: give no starts, targets or sample")
        starts = start_towers(named_start(preset))
    players, starts, targets = _given(players, starts, targets)
    ladder = [*_LADDER, _TOP_FOR_TWO if players == 2 else _TOP_FOR_MORE]
    entered = entrants((older_default_bots(out) or ladder) if bots is None else bots)
    games = checks.whole(games, "games", 1, MOST_GAMES)
    if not entered:
        raise SettingError("give at least one bot")
    width = threads_for(threads, client, entered)
    if sample is not None:
        sample = checks.whole(sample, "sample", 1, _MOST_SAMPLES)
        if targets is not None:
            raise SettingError("sample draws the targets, so they cannot be given")
    if varied and starts is None and sample is None:
        starts = start_towers(Position.start(players))
    if not (listed := _listing.setups(players, starts, targets, sample, seed)):
        raise SettingError("no set-up with these towers can be played")
    stated = stated_rules(
        rules,
        minority=minority,
        variant=variant,
        house=house,
        standoff=standoff,
        max_turns=max_turns,
    )
    if twice := stated.keys() & varied.keys() if rules is None else None:
        raise SettingError(f"{min(twice)} is both set and varied")
    rules = capped(Rules(standoff=RATED_UNDER).replace(**stated), players)
    mixes = _varying.mixes(rules, varied) if varied else [rules]
    if len(mixes) * len(listed) > _MOST_SAMPLES and varied:
        raise SettingError(f"the rules and set-ups make more than {_MOST_SAMPLES:,} candidates")
    labels = _varying.labels(mixes) if varied else [""]
    field = [
        Candidate(*towers, *mix) for mix in zip(mixes, labels, strict=True) for towers in listed
    ]
    for mix in mixes:
        positions = [mix.start(starts=origins, targets=goals) for origins, goals in listed]
        mix.begin(positions[0])
        for bot in entered:
            bot.check(positions, mix)
    settings = {"players": players, "bots": [bot.name for bot in entered], "seed": seed}
    settings |= {"starts": starts, "targets": targets, "sample": sample, "games": games}
    settings |= {
        name: rule for name, rule in rules.as_dict().items() if rule not in ("crossing", "")
    }
    settings |= {"vary": varied} if varied else {}
    if checks.instance(even_starts, bool, "even_starts"):
        settings["even_starts"], field = True, _with_books(field)
    play_doubling = None
    if checks.instance(depth, bool, "depth") or varied:
        options: dict[str, Any] = {"seed": seed, "threads": threads, "client": client}
        play_doubling = partial(_depth.doubling, games=games, **options)
    with ExitStack() as stack:
        if out is not None:
            stack.enter_context(claimed_file(out))
        stack.callback((trial_file := TrialFile(out, settings, fingerprints(entered))).save)
        race = Race(
            trial_file, stack.enter_context(running(width, client)), entered, seed, progress
        )
        ranked = race.ranked(field, games, play_doubling)
    return Balance.of(ranked, games, race.games, race.resumed, time.perf_counter() - clock)


def _with_books(field: list[Candidate]) -> list[Candidate]:
    if len(field) > _MOST_BOOKS:
        raise SettingError(f"even starts are made for {_MOST_BOOKS} candidates at most")
    found = []
    for one in field:
        try:
            found.append(one._replace(book=tuple(for_a_run([one.start], one.rules))))
        except NoEvenStart as error:
            raise NoEvenStart(f"{one.label or one.starts}: {error}") from None
    return found


def _given(players: Any, starts: Any, targets: Any) -> tuple[int, str | None, str | None]:
    """The three in their standard form. The rules say what is wrong with towers."""
    counted: dict[str, Any] = {} if players is None else {"players": players}
    if starts is None and targets is not None:
        towers = "".join(filter(str.isalpha, checks.instance(targets, str, "targets"))).lower()
        if set(towers) - set(TOWERS) or players not in (None, len(towers)):
            raise SettingError(
                f"targets must be a tower from a to s for each seat, not {targets!r}"
            )
        return checks.whole(len(towers), "players", 2, len(SEATS)), None, towers
    start = Position.start(**counted, starts=starts, targets=targets)
    players = checks.whole(start.players, "players", 2, len(SEATS))
    return players, starts and start_towers(start), targets and start.targets
