"""The app: which screen shows, and the files."""

import datetime
import os
import random
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.binding import Binding, BindingType

from tactrics._util.language import tr
from tactrics._util.text import explain
from tactrics._util.threads import Tick
from tactrics.coach.lessons import COURSES, CROSSING, LESSONS, Lesson
from tactrics.coach.puzzles import PARS, SOLITAIRE, THEMES, Puzzle, daily_puzzle, make_puzzle
from tactrics.errors import SettingError, TactricsError
from tactrics.game import Game, Position, Rules
from tactrics.play import wording
from tactrics.play.seated import SeatedGame
from tactrics.play.seats import make_seats, seats_of
from tactrics.play.session import Session
from tactrics.play.storage import MOST_LISTED, FileStorage, games_folder, listed_games
from tactrics.play.study import Study, is_study
from tactrics.tui.dialogs import Choice, Options, Rulebook
from tactrics.tui.game_screen import GameScreen
from tactrics.tui.home import Home
from tactrics.tui.looks import harmless
from tactrics.tui.puzzle_screen import Count, PuzzleScreen
from tactrics.tui.shell import Page, Shell
from tactrics.tui.thinking import Thinker


def _kept(session: SeatedGame) -> SeatedGame:
    """Every game played here is saved, if nowhere else then among the user's games."""
    session.storage = session.storage or FileStorage()
    return session


def _screen_for(session: Session | Study) -> Page:
    if isinstance(session, Study):
        from tactrics.tui.study import StudyScreen

        return StudyScreen(session)
    is_alone = len(session.seats) == 1 and session.people
    return PuzzleScreen(Puzzle(session.game.start), session) if is_alone else GameScreen(session)


class TactricsApp(Shell):
    """Opens on a session, on the games of a file, or else on `opening`: the menu."""

    TITLE = "Tactrics"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+q,ctrl+c", "quit", priority=True),
        ("question_mark,f1", "rules"),
    ]

    def __init__(
        self,
        session: Session | Study | None = None,
        games: list[Game] | None = None,
        opening: Callable[[], Page] = Home,
    ) -> None:
        super().__init__()
        self._opening = partial(_screen_for, session) if session else opening
        self.session, self._games = session and _kept(session), games

    def on_mount(self) -> None:
        self.push_screen(self._opening())
        self.tell_of_profile()
        if self._games:
            self._offer(self._games, None)

    # Screens. Those that the first frame does not need are imported when they are asked for.

    def play(self, session: Session | Study) -> None:
        self.go(_screen_for(session))
        self.session = _kept(session)

    def review(self, game: Game, own_seat: int | None = None) -> None:
        """By default the person's own seat is the one that no bot has, if there is just one."""
        from tactrics.tui.review import Review

        people = [number for number, seat in enumerate(seats_of(game)) if not seat.is_bot]
        if own_seat is None and len(people) == 1 < game.start.players:
            own_seat = people[0]
        self.ask(Review(game, self.reviewer, own_seat))

    def study(self, game: Game, actions: int | None = None) -> None:
        self.play(Study(game.copy(), actions=actions))

    def edit(self, position: Position, rules: Rules) -> None:
        from tactrics.tui.editor import Editor

        self.ask(Editor(position, rules))

    def action_home(self) -> None:
        self.go(Home())

    def action_new_game(self) -> None:
        from tactrics.tui.new_game import NewGame

        self.ask(NewGame())

    def _teach(self, course: list[Lesson]) -> None:
        from tactrics.tui.tutorial import Tutorial

        self.go(Tutorial(course))

    def action_tutorial(self) -> None:
        self._teach(CROSSING)

    def action_lessons(self) -> None:
        options = []
        for title, course in COURSES.items():
            is_done = all(LESSONS.index(lesson) in self.profile.lessons for lesson in course)
            options.append((tr(title) + (" ✓" if is_done else ""), partial(self._teach, course)))
        self.ask(Choice(tr("Lessons"), options))

    def action_progress(self) -> None:
        from tactrics.tui.progress import Progress

        self.ask(Progress())

    def action_rules(self) -> None:
        self.ask(Rulebook(wording.house_rules(self.session.game.rules) if self.session else ""))

    # Puzzles

    def action_puzzles(self) -> None:
        def free(rank: int) -> None:
            self._pose(partial(make_puzzle, SOLITAIRE, rank, random.getrandbits(64)), None)

        due = len(self.profile.due_mistakes(time.time()))
        whole = Session(Game(Position.start(1)), make_seats(1))
        pars = [
            (tr("A puzzle of par {par}", par=par), partial(free, rank))
            for rank, par in enumerate(PARS)
        ]
        options: Options = [
            (tr("Your own mistakes: {count} due", count=due), self.action_own_mistakes),
            *((tr(theme), partial(self.pose, series)) for series, theme in THEMES.items()),
            (tr("The puzzle of the day"), self._pose_daily),
            (tr("Choose a par…"), partial(self.ask, Choice(tr("The fewest actions needed"), pars))),
            (tr("The whole crossing"), partial(self.play, whole)),
        ]
        self.ask(
            Choice(tr("Puzzles. Your streak is {streak}.", streak=self.profile.streak), options)
        )

    def pose(self, series: str) -> None:
        def count(puzzle: Puzzle, is_solved: bool) -> None:
            with self.remembering() as profile:
                profile.count_puzzle(series, puzzle.start, is_solved)

        rank = self.profile.ranks.get(series, 0)
        self._pose(partial(make_puzzle, series, rank, random.getrandbits(64)), count, series)

    def action_own_mistakes(self) -> None:
        from tactrics.tui.retry import Retry

        for mistake in self.profile.due_mistakes(time.time()):
            try:
                self.go(Retry(mistake))
                return
            except TactricsError:  # The profile's file was edited by hand.
                continue
        self.action_home()
        self.notify(tr("No mistake is due. A review of your game adds its worst turns."))

    def _pose_daily(self) -> None:
        def count(puzzle: Puzzle, is_solved: bool) -> None:
            with self.remembering() as profile:
                profile.daily = str(today)
                profile.count_puzzle("daily", puzzle.start, is_solved)

        today = datetime.date.today()
        self._pose(
            partial(daily_puzzle, today), None if self.profile.daily == str(today) else count
        )

    def _pose(
        self, make: Callable[[Tick], Puzzle], count: Count | None, series: str | None = None
    ) -> None:
        def show(puzzle: Puzzle) -> None:
            waiting.close(lambda: self.go(PuzzleScreen(puzzle, count=count, series=series)))

        thinker = Thinker(self.screen)
        waiting = Choice(tr("Finding a puzzle…"), [(tr("Cancel"), thinker.cancel)], thinker.cancel)
        self.push_screen(waiting)
        thinker.start(make, show)

    # Files

    async def action_quit(self) -> None:
        self.leave()

    def action_save_as(self) -> None:
        def save(session: SeatedGame, path: Path) -> None:
            try:
                session.record().save(path)
            except (OSError, ValueError) as error:
                self.complain(tr("Not saved. {cause}", cause=explain(error)))
            else:
                self.notify(harmless(tr("Saved as {path}", path=path)), markup=False)

        def named(session: SeatedGame, name: str) -> None:
            path = Path(
                os.path.expanduser(name if name.lower().endswith(".tgn") else name + ".tgn")
            )
            if os.path.lexists(path):
                options: Options = [
                    (tr("Keep it"), lambda: None),
                    (tr("Replace it"), partial(save, session, path)),
                ]
                self.ask(Choice(tr("{path} exists.", path=path), options))
            else:
                save(session, path)

        from tactrics.tui.prompt import Prompt

        if self.session:
            storage = self.session.storage
            name = storage.path.name if isinstance(storage, FileStorage) else ""
            self.ask(Prompt(tr("Save the game as"), name, partial(named, self.session)))

    def action_open(self, to_study: bool = False) -> None:
        from tactrics.tui.library import Library

        self.ask(Library(partial(self.open, to_study=to_study)))

    def open(self, path: Path, to_study: bool = False) -> None:
        def failed(error: Exception) -> None:
            self.complain(explain(error))

        Thinker(self.screen).start(
            lambda _: listed_games(path), lambda games: self._offer(games, path, to_study), failed
        )

    def _offer(self, games: list[Game], path: Path | None, to_study: bool = False) -> None:
        """Resumes an unfinished game, and reviews any other. Only autosaves are written over."""
        if len(games) > 1:
            titles = (
                f"{n}. {' v '.join(game.names)}" for n, game in enumerate(games[:MOST_LISTED], 1)
            )
            options = [
                (title, partial(self.study if to_study else self.review, game))
                for title, game in zip(titles, games, strict=False)
            ]
            more = tr("Which of the first {count} games?", count=MOST_LISTED)
            self.ask(Choice(more if len(games) > MOST_LISTED else tr("Which game?"), options))
            return
        storage = FileStorage(path if path and path.parent == games_folder() else None)
        if to_study or is_study(games[0]):
            self.play(Study(games[0].copy(), storage if is_study(games[0]) else None))
            return
        try:
            session = Session(games[0].copy(), storage=storage)
        except SettingError as error:
            self.complain(explain(error))
            session = None
        if session is None or session.is_over:
            self.review(games[0])
        else:
            self.play(session)
