// Saving a figure. It leaves the page behind, so it takes its own credit with it.
const SVG = "http://www.w3.org/2000/svg";
const svgAddress = (svg) => `data:image/svg+xml,${encodeURIComponent(svg)}`;

function credited(figure) {
  const source = decodeURIComponent(figure.querySelector("img").src.replace(/^.*?,/, ""));
  const svg = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
  const [, , width, top] = svg.getAttribute("viewBox").split(" ").map(Number);
  const lines = figure.dataset.credit.match(/\S.{0,135}(?=\s|$)/g) ?? [];
  const height = top + 9 * lines.length + 4;
  const add = (tag, attributes) => {
    const part = svg.appendChild(document.createElementNS(SVG, tag));
    for (const pair of Object.entries(attributes)) part.setAttribute(...pair);
    return part;
  };
  svg.prepend(add("rect", { width, height, fill: "#fff" }));
  const style = "font: 7px 'Liberation Sans', Arial, sans-serif; fill: #5b6670";
  lines.forEach((line, n) => add("text", { x: 6, y: top + 8 + 9 * n, style }).append(line));
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  svg.setAttribute("height", `${height}pt`);
  return new XMLSerializer().serializeToString(svg);
}

const formats = {
  svg: (figure) => new Blob([credited(figure)], { type: "image/svg+xml" }),
  csv: async (figure) => new Blob([figure.csv ?? (await unpack(figure.dataset.csv))], { type: "text/csv" }),
  async png(figure) {
    const image = element("img", { src: svgAddress(credited(figure)) });
    await image.decode();
    const canvas = element("canvas", { width: 3 * image.width, height: 3 * image.height });
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    return new Promise((done) => canvas.toBlob(done));
  },
};

for (const figure of $$(".picture")) {
  const enlarge = figure.querySelector("input");
  figure.onclick = async ({ target, offsetX }) => {
    if (target.matches("img") && enlarge.offsetParent) {
      const before = target.width;
      enlarge.click();
      target.parentElement.scrollLeft = offsetX * (target.width / before - 1); // about the point tapped
    }
    if (!target.matches("button")) return;
    const href = URL.createObjectURL(await formats[target.value](figure));
    element("a", { href, download: `${figure.dataset.name}.${target.value}` }).click();
  };
}
