// Keeps a draft in the browser, and saves the answer file.
(() => {
  "use strict";
  const save = document.getElementById("save");
  const progress = document.getElementById("progress");
  const answers = [...document.querySelectorAll(".answer")];
  // The blank file names the quiz, the student and the parts.
  const place = `grader ${save.dataset.blank}`;
  let kept = true;

  function report() {
    const done = answers.filter((answer) => answer.value.trim()).length;
    const gaps = answers.filter((answer) => answer.hidden && answer.value.includes("?"));
    progress.textContent = `${done} of ${answers.length} answered.`
      + (gaps.length ? ` Fill every box of ${gaps.map((answer) => answer.name).join(", ")}.` : "")
      + (kept ? "" : " This browser keeps no draft: save before you leave.");
  }

  function withDraft(use) {
    try {
      use(JSON.parse(localStorage.getItem(place)) ?? {});
    } catch {
      kept = false;
    }
    report();
  }

  function restore() {
    withDraft((draft) => {
      for (const answer of answers.filter((a) => a.name in draft && a.value !== draft[a.name])) {
        answer.value = draft[answer.name];
        answer.dispatchEvent(new Event("restore"));
      }
    });
  }

  document.addEventListener("input", ({ target }) => {
    if (!answers.includes(target)) return;
    withDraft((draft) => {
      localStorage.setItem(place, JSON.stringify({ ...draft, [target.name]: target.value }));
    });
  });

  save.addEventListener("click", () => {
    const typed = new Map(answers.map((answer) => [`${answer.name}: `, answer.value.trim()]));
    const lines = save.dataset.blank.split("\n");
    const text = lines.map((line) => line + (typed.get(line) ?? "").replaceAll("\n", "\n  "));
    const href = URL.createObjectURL(new Blob([text.join("\n")], { type: "text/plain" }));
    Object.assign(document.createElement("a"), { href, download: "answers.txt" }).click();
  });

  window.addEventListener("storage", restore); // the same sheet in another tab
  restore();
})();
