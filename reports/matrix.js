// The matrix's dialogs: a click beside one closes it, and Tab stays inside it.
addEventListener("click", ({ target, clientX: x, clientY: y }) => {
  const button = target.closest("[commandfor]");
  if (button && !("commandForElement" in button)) {
    const dialog = document.getElementById(button.getAttribute("commandfor"));
    dialog.open ? dialog.close() : dialog.showModal();
  } else if (target.matches("dialog")) {
    const box = target.getBoundingClientRect();
    if (x < box.left || x > box.right || y < box.top || y > box.bottom) target.close();
  }
});
addEventListener("keydown", (event) => {
  const close = document.querySelector("dialog[open] button");
  if (close && event.key === "Tab") {
    event.preventDefault();
    close.focus();
  }
});
