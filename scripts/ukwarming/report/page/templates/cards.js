// Looks up a card, and puts it on the page. A card has the fields of `Card` in cards.py, and charts.

const CHART_TYPE_SIZE = 13; // pixels
const PRINTED_CHART_WIDTH = 640;
const NO_VALUE = -32768; // as in place_cards.py

/** With thousands of stations the page may have had no room for a card, or for its charts. */
async function cardOf(entry) {
  const card = isSeries(entry) ? await seriesCard(entry) : await placeCard(entry);
  if (card?.charts) return card;
  const setting = `focus=${entry.kind === "station" ? "station:" : ""}${entry.id}`;
  const apology = `This page has no room for its ${card ? "charts" : "results"}. A run with ${setting} gives them.`;
  const blank = { heading: entry.name, about: describe(entry), answers: "", table: "", notes: "" };
  return { ...blank, ...card, charts: [], status: `${card?.status ?? ""} ${apology}`.trim() };
}

async function seriesCard({ batch, row }) {
  const [cards, charts] = await Promise.all([packedData(`cards-${batch}`), packedData(`charts-${batch}`)]);
  return cards && { ...cards[row], charts: charts?.[row] };
}

/** Gathers a place's shared pieces, and puts its name and its chart's numbers into them. */
async function placeCard(place) {
  const [shared, numbers] = await Promise.all([packedData("place-cards"), packedData("place-numbers", readNumbers)]);
  if (!shared) return undefined;
  // A place that lacks a piece has the choice -1, which finds nothing.
  const piecesOf = (part) => shared[part].flatMap(({ pieces, choices }) => pieces[choices[place.row]] ?? []);
  const name = shared.takesThe.includes(place.name) ? `the ${place.name}` : place.name;
  const inText = (text) => text.replaceAll(shared.nameMark, () => name);
  const escapedName = element("span", { textContent: name }).innerHTML;
  const inHtml = (part) => piecesOf(part).join("").replaceAll(shared.nameMark, () => escapedName);

  // The numbers are a table with a row for each place, stored one column after another.
  const rowCount = shared.rowOfNumbers.length;
  const hundredths = numbers?.filter((_, n) => n % rowCount === shared.rowOfNumbers[place.row]);
  const filledIn = (chart) => ({ ...chart, title: inText(chart.title), series: withValues(chart.series, hundredths) });
  const where = { town: "", postcode: " at its centre" }[place.kind] ?? " at its centre of population";
  return {
    heading: inText(shared.heading),
    about: `${describe(place)}. Estimated${where} from the weather stations around it.`,
    status: "",
    answers: inHtml("answers") || shared.noEstimate,
    notes: inHtml("notes"),
    table: inHtml("table").replace("</tbody>", () => `${inHtml("tableRows")}</tbody>`),
    charts: numbers && piecesOf("charts").map(filledIn),
  };
}

/** Reverses `chart_numbers` in place_cards.py, by adding up the differences. */
async function readNumbers(response) {
  const numbers = new Int16Array(await response.arrayBuffer());
  for (let n = 1; n < numbers.length; n++) numbers[n] += numbers[n - 1];
  return numbers;
}

/** Deals out one place's numbers to its chart's two series, and drops the years that it lacks. */
function withValues([annual, curve], hundredths) {
  const remaining = Array.from(hundredths, (number) => (number === NO_VALUE ? NaN : number / 100));
  const take = (series) => remaining.splice(0, series.year.length);
  const values = take(annual);
  const isKnown = (_, n) => !Number.isNaN(values[n]);
  return [
    { ...annual, year: annual.year.filter(isKnown), value: values.filter(isKnown) },
    { ...curve, value: take(curve), low: take(curve), high: take(curve) },
  ];
}

/** `name` is the place's, which saved files are named after. */
function showCard(card, name) {
  document.title = card.heading;
  $("#heading").textContent = card.heading;
  $("#about").textContent = card.about;
  $("#status").textContent = card.status;
  // The templates that made this HTML escaped all the text in it.
  $("#answers").innerHTML = card.answers;
  $("#then-and-now").innerHTML = card.table;
  $("#notes").innerHTML = card.notes;
  watchTableWidths($("#then-and-now"));
  $("#charts").replaceChildren(...card.charts.map((chart) => chartFigure(chart, name)));
  drawCharts();
}

const chartOfFigure = new WeakMap();

function chartFigure(chart, name) {
  const figure = $("#chart").content.firstElementChild.cloneNode(true);
  $("h2", figure).textContent = chart.title;
  $("p", figure).textContent = chart.subtitle;
  $("figcaption", figure).textContent = chart.caption;
  chartOfFigure.set(figure, chart);
  setUpSaving(figure, fileName(name, chart.kind), { svg: () => chartSlide(chart), csv: () => chartCsv(chart, name) });
  return figure;
}

/** A chart is a little under half as tall as it is wide, within limits that suit a phone and a desktop. */
function drawCharts(width = $("#charts").clientWidth) {
  const height = Math.round(Math.min(Math.max(0.45 * width, 270), 360));
  for (const figure of $$("#charts .chart")) {
    $(".drawing", figure).replaceChildren(drawChart(chartOfFigure.get(figure), width, height, CHART_TYPE_SIZE));
  }
}

function keepChartsFitted() {
  addEventListener("resize", () => drawCharts());
  addEventListener("beforeprint", () => drawCharts(PRINTED_CHART_WIDTH));
  addEventListener("afterprint", () => drawCharts());
}
