const store = document.getElementById("cards");
const cards = new Map(Object.entries(JSON.parse(store.textContent)));
const card = document.getElementById("card");
const element = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
let shown;

async function show(key) {
  const { name, topics, chart } = cards.get((shown = key));
  card.querySelector("h3").textContent = name;
  card.querySelector("dl").replaceChildren(
    ...topics.flatMap(([topic, ...lines]) => [element("dt", topic), ...lines.map((l) => element("dd", l))]),
  );
  for (const link of document.querySelectorAll("[data-station]")) {
    link.setAttribute("aria-current", link.dataset.station === key);
  }
  const packed = new Blob([Uint8Array.from(atob(chart), (c) => c.charCodeAt(0))]);
  const svg = await new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).text();
  if (shown !== key) return;
  Object.assign(card.querySelector("img"), {
    src: `data:image/svg+xml,${encodeURIComponent(svg)}`,
    alt: `Bars of annual mean temperature at ${name}. ${topics[0][1]}`,
  });
}

function followAddress() {
  const key = new URLSearchParams(location.hash.slice(1)).get("station");
  if (!cards.has(key)) return;
  show(key);
  card.focus({ preventScroll: true });
  card.scrollIntoView();
}

function sortBy(heading) {
  const way = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.children) other.ariaSort = null;
  heading.ariaSort = way > 0 ? "ascending" : "descending";
  const text = (row) => row.cells[heading.cellIndex].textContent;
  const blank = (row) => ["", "–"].includes(text(row));
  const number = (row) => (heading.cellIndex ? parseFloat(text(row).replace("−", "-")) : NaN);
  const body = heading.closest("table").tBodies[0];
  body.append(
    ...[...body.rows].sort(
      (a, b) => blank(a) - blank(b) || way * (number(a) - number(b) || text(a).localeCompare(text(b))),
    ),
  );
}

document.getElementById("stations").addEventListener("click", ({ target }) => {
  if (target.matches("th button")) sortBy(target.parentElement);
  else if (target.closest("[data-station]")?.getAttribute("href") === location.hash) followAddress();
});
addEventListener("hashchange", followAddress);
addEventListener("load", followAddress);
show(store.dataset.focus);
