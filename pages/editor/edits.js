// Passes on what is typed, pasted and tapped, each as an edit in the tab's state. See core/sheets/edits.py.
let count = 0;

export default function passEdits(editor, act) {
  let typing; // all that is typed during one stay in a field is one edit

  function send(control, details, key = `edit ${Date.now()}-${count++}`) {
    act({ state: { [key]: { ...JSON.parse(control.dataset.edit), layout: editor.dataset.layout, ...details } } });
    typing = null;
    return { control, key };
  }

  editor.addEventListener("focusin", ({ target }) => {
    typing = null;
    if (target.dataset.fault) act({ state: { fault: Number(target.dataset.fault) } });
  });

  editor.addEventListener("input", ({ target }) => {
    if (target.dataset.edit) typing = send(target, { text: target.value }, typing?.control === target ? typing.key : undefined);
  });

  // A spreadsheet offers HTML too, but its plain text holds the same cells.
  editor.addEventListener("paste", (event) => {
    const text = event.clipboardData.getData("text/plain");
    if (!event.target.matches("td [data-edit]") || !/[\t\r\n]/.test(text.replace(/\r?\n$/, ""))) return;
    event.preventDefault();
    send(event.target, { do: "paste", text });
  });

  editor.addEventListener("click", ({ target, clientX, clientY, detail }) => {
    const control = target.closest("button[data-edit], rect[data-edit]");
    if (control && document.activeElement.matches("input")) document.activeElement.blur(); // iOS would not
    if (control?.matches("rect")) {
      const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(control.getScreenCTM().inverse());
      send(control, { point: [x, y] });
    } else if (control?.form) {
      send(control, { point: [...control.form.querySelectorAll("input")].map((input) => input.value - 1) });
    } else if (control && (detail < 2 || control.matches("[data-repeats]"))) send(control);
  });

  return { painted: () => editor.querySelector("[data-sought]")?.scrollIntoView({ block: "nearest", inline: "nearest" }) };
}
