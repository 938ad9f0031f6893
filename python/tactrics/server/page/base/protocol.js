// The server's messages as types, for the type checker. docs/code/protocol.md defines them.

/**
 * @typedef {{ seat: ?number, start: string, targets: string, variant: string, minority: string,
 *   standoff: string, max_turns: ?number, clock: ?string, is_record: boolean, house: string,
 *   house_text: string, even_start: boolean, rules_text: string }} Welcome
 * @typedef {{ action: ?string, seat: ?number, turn: ?number, cells: string, comment?: string,
 *   riders: (number | string)[][], pips: number[], controllers: number[] }} Step
 * @typedef {{ who: string, name: string, colour: string, present: boolean, commands: number,
 *   is_open: boolean, label: string }} Seat
 * @typedef {{ seconds: number[], increment: number, ticking: ?number }} Time
 * @typedef {{ kind: "draw" | "take-back" | "stand-in", seat: number, undecided: number[] }} Offer
 * @typedef {{ winner: ?number, loser: ?number, reason: string, text: string,
 *   rated_against: ?string }} Outcome
 * @typedef {{ first: number, steps: Step[], seats: Seat[], watchers: number, in_hand: ?number,
 *   turn: number, drafted: number, actions_left: number, unconfirmed: boolean,
 *   legal: Record<string, number>, standoff: string, time: ?Time, offer: ?Offer, outcome: ?Outcome,
 *   rematch: number[], next: ?string, notice: string, resigning: string,
 *   why: Record<string, string>, acting: ?number, stall: ?{ text: string, by_nearest: string } }} State
 */

export {};
