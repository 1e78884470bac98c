// Saves a chart, or a table with its bars, as a picture for a slide: dark on white, whatever the page's colours.
import { button, make } from "./dom.js";

const SVG = "http://www.w3.org/2000/svg";
const FONT = "Helvetica, Arial, sans-serif";
const FONT_SIZE = 14;
const LINE_HEIGHT = 28;
const MARGIN = 16;
const COLUMN_GAP = 20;
const BAR_WIDTH = 240;
/** PNG files have this many pixels to each of the page's, unless they would be too large for a canvas. */
const PNG_SCALE = 3;
const MAX_PNG_SIDE = 8000;
const STYLES = ["fill", "stroke", "stroke-width", "stroke-dasharray", "font-size", "opacity"];

/** @param {string} tag @param {Record<string, string | number>} attributes @param {(Node | string)[]} children */
function shape(tag, attributes, ...children) {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}

/** A copy that needs no style sheet. @param {Element} original @param {Record<string, number>} box */
function standalone(original, box) {
  const copy = /** @type {Element} */ (original.cloneNode(true));
  const copies = copy.querySelectorAll("*");
  original.querySelectorAll("*").forEach((element, at) => {
    const style = getComputedStyle(element);
    for (const name of STYLES) copies[at].setAttribute(name, style.getPropertyValue(name));
  });
  for (const [name, value] of Object.entries({ ...box, overflow: "visible" })) copy.setAttribute(name, `${value}`);
  return copy;
}

/** @typedef {{shapes: Element[], width: number, height: number}} Drawing */

const ruler = /** @type {CanvasRenderingContext2D} */ (make("canvas", {}).getContext("2d"));
ruler.font = `bold ${FONT_SIZE}px ${FONT}`;
const widthOf = (/** @type {Node} */ node) => ruler.measureText(node.textContent ?? "").width;

/** @param {Drawing} drawing @param {HTMLTableElement} table */
function addTable(drawing, table) {
  const rows = [...table.rows].map((row) => [...row.cells]);
  const width = (/** @type {Element} */ cell) => (cell.matches(".bar") ? BAR_WIDTH : widthOf(cell));
  const widths = rows[0].map((_, at) => rows.reduce((widest, row) => Math.max(widest, width(row[at])), 0));
  const right = MARGIN + widths.reduce((sum, column) => sum + column + COLUMN_GAP, -COLUMN_GAP);
  rows.forEach((cells, row) => {
    const bars = cells.map((cell) => cell.querySelector("svg"));
    const height = Math.max(LINE_HEIGHT, ...bars.map((bar) => Number(bar?.getAttribute("height") ?? 0) + 10));
    const middle = drawing.height + height / 2;
    let x = MARGIN;
    cells.forEach((cell, at) => {
      const bar = bars[at];
      const anchor = cell.matches(".figure")
        ? { x: x + widths[at], "text-anchor": "end" }
        : { x, "text-anchor": "start" };
      const barHeight = Number(bar?.getAttribute("height"));
      drawing.shapes.push(
        bar
          ? standalone(bar, { x, y: middle - barHeight / 2, width: BAR_WIDTH, height: barHeight })
          : shape("text", { ...anchor, y: middle + 5, "font-weight": row ? "normal" : "bold" }, cell.textContent ?? ""),
      );
      x += widths[at] + COLUMN_GAP;
    });
    drawing.height += height;
    drawing.shapes.push(shape("path", { d: `M${MARGIN} ${drawing.height}H${right}`, stroke: "#dde1e8" }));
  });
  drawing.width = Math.max(drawing.width, right);
  drawing.height += MARGIN;
}

/** @param {Drawing} drawing @param {Element} legend */
function addLegend(drawing, legend) {
  let x = MARGIN;
  for (const entry of legend.children) {
    const y = drawing.height + LINE_HEIGHT / 2;
    drawing.shapes.push(shape("circle", { cx: x + 5, cy: y, r: 5, fill: getComputedStyle(entry, "::before").color }));
    drawing.shapes.push(shape("text", { x: x + 15, y: y + 5 }, entry.textContent ?? ""));
    x += widthOf(entry) + 15 + COLUMN_GAP;
  }
  drawing.width = Math.max(drawing.width, x);
  drawing.height += LINE_HEIGHT;
}

/** @param {HTMLElement} figure */
function picture(figure) {
  const title = shape("text", { x: MARGIN, y: MARGIN + 12, "font-weight": "bold" }, figure.dataset.title ?? "");
  const drawing = { shapes: [title], width: MARGIN + widthOf(title), height: MARGIN + LINE_HEIGHT };
  document.documentElement.classList.add("light");
  figure.querySelectorAll(".legend").forEach((legend) => addLegend(drawing, legend));
  const plot = figure.querySelector(".plot");
  if (plot) {
    drawing.shapes.push(
      /** @type {SVGElement} */ (standalone(plot, { x: 0, y: drawing.height, width: 600, height: 420 })),
    );
    drawing.width = Math.max(drawing.width, 600);
    drawing.height += 420;
  } else {
    figure.querySelectorAll("table").forEach((table) => addTable(drawing, table));
  }
  document.documentElement.classList.remove("light");
  const size = { width: Math.ceil(drawing.width + MARGIN), height: Math.ceil(drawing.height) };
  const look = {
    viewBox: `0 0 ${size.width} ${size.height}`,
    "font-family": FONT,
    "font-size": FONT_SIZE,
    fill: "#1b2230",
  };
  const svg = shape("svg", { ...size, ...look }, shape("rect", { ...size, fill: "#fff" }), ...drawing.shapes);
  return `data:image/svg+xml;charset=utf-8,${encodeURIComponent(new XMLSerializer().serializeToString(svg))}`;
}

/** @param {string} address Of an SVG picture. */
async function asPng(address) {
  const image = make("img", { src: address });
  await image.decode();
  const scale = Math.min(PNG_SCALE, MAX_PNG_SIDE / Math.max(image.width, image.height));
  const canvas = make("canvas", { width: image.width * scale, height: image.height * scale });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL();
}

for (const element of document.querySelectorAll("[data-file]")) {
  const figure = /** @type {HTMLElement} */ (element);
  const save = (/** @type {string} */ href, /** @type {string} */ ending) =>
    make("a", { href, download: `${figure.dataset.file}.${ending}` }).click();
  figure.querySelector(":scope > .downloads")?.append(
    button("SVG", "plain", () => save(picture(figure), "svg")),
    button("PNG", "plain", async () => save(await asPng(picture(figure)), "png")),
  );
}
