// A message makes the dock taller. On a board that does not shrink, this scrolls what the hint points at clear of it.
export default function reveal(message) {
  const dock = message.closest(".dock");
  for (const element of dock.parentElement.querySelectorAll(".site, .hinted")) {
    element.style.scrollMarginBlock = `4rem ${dock.offsetHeight + 4}px`;
    element.scrollIntoView({ block: "nearest" });
  }
}
