// Shows how answers are read, and saves the draft, while the student types.
// The form works without this script.

const form = document.querySelector("form[data-live]");
if (form) {
  const status = document.getElementById("saved");
  let timer, sending, changed;

  const say = (text) => {
    if (status && status.textContent !== text) status.textContent = text;
  };
  const post = (keepalive) =>
    fetch(form.dataset.live, {
      method: "POST",
      body: new URLSearchParams(new FormData(form)),
      keepalive,
    });
  const sendIn = (milliseconds) => {
    clearTimeout(timer);
    timer = setTimeout(send, milliseconds);
  };

  // One request at a time, so that an older draft never lands on a newer one.
  async function send() {
    if (sending || !changed) return;
    sending = true;
    changed = false;
    let pause = 300;
    try {
      const reply = await post(false);
      if (!reply.ok) throw new Error(reply.statusText);
      for (const [label, html] of Object.entries(await reply.json())) {
        const reading = document.getElementById(`reading-${label}`);
        // Rewriting an unchanged reading would have a screen reader say it again.
        if (reading.shown !== html && (html || reading.innerHTML)) reading.innerHTML = html;
        reading.shown = html;
      }
      if (!changed) say("Draft saved, not submitted.");
    } catch {
      changed = true;
      pause = 5000;
      say("Not saved. Trying again…");
    }
    sending = false;
    if (changed) sendIn(pause);
  }

  form.addEventListener("input", (event) => {
    event.target.closest(".part")?.querySelector(".mark")?.classList.add("stale");
    changed = true;
    say("Saving…");
    sendIn(300);
  });
  form.addEventListener("submit", () => {
    changed = false;
  });
  document.addEventListener("visibilitychange", () => {
    if (document.hidden && changed) post(true).catch(() => {});
  });
}
