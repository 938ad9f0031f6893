// A game's variations. The server takes them as a list in which each node follows its parent.

export class Node {
  /** The first continues this node's line. */
  children = /** @type {Node[]} */ ([]);

  /** @param {?Node} parent */
  constructor(
    parent,
    {
      action = null,
      turn = null,
      seat = null,
      comment = "",
      nags = "",
      arrows = [],
      marks = [],
      starting_comment = "",
    },
  ) {
    this.parent = parent;
    this.notes = { comment, nags, arrows, marks, starting_comment };
    this.move = { action, turn, seat };
    parent?.children.push(this);
  }

  static of(list) {
    const nodes = [];
    for (const facts of list) nodes.push(new Node(nodes[facts.parent] ?? null, facts));
    return nodes[0];
  }

  list() {
    const found = [], waiting = /** @type {[Node, ?number][]} */ ([[this, null]]);
    while (waiting.length) {
      const [node, parent] = waiting.pop();
      waiting.push(
        ...[...node.children].reverse().map((
          child,
        ) => /** @type {[Node, number]} */ ([child, found.length])),
      );
      found.push({ parent, ...node.move, ...node.notes });
    }
    return found;
  }

  /** From the first action to this one. */
  get path() {
    const nodes = [];
    for (let node = /** @type {Node} */ (this); node.parent; node = node.parent) nodes.push(node);
    return nodes.reverse();
  }

  get actions() {
    return this.path.map(({ move }) => move.action);
  }

  get end() {
    let node = /** @type {Node} */ (this);
    while (node.children.length) node = node.children[0];
    return node;
  }

  after(action) {
    return this.children.find(({ move }) => move.action === action);
  }

  /** The node at which this line leaves another; on the main line there is none. */
  get branch() {
    return this.path.findLast((node) => node.parent.children[0] !== node);
  }

  promote() {
    const { branch } = this;
    if (branch) {
      branch.parent.children = [
        branch,
        ...branch.parent.children.filter((other) => other !== branch),
      ];
    }
  }

  remove() {
    this.parent.children = this.parent.children.filter((other) => other !== this);
  }

  /** The first node of the next or the previous line, at the last place where lines part. */
  other(step) {
    const node = this.path.findLast(({ parent }) => parent.children.length > 1),
      others = node?.parent.children;
    return others?.at((others.indexOf(node) + step) % others.length);
  }
}
