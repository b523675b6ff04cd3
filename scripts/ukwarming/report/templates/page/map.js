// The map is one stop for the Tab key, and a tap need only land near a station.
const map = $("#map svg");
const dots = $$("#map a").map((link) => {
  const { e, f } = link.transform.baseVal[0].matrix;
  return { link, at: [e, f], href: link.getAttribute("href") };
});
const REACH = 60; // km

const distance = ([x, y], [u, v]) => Math.hypot(x - u, y - v);

// A station's dot is ringed. A place whose name is not on the map gets a pin.
function markOnMap({ href, name, at }) {
  if (!map) return;
  const own = dots.find((dot) => dot.href === href);
  for (const dot of dots) dot.link.classList.toggle("marked", dot === own);
  setTabStop(own ?? dots[0]);
  if (own?.link.querySelector(".spare")) at = own.at;
  $("#pin").setAttribute("visibility", at ? "visible" : "hidden");
  if (!at) return;
  $("#pin").setAttribute("transform", `translate(${at})`);
  const label = Object.assign($("#pin text"), { textContent: name });
  const [{ x, width }, half] = [map.viewBox.baseVal, label.getComputedTextLength() / 2];
  label.setAttribute("x", Math.min(Math.max(0, x + half - at[0]), x + width - half - at[0]));
}

function setTabStop(dot) {
  for (const { link } of dots) link.setAttribute("tabindex", link === dot.link ? 0 : -1);
}

map?.addEventListener("click", ({ target, clientX, clientY }) => {
  if (target.closest("a")) return;
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(map.getScreenCTM().inverse());
  const [dot] = dots.toSorted((a, b) => distance([x, y], a.at) - distance([x, y], b.at));
  if (distance([x, y], dot.at) < REACH) go(dot.href);
});

// Up and down step through the stations by latitude, left and right by longitude: none is missed.
map?.addEventListener("keydown", (event) => {
  const way = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [1, -1], ArrowDown: [1, 1] }[event.key];
  if (!way || event.altKey) return;
  event.preventDefault();
  const [axis, step] = way;
  const line = dots.toSorted((a, b) => a.at[axis] - b.at[axis]);
  const next = line[line.findIndex(({ link }) => link === event.target) + step];
  if (next) setTabStop(next);
  next?.link.focus();
});
