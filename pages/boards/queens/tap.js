// Turns a tap or a key on the board into a move, and draws that move at once.
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export default function queens(root, act) {
  const squares = () => root.querySelector(".squares");
  const queenOf = (column) => squares().querySelector(`[data-column="${column}"]`);
  const within = (value) => Math.max(0, Math.min(Math.floor(value), squares().viewBox.baseVal.width - 1));
  let [column, row, zoomed] = [0, 0, false];

  function assume({ wish, piece }) {
    const queen = queenOf(wish?.column ?? piece);
    if (!queen) return;
    queen.classList.toggle("away", !wish);
    queen.dataset.row = wish?.row;
    if (wish) queen.style.translate = `${wish.column}px ${wish.row}px`;
  }

  function play() {
    const there = queenOf(column)?.dataset.row === String(row);
    const move = there ? { kind: "take", piece: column } : { kind: "play", wish: { column, row } };
    act({ move });
    assume(move);
  }

  function draw() {
    squares().querySelector(".cursor").style.translate = `${column}px ${row}px`;
    squares().classList.toggle("zoomed", zoomed);
    root.querySelector("[aria-live]").textContent = `${column + 1}, ${row + 1}`;
  }

  root.addEventListener("click", (event) => {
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
      pending.forEach(assume);
      draw();
    },
  };
}
