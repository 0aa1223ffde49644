// Loads the page again every few seconds, and swaps in the parts that are marked `data-fresh`.
(() => {
  "use strict";
  const EVERY = 5000;
  const freshness = document.getElementById("freshness");
  const usual = freshness.textContent;

  async function refresh() {
    try {
      const reply = await fetch(location.pathname, { signal: AbortSignal.timeout(2 * EVERY) });
      if (!reply.ok) throw new Error(reply.statusText);
      const page = new DOMParser().parseFromString(await reply.text(), "text/html");
      for (const part of document.querySelectorAll("[data-fresh]")) {
        const html = page.getElementById(part.id).innerHTML;
        // Swapping would take the focus from a button that is about to be pressed.
        if (html !== part.innerHTML && !part.contains(document.activeElement)) part.innerHTML = html;
      }
      freshness.textContent = usual;
    } catch {
      freshness.textContent = "The server cannot be reached, so this page is out of date.";
    }
    freshness.classList.toggle("problem", freshness.textContent !== usual);
    setTimeout(refresh, EVERY);
  }
  setTimeout(refresh, EVERY);
})();
