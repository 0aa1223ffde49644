// Keeps a draft in the browser, and saves and loads the answer file.
(() => {
  "use strict";
  const save = document.getElementById("save");
  const progress = document.getElementById("progress");
  const answers = [...document.querySelectorAll(".answer")];
  // The blank file names the quiz, the student and the parts.
  const place = `grader ${save.dataset.questions} ${save.dataset.blank}`;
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

  const header = (text, name) => text.match(new RegExp(`^${name} *:(.*)$`, "im"))?.[1].trim();

  // Each answer stands after its label, and may go on in the lines below.
  function answersIn(text) {
    const found = new Map();
    let label;
    for (const line of text.split(/\r\n|\r|\n/)) {
      const start = line.match(/^(\d+[a-z]+) *:(.*)/i);
      if (start) found.set(label = start[1].toLowerCase(), start[2].trim());
      else if (/^(#|quiz *:|student *:)/i.test(line)) label = undefined;
      else if (label && line.trim()) found.set(label, `${found.get(label)}\n${line.trim()}`.trim());
    }
    return found;
  }

  function load(text) {
    const found = answersIn(text);
    const given = answers.filter((answer) => found.get(answer.name));
    const differs = (name) => header(text, name) !== header(save.dataset.blank, name);
    if (!given.length) return "Not loaded: it has no answers. Choose a plain text answers.txt.";
    if (["quiz", "student"].some(differs)) return "Not loaded: it is for another quiz or student.";
    const typed = given.filter(({ name, value }) => value.trim() && value.trim() !== found.get(name));
    const names = typed.map(({ name }) => name).join(", ");
    if (names && !confirm(`Replace what you have typed for ${names}?`)) return "Not loaded.";
    for (const answer of given) {
      const text = found.get(answer.name);
      answer.value = answer.matches("input") ? text.replaceAll("\n", " ") : text;
      answer.dispatchEvent(new Event("restore"));
      answer.dispatchEvent(new Event("input", { bubbles: true }));
    }
    return `Loaded. ${progress.textContent}`;
  }

  const file = document.getElementById("file");
  document.getElementById("load")?.addEventListener("click", () => file.click());
  file?.addEventListener("change", () => {
    const reader = new FileReader(); // it heeds a byte-order mark, as Notepad writes them
    reader.addEventListener("load", () => {
      progress.textContent = load(reader.result);
      file.value = "";
    });
    if (file.files.length) reader.readAsText(file.files[0]);
  });

  window.addEventListener("storage", restore); // the same sheet in another tab
  restore();
})();
