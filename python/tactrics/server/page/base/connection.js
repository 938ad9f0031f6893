// Talking to the server, as docs/code/protocol.md defines it.

import { tr } from "./language.js";
import { recall } from "./memory.js";

export const API = "/api/v1";
const FIRST_WAIT = 100, LONGEST_WAIT = 1000, REFUSED_WAIT = 3000, PING = 10000;

/** A request's answer. A refusal is thrown, with its cause as the message. */
export async function request(path, body) {
  const sent = body instanceof Blob ? body : JSON.stringify(body);
  let response, answer;
  try {
    const headers = recall("language") ? { "accept-language": recall("language") } : {};
    response = await fetch(
      `${API}/${path}`,
      body ? { method: "POST", body: sent, headers } : { headers },
    );
    answer = await response.json();
  } catch {
    throw new Error(tr("The server does not answer."));
  }
  if (!response.ok) throw new Error(sentence(answer.error));
  return answer;
}

/** With a capital and a full stop. An action's name, such as h+, keeps its small letter. */
export const sentence = (text) =>
  text.replace(/^\p{Ll}(?=\p{Ll})/u, (letter) => letter.toUpperCase()).replace(/[^.?]$/, "$&.");

/**
 * It outlives its sockets, and sends each command until it is answered. `listen` gets the server's
 * messages, `dropped` when a socket is lost, and `closed` when the server refuses for good.
 */
export class Connection {
  #url;
  #token;
  #listen;
  #socket;
  #seat = null;
  #commands = 0;
  #waiting = [];
  #isReady = false;
  #isSilent = false;
  #wait = FIRST_WAIT;

  constructor(table, token, listen) {
    this.#url = `${location.origin.replace("http", "ws")}${API}/tables/${table}/socket`;
    this.#token = token;
    this.#listen = listen;
    this.#open();
    setInterval(() => this.#checkPulse(), PING);
  }

  command(command) {
    if (this.#waiting.push(command) === 1) this.#sendFirst();
  }

  /** For a message that needs no number, and that may be lost. */
  say(message) {
    if (this.#isReady) this.#socket.send(JSON.stringify(message));
  }

  #sendFirst() {
    const [first] = this.#waiting;
    if (!first || !this.#isReady) return;
    first.n ??= this.#commands + 1;
    this.say(first);
  }

  #open() {
    const socket = (this.#socket = new WebSocket(this.#url));
    this.#isSilent = false;
    socket.onopen = () =>
      socket.send(
        JSON.stringify({
          type: "hello",
          token: this.#token,
          language: document.documentElement.lang,
        }),
      );
    socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    socket.onclose = (event) => this.#lost(event.code, event.reason);
  }

  /** A phone that changes its network leaves a socket that neither closes nor answers. */
  #checkPulse() {
    if (!this.#socket) return;
    if (this.#isSilent) return this.#lost(0, "");
    this.#isSilent = true;
    this.say({ type: "ping" });
  }

  #lost(code, why) {
    Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.#socket = null;
    this.#isReady = false;
    if (code >= 4400 && code < 4429) return this.#listen({ type: "closed", code, why });
    this.#listen({ type: "dropped", why: code > 4000 ? why : "" });
    setTimeout(() => this.#open(), code > 4000 ? REFUSED_WAIT : this.#wait);
    this.#wait = Math.min(2 * this.#wait, LONGEST_WAIT);
  }

  #receive(message) {
    this.#isSilent = false;
    if (message.type === "welcome") this.#seat = message.seat;
    if (message.type === "state") {
      this.#commands = message.seats[this.#seat]?.commands ?? 0;
      if (!this.#isReady) {
        this.#isReady = true;
        this.#wait = FIRST_WAIT;
        this.#sendFirst();
      }
    }
    if (message.n && message.n === this.#waiting[0]?.n) {
      // The commands after a refused one counted on it.
      message.command = this.#waiting[0];
      this.#waiting = message.type === "done" ? this.#waiting.slice(1) : [];
      this.#sendFirst();
    }
    this.#listen(message);
  }
}
