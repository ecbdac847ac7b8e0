// Repaints by changing the elements in place, so that focus, scrolling, typing and a tap in progress survive.
// An element with another data-key counts as another element. What is inside data-drawn belongs to a script.

export function morph(parent, html, keepsFields) {
  const template = document.createElement("template");
  template.innerHTML = html;
  morphChildren(parent, template.content, keepsFields);
}

function morphChildren(parent, model, keepsFields) {
  const wanted = [...model.childNodes];
  wanted.forEach((node, index) => {
    const present = parent.childNodes[index];
    if (!present) parent.append(node);
    else if (present.nodeName !== node.nodeName || present.dataset?.key !== node.dataset?.key) present.replaceWith(node);
    else if (node.nodeType === Node.ELEMENT_NODE) morphElement(present, node, keepsFields);
    else if (present.nodeValue !== node.nodeValue) present.nodeValue = node.nodeValue;
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}

function morphElement(element, model, keepsFields) {
  const isField = element.matches("input:not([type=file]), select, textarea");
  if (isField && keepsFields) return;
  const [wanted, changed] = isField ? [{ value: model.value, checked: model.checked }, !element.isEqualNode(model)] : [];
  for (const { name } of [...element.attributes]) {
    if (!model.hasAttribute(name) && name !== "open") element.removeAttribute(name);
  }
  for (const { name, value } of model.attributes) {
    if (element.getAttribute(name) !== value) element.setAttribute(name, value);
  }
  if (!model.hasAttribute("data-drawn")) morphChildren(element, model, keepsFields);
  // A field that was typed in no longer follows its attributes.
  if (changed && (element !== document.activeElement || element.type === "range")) Object.assign(element, wanted);
}
