// Keys for the review queue and the lists. Every page also works without this.

// No key acts while text is being typed, and a digit only within the form that it is for.
document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("textarea, select, input:not([type=radio], [type=checkbox])");
  if (typing || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const target = document.querySelector(`[data-key="${CSS.escape(event.key.toLowerCase())}"]`);
  if (!target || (target.type === "radio" && !target.form.contains(event.target))) return;
  event.preventDefault();
  target.focus();
  target.click();
  if (target.type === "radio") {
    const value = target.closest(".choice").querySelector("[name^=value-]");
    (value ?? target.form.querySelector("[name=reason][required]"))?.focus();
  }
});

// Typing a choice's value chooses it.
document.addEventListener("input", ({ target }) => {
  if (target.matches(".choice [name^=value-]")) target.parentNode.querySelector("[type=radio]").checked = true;
});

document.addEventListener("focusin", ({ target }) => {
  if (target.matches(".secret")) target.select();
});
