"use strict";

const filters = document.getElementById("filters");
if (filters) {
  const search = document.getElementById("search");
  const buttons = [...filters.querySelectorAll("button")];
  const cards = [...document.querySelectorAll("article")];
  const pressed = (button) => button.getAttribute("aria-pressed") === "true";

  const filter = () => {
    const verdicts = buttons.filter(pressed).map((button) => button.value);
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const headings = new Map();
    let shown = 0;
    let heading;
    for (const card of cards) {
      const wanted = !verdicts.length || verdicts.includes(card.dataset.verdict);
      card.hidden = !(wanted && words.every((word) => card.dataset.words.includes(word)));
      if (card.previousElementSibling.matches("h2")) heading = card.previousElementSibling;
      headings.set(heading, headings.get(heading) || !card.hidden);
      shown += !card.hidden;
    }
    for (const [each, needed] of headings) each.hidden = !needed;
    const filtered = verdicts.length || words.length;
    document.getElementById("showing").value = filtered ? `Showing ${shown} of ${cards.length}` : "";
  };

  // A link leads to its result even when the filters hide it.
  const reveal = (hash) => {
    const target = document.getElementById(hash.slice(1));
    if (target && (target.hidden || target.querySelector("[hidden]"))) {
      search.value = "";
      for (const button of buttons) button.setAttribute("aria-pressed", "false");
      filter();
      target.scrollIntoView();
    }
  };

  filters.hidden = false;
  filters.addEventListener("submit", (event) => event.preventDefault());
  search.addEventListener("input", filter);
  for (const button of buttons) {
    button.addEventListener("click", () => {
      button.setAttribute("aria-pressed", String(!pressed(button)));
      filter();
    });
  }
  addEventListener("hashchange", () => reveal(location.hash));
  addEventListener("click", (event) => reveal(event.target.closest("a[href]")?.getAttribute("href") ?? ""));

  // Paper cannot be unfolded, so it gets the whole summary. Proofs print as they are on the screen.
  addEventListener("beforeprint", () => {
    const folded = [...document.querySelectorAll("details:not([open], .proof, #contents)")];
    for (const each of folded) each.open = true;
    addEventListener("afterprint", () => folded.forEach((each) => (each.open = false)), { once: true });
  });
}
