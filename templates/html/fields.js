// Keeps the boxes of each answer field and the answer's text in step.
(() => {
  "use strict";
  const EMPTY = "?";
  const NUMBER = /^[-+]?[\d.]+(?:e[-+]?\d+)?$/i;

  // One box is one entry, whatever it holds: quotes keep it together, as they do in CSV.
  function guard(text) {
    if (!text) return EMPTY;
    return NUMBER.test(text) ? text : `"${text.replaceAll('"', '""')}"`;
  }

  function join(boxes, shape) {
    if (boxes.querySelector(".none")?.checked) return "none";
    const cells = (within) => [...within.querySelectorAll(".cell")];
    const all = cells(boxes);
    if (shape.startsWith("choice")) {
      return all.filter((cell) => cell.checked).map((cell) => cell.value).join(", ");
    }
    if (all.every((cell) => !cell.value.trim())) return "";
    if (shape === "policy") {
      return all.map((cell) => `${cell.dataset.state} = ${cell.value || EMPTY}`).join("; ");
    }
    const list = (row) => `[${row.map((cell) => guard(cell.value.trim())).join(", ")}]`;
    if (shape !== "matrix") return list(all);
    const rows = [...boxes.querySelectorAll("tr")].map(cells).filter((row) => row.length);
    return `[${rows.map(list).join(", ")}]`;
  }

  function entries(text) {
    return [...text.matchAll(/"((?:[^"]|"")*)"|[^[\], ]+/g)].map(
      ([entry, quoted]) => quoted?.replaceAll('""', '"') ?? (entry === EMPTY ? "" : entry));
  }

  // Whether the boxes now say exactly what `text` does.
  function fill(boxes, shape, text) {
    const none = boxes.querySelector(".none");
    if (none) none.checked = text === "none";
    const values = none?.checked ? [] : shape === "policy"
      ? text.split("; ").map((pair) => pair.split(" = ").pop()) : entries(text);
    boxes.querySelectorAll(".cell").forEach((cell, index) => {
      if (shape === "choice") cell.checked = text === cell.value;
      else if (shape === "choices") cell.checked = `, ${text}, `.includes(`, ${cell.value}, `);
      else cell.value = values[index] ?? "";
    });
    return join(boxes, shape) === text;
  }

  function connect(field) {
    const answer = field.querySelector(".answer");
    const boxes = field.querySelector(".boxes");
    const shape = field.dataset.shape;
    if (!boxes) return;
    const toggle = Object.assign(document.createElement("button"), { type: "button" });
    toggle.className = "toggle";
    field.append(toggle);
    const show = (asBoxes) => {
      boxes.hidden = !asBoxes;
      answer.hidden = asBoxes;
      toggle.textContent = asBoxes ? "Type as text" : "Use the boxes";
    };
    // Text that the boxes cannot hold exactly stays text, so nothing typed is lost.
    const refresh = () => {
      const fits = fill(boxes, shape, answer.value.trim());
      show(fits);
      return fits;
    };
    toggle.addEventListener("click", () => {
      if (answer.hidden) show(false);
      else if (!refresh()) toggle.textContent = "Clear the text to use the boxes";
      (answer.hidden ? boxes.querySelector(".cell") : answer).focus();
    });
    boxes.addEventListener("input", (event) => {
      event.stopPropagation();
      const none = boxes.querySelector(".none");
      if (none && event.target !== none) none.checked = false;
      else if (none?.checked && shape === "choices") fill(boxes, shape, "none");
      answer.value = join(boxes, shape);
      answer.dispatchEvent(new Event("input", { bubbles: true }));
    });
    // A radio button has no way of its own to be unchosen.
    const clear = boxes.querySelector(".clear");
    const offerClear = () => clear && (clear.hidden = !answer.value);
    clear?.addEventListener("click", () => {
      fill(boxes, shape, "");
      boxes.dispatchEvent(new Event("input"));
      boxes.querySelector(".cell").focus();
    });
    for (const event of ["input", "restore"]) answer.addEventListener(event, offerClear);
    offerClear();
    // A script that sets the text fires `restore` on it.
    answer.addEventListener("restore", refresh);
    refresh();
  }

  document.querySelectorAll(".field").forEach(connect);
})();
