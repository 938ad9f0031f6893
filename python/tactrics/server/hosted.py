"""The bots that a server's owner seats with `--bot NAME=SPEC`. Visitors only ever see the name."""

import re
from collections.abc import Sequence

from tactrics.bots import BotSpec, make_bot
from tactrics.errors import SettingError
from tactrics.play.seats import HOSTED, LONGEST_LABEL

HostedBots = dict[str, str]
"""By the `who` of its seat, a bot's own name, which may hold a path or a command."""


def hosted_bots(settings: Sequence[str]) -> HostedBots:
    """Each bot is made once, so that a fault shows now and not in a visitor's game."""
    bots = HostedBots()
    for setting in settings:
        name, _, spec = (part.strip() for part in setting.partition("="))
        if not spec or not re.fullmatch(r"\w[\w .-]*", name) or len(name) > LONGEST_LABEL:
            raise SettingError(
                f"--bot takes NAME=BOT, as in Ada=py:agent:Agent, with a name of up to "
                f"{LONGEST_LABEL} letters, digits or spaces; not {setting[:60]!r}"
            )
        if HOSTED + name in bots:
            raise SettingError(f"--bot gives the name {name} twice")
        make_bot(spec)
        bots[HOSTED + name] = str(BotSpec(spec))
    return bots
