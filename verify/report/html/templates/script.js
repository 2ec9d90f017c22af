"use strict";

const GREEK = "alpha α beta β gamma γ delta δ epsilon ε zeta ζ eta η theta θ iota ι kappa κ lambda λ mu μ nu ν xi ξ pi π rho ρ sigma σ tau τ phi φ chi χ psi ψ omega ω nabla ∇";
const LETTERS = new Map(GREEK.match(/\S+ \S+/g).map((pair) => pair.split(" ")));

// One spelling for what people type and what the page shows: "theta" is θ, and "Hölder–" is "holder-".
const plain = (text) =>
  text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "").replace(/[\p{Pd}−\\]/gu, " ")
    .replace(/[a-z]+/g, (word) => LETTERS.get(word.replace(/^var/, "")) ?? word);

const filters = document.getElementById("filters");
if (filters) {
  const results = document.getElementById("results");
  const search = document.getElementById("search");
  const buttons = [...filters.querySelectorAll("button")];
  const cards = [...results.querySelectorAll("article")];
  const pressed = (button) => button.getAttribute("aria-pressed") === "true";
  const texts = new Map();
  const textOf = (card) => texts.get(card) ?? texts.set(card, plain(`${card.dataset.words} ${card.textContent}`)).get(card);

  const filter = () => {
    const verdicts = buttons.filter(pressed).map((button) => button.value);
    const words = plain(search.value).split(/\s+/).filter(Boolean);
    const headings = new Map();
    let shown = 0;
    let heading;
    for (const card of cards) {
      const wanted = !verdicts.length || verdicts.includes(card.dataset.verdict);
      card.hidden = !(wanted && words.every((word) => textOf(card).includes(word)));
      if (card.previousElementSibling.matches("h2")) heading = card.previousElementSibling;
      headings.set(heading, headings.get(heading) || !card.hidden);
      shown += !card.hidden;
    }
    for (const [each, needed] of headings) each.hidden = !needed;
    const filtered = verdicts.length || words.length;
    document.getElementById("showing").value = filtered ? `Showing ${shown} of ${cards.length}` : "";
    results.scrollIntoView();
  };

  // Results get their true heights only once they are near the screen, so the target moves for a few frames.
  let settling;
  const bring = (target, frames = 6) => {
    cancelAnimationFrame(settling);
    target.scrollIntoView();
    if (frames) settling = requestAnimationFrame(() => bring(target, frames - 1));
  };
  for (const name of ["wheel", "touchstart", "keydown", "pointerdown", "input"]) {
    addEventListener(name, () => cancelAnimationFrame(settling), { passive: true });
  }

  // A mark of the document opens a copy of its result in place.
  const copies = new Map();
  const toggle = (mark, wanted = !copies.has(mark)) => {
    copies.get(mark)?.remove();
    copies.delete(mark);
    mark.setAttribute("aria-expanded", String(wanted));
    if (!wanted) return;
    const copy = document.getElementById(mark.getAttribute("href").slice(1)).cloneNode(true);
    copy.removeAttribute("id");
    copy.hidden = false;
    copy.querySelector(".proof")?.setAttribute("open", "");
    mark.closest(".display, .context, .inline").after(copy);
    copies.set(mark, copy);
    return copy;
  };

  // A link leads to its target even when that is folded, or the filters hide it.
  const reveal = (hash) => {
    const target = document.getElementById(hash.slice(1));
    if (!target) return;
    if (results.contains(target) && (target.hidden || target.querySelector("[hidden]"))) {
      search.value = "";
      for (const button of buttons) button.setAttribute("aria-pressed", "false");
      filter();
    }
    target.closest("details")?.setAttribute("open", "");
    if (target.matches("article")) target.querySelector(".proof")?.setAttribute("open", "");
    if (target.matches(".mark")) toggle(target, true);
    bring(target);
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
  new ResizeObserver(() => results.style.setProperty("--bar", `${filters.offsetHeight}px`)).observe(filters);
  addEventListener("hashchange", () => reveal(location.hash));
  addEventListener("click", (event) => {
    const link = event.target.closest("a[href]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (!link.matches(".mark")) return link.hash === location.hash && reveal(link.hash);
    event.preventDefault();
    toggle(link)?.firstElementChild.scrollIntoView({ block: "nearest" });
  });
  reveal(location.hash);

  // Paper cannot be unfolded, so it gets the whole summary. Proofs print as they are on the screen.
  addEventListener("beforeprint", () => {
    const folded = [...document.querySelectorAll("details:not([open], .proof, #contents)")];
    for (const each of folded) each.open = true;
    addEventListener("afterprint", () => folded.forEach((each) => (each.open = false)), { once: true });
  });
}
