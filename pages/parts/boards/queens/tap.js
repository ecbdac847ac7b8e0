// Turns a tap or a key on the board into a move, and draws that move at once.
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export default function queens(root, send) {
  const squares = () => root.querySelector(".queens.playing .squares");
  const queenOf = (column) => squares().querySelector(`[data-column="${column}"]`);
  const within = (value) => Math.max(0, Math.min(Math.floor(value), squares().viewBox.baseVal.width - 1));
  let [column, row, zoomed] = [0, 0, false];

  function assume({ kind, value }) {
    const queen = (kind === "play" || kind === "take") && queenOf(value.column ?? value);
    if (!queen) return;
    queen.classList.toggle("away", kind === "take");
    queen.dataset.row = value.row;
    if (kind === "play") queen.style.translate = `${value.column}px ${value.row}px`;
  }

  function play() {
    const there = queenOf(column)?.dataset.row === String(row);
    const move = there ? { kind: "take", value: column } : { kind: "play", value: { column, row } };
    send(move);
    assume(move);
  }

  function draw() {
    squares().querySelector(".cursor").style.translate = `${column}px ${row}px`;
    squares().classList.toggle("zoomed", zoomed);
    root.querySelector(".queens [aria-live]").textContent = `${column + 1}, ${row + 1}`;
  }

  root.addEventListener("click", (event) => {
    if (!squares()) return;
    if (event.target.closest('[data-act="zoom"]')) zoomed = !zoomed;
    if (squares().contains(event.target)) {
      const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(squares().getScreenCTM().inverse());
      [column, row] = [within(point.x), within(point.y)];
      play();
    }
    draw();
  });

  root.addEventListener("keydown", (event) => {
    if (event.target !== squares()) return;
    if (event.key in ARROWS) [column, row] = [within(column + ARROWS[event.key][0]), within(row + ARROWS[event.key][1])];
    else if (event.key === "Enter" || event.key === " ") play();
    else return;
    event.preventDefault();
    draw();
  });

  return {
    painted(pending) {
      if (!squares()) return;
      pending.forEach(assume);
      draw();
    },
  };
}
