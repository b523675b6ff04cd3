// The search box, as an ARIA combobox.
const [query, list] = [$("#query"), $("#matches")];
let matches = [];
let active = 0;

// The whole name is best, then its start, a later word's start, and any part. Infinity is no match.
function rank({ words, key }, typed) {
  const name = words.join("");
  const tails = words.map((_, n) => words.slice(n).join(""));
  const ways = [name === typed || key === typed, name.startsWith(typed), tails.some((tail) => tail.startsWith(typed)), name.includes(typed)];
  return ways.indexOf(true) + 1 || Infinity;
}

function suggest() {
  const typed = fold(query.value);
  const ranked = typed ? places.map((place) => [rank(place, typed), place]) : [];
  // The sort is stable, so stations stay ahead of towns, and large towns ahead of small.
  matches = ranked.filter(([n]) => n < Infinity).sort(([a], [b]) => a - b).slice(0, 8).map(([, place]) => place);
  const none = "Nothing by that name. Try somewhere nearby.";
  list.replaceChildren(...matches.map(option));
  if (!matches.length) list.append(element("li", { role: "option", ariaDisabled: true, textContent: none }));
  $("#found").textContent = typed && (matches.length ? `${matches.length} offered` : none);
  offer(Boolean(typed), 0);
}

function option(place, n) {
  const item = element("li", { id: `match-${n}`, role: "option", onclick: () => choose(place) });
  item.append(place.name, " ", element("small", { textContent: place.about }));
  return item;
}

function offer(open, n) {
  [active, list.hidden, query.ariaExpanded] = [n, !open, open];
  matches.forEach((_, each) => (list.children[each].ariaSelected = each === n));
  query.setAttribute("aria-activedescendant", open && matches[n] ? `match-${n}` : "");
  if (open) list.children[n].scrollIntoView({ block: "nearest" });
}

function choose(place) {
  query.value = "";
  suggest();
  go(place.href);
}

query.oninput = query.onfocus = suggest;
query.onblur = () => offer(false, 0);
list.onmousedown = (event) => event.preventDefault(); // or the list would close before the click
query.onkeydown = (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "Escape") offer(false, 0);
  if (!step || !matches.length) return;
  event.preventDefault();
  offer(true, list.hidden ? 0 : (active + step + matches.length) % matches.length);
};
$("#search").onsubmit = (event) => {
  event.preventDefault();
  if (matches[active]) choose(matches[active]);
};
if (query.value) suggest(); // typed while the places were being unpacked
