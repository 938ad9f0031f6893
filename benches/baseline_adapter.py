"""As much UGI as `ugi:` needs, for a bot of release 0.1: baseline_adapter.py FOLDER BOT.

The bot's own name sets its limits, so those of `go` are ignored.
"""

import sys

sys.path.insert(0, sys.argv[1])

import tactrics as tx

if not tx.__file__.startswith(sys.argv[1]):
    sys.exit(f"there is no tactrics in {sys.argv[1]}")

bot, game = tx.make_bot(sys.argv[2]), tx.Game()
for line in sys.stdin:
    command, _, rest = line.strip().partition(" ")
    if command == "ugi":
        print("ugiok", flush=True)
    elif command == "isready":
        tx.distance(game.start)
        print("readyok", flush=True)
    elif command == "position":
        start, _, moves = rest.partition(" moves ")
        game = tx.Game(None if start == "startpos" else tx.Position(start.removeprefix("fen ")))
        for action in moves.replace(",", " ").split():
            game.play(action)
    elif command == "go":
        print("bestmove", ",".join(map(str, bot.choose(game))), flush=True)
    elif command == "quit":
        break
