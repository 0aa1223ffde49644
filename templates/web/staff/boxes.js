// Fewer keys for confirming boxes. The screens also work without this.
(() => {
  const fields = [...document.querySelectorAll(".card label input")];
  const unreadAfter = (field) => fields.slice(fields.indexOf(field) + 1).find((f) => f.value === "?");

  for (const field of fields) {
    field.addEventListener("focus", () => field.select());
    field.addEventListener("input", () => {
      if (field.value === "=") unreadAfter(field)?.focus();
    });
    field.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      // A key that is held down must not confirm screens that nobody has seen.
      if (event.repeat || unreadAfter(field)) event.preventDefault();
      if (!event.repeat) unreadAfter(field)?.focus();
    });
  }
  document.querySelector(".card [autofocus]")?.select();
})();
