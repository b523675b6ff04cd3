// The address alone says which place is shown, so Back, reloading and shared links all agree.
const $ = (selector) => document.querySelector(selector);
const $$ = (selector) => [...document.querySelectorAll(selector)];
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

function unpack(packed) {
  const bytes = new Blob([Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0))]);
  return new Response(bytes.stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

// "St. Ives", "saint ives" and "ST-ÍVES" all give ["st", "ives"].
function words(text) {
  const bare = text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "").replaceAll("&", " and ");
  return bare.replace(/\bsaint\b/g, "st").match(/[\p{L}\p{N}]+/gu) ?? [bare.trim()];
}
const fold = (text) => words(text).join("");

for (const part of $$("[data-packed]")) part.outerHTML = await unpack(part.dataset.packed);
const store = $("#store").dataset;
const places = store.places ? JSON.parse(await unpack(store.places)) : [];
const focus = JSON.parse(store.focus);
for (const place of [focus, ...places]) {
  place.words = words(place.name);
  place.href = `#${place.kind}=${encodeURIComponent(place.key)}`;
}
const card = $("#card");
const title = document.title;
let shown, charts;

function lookUp(kind, wanted) {
  const [ofKind, folded] = [places.filter((place) => place.kind === kind), fold(wanted)];
  return (
    ofKind.find((place) => place.key === wanted) ??
    ofKind.find((place) => fold(place.key) === folded || fold(place.name) === folded)
  );
}

function followAddress() {
  const [kind, wanted] = [...new URLSearchParams(location.hash.slice(1))][0] ?? [];
  const asked = ["station", "town"].includes(kind);
  const before = shown;
  show(asked ? lookUp(kind, wanted) : undefined);
  $("#notice").textContent = asked && !shown ? `This report has no ${kind} called “${wanted}”.` : "";
  if (shown) reveal();
  else if (asked) scrollTo(0, 0);
  else if (before && kind) document.getElementById(kind)?.scrollIntoView(); // the swap has moved it
}

function show(place) {
  shown = place;
  card.hidden = !place;
  document.title = place ? `${place.name} · ${title}` : title;
  for (const link of $$('a[href^="#station="]')) link.ariaCurrent = link.getAttribute("href") === place?.href || null;
  markOnMap(place ?? focus);
  if (!place) return;
  $("#card-name").textContent = place.name;
  $("#card-about").textContent = place.about;
  $("#card-answers").innerHTML = place.card; // escaped by the template that made it
  const near = (place.near ?? []).flatMap((name) => places.find((one) => one.kind === "station" && one.name === name) ?? []);
  $("#nearby").hidden = !near.length;
  $("#nearby span").replaceChildren(...near.map(({ href, name }) => element("a", { href, textContent: name })));
  $("#no-chart").hidden = place.kind !== "station" || Boolean(store.charts);
  $("#no-chart span").textContent = `figures/stations/${place.key}.svg`;
  showChart(place.kind === "station" ? place : near[0]);
}

async function showChart(station) {
  const [figure, place] = [$("#card figure"), shown];
  const chart = station && store.charts && (await (charts ??= unpack(store.charts).then(JSON.parse)))[station.key];
  if (place !== shown) return;
  figure.hidden = !chart;
  if (!chart) return;
  Object.assign($("#card img"), { src: svgAddress(chart.svg), alt: chart.alt });
  figure.csv = chart.csv;
  Object.assign(figure.dataset, { name: station.key, credit: chart.credit });
  const whose = station === place ? "" : `This is the record at ${station.name}, a station near ${place.name}. `;
  $("#card figcaption").textContent = whose + chart.caption;
}

// Someone working through the map keeps their place in it, if the card is in sight.
function reveal() {
  const { top } = card.getBoundingClientRect();
  const inSight = top >= 0 && top < innerHeight / 2;
  if (!inSight) card.scrollIntoView();
  if (inSight && $("#map :focus")) $("#found").textContent = `Showing ${shown.name}`;
  else card.focus({ preventScroll: true });
}

function go(href) {
  if (location.hash === href) followAddress();
  else location.hash = href;
}

addEventListener("hashchange", followAddress);
addEventListener("click", ({ target }) => {
  if (shown && target.closest("a")?.getAttribute("href") === location.hash) reveal();
});
queueMicrotask(followAddress); // once the scripts below have run
