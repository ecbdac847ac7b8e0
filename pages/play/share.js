// Hands the lines to the phone's share sheet, or else copies them. The same tap also saves their short link.
export default function share(element, act) {
  const [post, button, status] = element.children;
  const copy = () => {
    getSelection().selectAllChildren(post);
    if (document.execCommand("copy")) status.textContent = button.dataset.copied; // plain HTTP has no navigator.clipboard
  };
  post.addEventListener("copy", () => act(JSON.parse(button.dataset.action))); // also when copied by hand
  button.addEventListener("click", () => {
    if (navigator.share && matchMedia("(pointer: coarse)").matches) navigator.share({ text: post.textContent }).catch(() => {});
    else copy();
  });
}
