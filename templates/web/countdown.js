// Shows the time that is left in an exam. It counts from the server's last word, on a timer that
// the student's own clock cannot move. A screen reader is told only at a few moments.
(() => {
  "use strict";
  const face = document.getElementById("countdown");
  if (!face) return;
  const WARNINGS = [0, 1, 5, 15];
  const voice = document.getElementById("countdown-voice");
  let end, warned;

  function set({ now, closes }) {
    end = performance.now() + 1000 * (closes - now);
    tick();
  }

  function tick() {
    const seconds = Math.max(0, Math.ceil((end - performance.now()) / 1000));
    const clock = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    face.textContent = seconds ? `${clock} left` : "Time is up";
    const warning = WARNINGS.find((minutes) => seconds <= 60 * minutes);
    face.classList.toggle("problem", warning <= 1);
    if (warning !== warned && warning !== undefined) {
      const minutes = Math.ceil(seconds / 60);
      voice.textContent = seconds ? `${minutes} minute${minutes === 1 ? "" : "s"} left.`
        : "Time is up. What was saved is handed in.";
    }
    warned = warning;
  }

  const form = face.closest("form");
  form.addEventListener("standing", ({ detail }) => set(detail));
  set(JSON.parse(form.dataset.state));
  setInterval(tick, 250);
})();
