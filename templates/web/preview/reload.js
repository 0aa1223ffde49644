// Reloads the page when a file that it was made from is saved.
(() => {
  "use strict";
  const { stamp } = document.currentScript.dataset;
  // Adding a question saves the quiz, and a reload would cancel the way to the next page.
  let leaving = false;
  addEventListener("beforeunload", () => (leaving = true));
  addEventListener("pageshow", () => (leaving = false));
  async function look() {
    try {
      const answer = await fetch("/stamp");
      const saved = answer.ok && (await answer.text()) !== stamp;
      if (saved && !leaving) return location.reload();
    } catch {
      // The preview was stopped, and may be started again.
    }
    setTimeout(look, 700);
  }
  look();
})();
