"""The ways in which people end a game away from the board, or give their seat to a bot."""

from tactrics._util.language import marked, tr
from tactrics.errors import IllegalActionError
from tactrics.game import SEATS, Reason
from tactrics.play import messages as message
from tactrics.play.leaving import Leaving
from tactrics.play.messages import Ending, Event
from tactrics.play.seated import SeatedGame
from tactrics.play.seats import Seat

STAND_IN = "level5"
REPLACED = "Replaced"
"""The tag that says who gave a seat up, when, and which bot played on."""
GIVING_UP = {
    Reason.RESIGNATION: marked("{name} resigned"),
    Reason.TIME: marked("{name} loses on time"),
}
BY_NEAREST = marked("Stalled, and decided for the seat that came nearest to home")


def carry_out(seated: SeatedGame, seat: int, command: Ending, has_stand_in: bool) -> list[Event]:
    match command:
        case message.Resign():
            return leave(seated, seat, Reason.RESIGNATION, has_stand_in)
        case message.AnswerStandIn(accept):
            return _answer_stand_in(seated, seat, accept)
        case message.Forfeit(cause):
            text = f"{seated.seats[seat].short_name} forfeits: {cause[:500]}"
            _give_up(seated, seat, Reason.FORFEIT, text)
        case message.EndStall(by_nearest):
            _end_stall(seated, seat, by_nearest)
    return []


def agree_draw(seated: SeatedGame) -> None:
    seated.draft.settle()
    seated.game.stop(Reason.AGREEMENT)


def can_end_stall(seated: SeatedGame) -> bool:
    """A person who plays only against bots can end a stalled game without their consent."""
    return seated.is_stalled and len(seated.people) == 1


def _end_stall(seated: SeatedGame, seat: int, by_nearest: bool) -> None:
    seated.check_not_over()
    if not can_end_stall(seated) or seat not in seated.people:
        raise IllegalActionError(tr("Only a stalled game against the computer can be ended so."))
    if by_nearest and seated.game.leader is not None:
        seated.draft.settle()
        seated.game.stop(BY_NEAREST, seated.game.leader)
    else:
        agree_draw(seated)


def _give_up(seated: SeatedGame, seat: int, reason: Reason, text: str) -> None:
    seated.check_not_over()
    seated.draft.settle()
    seated.notes.leaving = None
    seated.game.concede(seat, reason, text)


def others_may_play_on(seated: SeatedGame, seat: int) -> bool:
    """Whether a game has a future without the person in that seat."""
    has_company = seat in seated.people and len(seated.people) > 1 and len(seated.seats) > 2
    return has_company and not seated.leaving


def leave(seated: SeatedGame, seat: int, reason: Reason, has_stand_in: bool) -> list[Event]:
    """With `has_stand_in`, the other people may be asked to play on. Otherwise the game ends."""
    if leaving := seated.leaving:
        if seat == leaving.seat:
            raise IllegalActionError(tr("You have given your seat up already."))
        reason, seat = leaving.reason, leaving.seat
    elif has_stand_in and not seated.is_over and others_may_play_on(seated, seat):
        if seat == seated.seat_in_hand:
            seated.draft.settle()
        if not seated.game.outcome:
            others = [other for other in seated.people if other != seat]
            seated.notes.leaving = Leaving(reason, seat, others)
            return [message.Left(seat)]
    _give_up(seated, seat, reason, GIVING_UP[reason].format(name=seated.seats[seat].short_name))
    return []


def _answer_stand_in(seated: SeatedGame, seat: int, accept: bool) -> list[Event]:
    if not (leaving := seated.leaving) or seat not in leaving.undecided:
        raise IllegalActionError(tr("No question awaits this seat's answer."))
    if not accept:
        return leave(seated, seat, leaving.reason, has_stand_in=False)
    if undecided := [other for other in leaving.undecided if other != seat]:
        seated.notes.leaving = leaving._replace(undecided=undecided)
        return []
    seated.notes.leaving = None
    old, tags = seated.seats[leaving.seat], seated.game.tags
    how = GIVING_UP[leaving.reason].format(name=f"{SEATS[leaving.seat]} ({old.short_name})")
    said = f"{how} in turn {seated.position.turn - seated.unconfirmed}, and {STAND_IN} plays on"
    tags[REPLACED] = f"{tags[REPLACED]}; {said}" if tags.get(REPLACED) else said
    seated.reseat(leaving.seat, Seat(STAND_IN, STAND_IN, old.colour))
    return [message.Replaced(leaving.seat)]
