// Keeps the boxes of each answer field and the answer's text in step.
(() => {
  "use strict";
  const EMPTY = "?";
  const NUMBER = /^[-+]?[\d.]+(?:,\d[\d.]*)*(?:e[-+]?\d+)?$/i;

  // One box must be read as one entry. Brackets keep spaces and commas from parting it, the plus
  // keeps the brackets from being taken for a row, and an empty box holds its place.
  function guard(text, shape) {
    if (!text) return EMPTY;
    const safe = shape === "formulas" ? !/[,;\t]/.test(text) && text[0] !== "(" && text[0] !== "["
      : NUMBER.test(text);
    return safe ? text : `+(${text})`;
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
    const list = (row) => `[${row.map((cell) => guard(cell.value.trim(), shape)).join(", ")}]`;
    if (shape !== "matrix") return list(all);
    const rows = [...boxes.querySelectorAll("tr")].map(cells).filter((row) => row.length);
    return `[${rows.map(list).join(", ")}]`;
  }

  function entries(text) {
    const found = [""];
    let depth = 0;
    for (const [piece] of text.matchAll(/, |[^]/g)) {
      depth += (piece === "(") - (piece === ")");
      if (depth || !["[", "]", ", "].includes(piece)) found[found.length - 1] += piece;
      else if (piece === ", ") found.push("");
    }
    return found.map((entry) => (entry === EMPTY ? "" : entry.replace(/^\+\((.*)\)$/, "$1")));
  }

  // Whether the boxes now say exactly what `text` does.
  function fill(boxes, shape, text) {
    const none = boxes.querySelector(".none");
    if (none) none.checked = text === "none";
    const values = none?.checked ? [] : shape === "policy"
      ? text.split("; ").map((pair) => pair.split(" = ").pop()) : entries(text);
    boxes.querySelectorAll(".cell").forEach((cell, index) => {
      if (shape.startsWith("choice")) cell.checked = values.includes(cell.value);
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
    // A script that sets the text fires `restore` on it.
    answer.addEventListener("restore", refresh);
    refresh();
  }

  document.querySelectorAll(".field").forEach(connect);
})();
