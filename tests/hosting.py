"""A server in a process of its own, and a client that speaks the protocol word for word."""

import json
import subprocess
import urllib.error
import urllib.request
from contextlib import ExitStack

from support import COMMAND, PATIENCE
from websockets.sync.client import connect

_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Server:
    def __init__(self, folder, *options):
        self.folder, self._options, self.port = folder, options, 0
        self.log = folder.with_suffix(".log")
        self._sockets = ExitStack()
        self.start()

    def start(self):
        words = [*COMMAND, "serve", "--data", self.folder, "--port", self.port, *self._options]
        with self.log.open("a") as log:
            self.process = subprocess.Popen(map(str, words), stdout=subprocess.PIPE, stderr=log)
        with self.process.stdout as printed:
            self.url = printed.readline().decode().strip()
        assert self.url, self.log.read_text()
        self.port = self.port or int(self.url.strip("/").rpartition(":")[2])

    def kill(self):
        self.process.kill()
        self.process.wait()

    def close(self):
        self.kill()
        self._sockets.close()
        assert "Traceback" not in self.log.read_text()

    def fetch(self, path, body=None, **headers):
        """The status, the headers and the body."""
        sent = json.dumps(body).encode() if isinstance(body, dict) else body
        request = urllib.request.Request(f"http://127.0.0.1:{self.port}/{path}", sent, headers)
        try:
            response = _DIRECT.open(request, timeout=PATIENCE)
        except urllib.error.HTTPError as error:
            response = error
        with response:
            return response.status, response.headers, response.read()

    def ask(self, path, body=None, **headers):
        status, _, answer = self.fetch(f"api/v1/{path}", body, **headers)
        return status, json.loads(answer)

    def table(self, **setup):
        status, made = self.ask("tables", setup)
        assert status == 201, made
        return made["table"], made["tokens"]

    def record(self, table):
        return self.fetch(f"api/v1/tables/{table}/record")[2].decode()

    def socket(self, table, **options):
        url = f"ws://127.0.0.1:{self.port}/api/v1/tables/{table}/socket"
        opening = connect(url, proxy=None, close_timeout=0.2, max_queue=None, **options)
        return self._sockets.enter_context(opening)

    def sit(self, table, token=None):
        return Client(self.socket(table), token)

    def seated(self, **setup):
        """A new table's id, and a client for each of its people."""
        table, tokens = self.table(**setup)
        return table, *(self.sit(table, token) for token in tokens if token)


class Client:
    def __init__(self, socket, token):
        self.socket, self.token, self.steps, self.heard = socket, token, [], []
        self.say("hello", token=token)
        self.welcome = self.hear("welcome")
        self.hear("state")

    def say(self, kind, **fields):
        self.socket.send(json.dumps({"type": kind} | fields))

    def hear(self, *kinds):
        while True:
            self.heard.append(message := json.loads(self.socket.recv(PATIENCE)))
            if message["type"] == "state":
                self.state, self.steps[message["first"] :] = message, message["steps"]
            if message["type"] in kinds:
                return message

    def wait(self, check):
        while not check(self.state):
            self.hear("state")
        return self.state

    def sync(self):
        self.say("ping")
        self.hear("pong")
        return self.state

    @property
    def actions(self):
        self.sync()
        return " ".join(step["action"] for step in self.steps[1:])

    def tries(self, kind, **fields):
        """Why the command was refused, or None."""
        seat = self.state["seats"][self.welcome["seat"] or 0]
        self.say(kind, **{"n": seat["commands"] + 1} | fields)
        return self.hear("done", "refused").get("why")

    def does(self, kind, **fields):
        assert self.tries(kind, **fields) is None

    def turn(self, actions):
        for action in actions.split():
            self.does("play", action=action)
        self.does("confirm")
