// The slider sends its moves, and follows the playback except while it is ahead of Python.
export default function scrub(root, send) {
  root.addEventListener("input", ({ target }) => {
    if (target.type === "range") send({ kind: "seek", value: target.valueAsNumber });
  });
  return {
    painted(pending) {
      const slider = root.querySelector("input[type=range]");
      if (slider && !pending.length) slider.value = slider.defaultValue;
    },
  };
}
