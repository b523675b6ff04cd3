// Sorting the stations: by a cell's unrounded value where it has one, and with blanks always last.
const byText = new Intl.Collator("en-GB", { numeric: true }).compare;

function sortBy(heading) {
  const way = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.children) other.ariaSort = null;
  heading.ariaSort = way > 0 ? "ascending" : "descending";
  const body = $("#stations tbody");
  const rows = [...body.rows].map((row) => {
    const { textContent: text, dataset } = row.cells[heading.cellIndex];
    const tier = ["", "–"].includes(text) ? 2 : dataset.order ? 0 : 1;
    return { row, text, tier, order: Number(dataset.order) };
  });
  rows.sort((a, b) => a.tier - b.tier || way * (a.order - b.order || byText(a.text, b.text)));
  body.replaceChildren(...rows.map(({ row }) => row));
}

for (const button of $$("#stations th button")) button.onclick = () => sortBy(button.parentElement);
