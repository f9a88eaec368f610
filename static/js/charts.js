// Draws the figures that the server prepares. Zooming puts the range in the URL, and asks the server again.
import { showRange } from "./filters.js";

const CONFIG = { responsive: true, displayModeBar: false, showSendToCloud: false, doubleClick: false, showTips: false };
const latest = new WeakMap();
let plotly;

export function watchCharts() {
  const drawAll = () => document.querySelectorAll("[data-figure]").forEach(draw);
  document.body.addEventListener("htmx:afterSettle", (event) => event.target.id === "live" && drawAll());
  document.addEventListener("theme:changed", drawAll);
  drawAll();
}

function loadPlotly() {
  plotly ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: document.body.dataset.plotly });
    script.onload = () => resolve(window.Plotly);
    script.onerror = reject;
    document.head.append(script);
  });
  return plotly;
}

async function draw(chart) {
  const plot = chart.querySelector("[data-plot]");
  const message = chart.querySelector("[data-message]");
  const turn = Symbol();
  latest.set(chart, turn);
  try {
    const [Plotly, response] = await Promise.all([loadPlotly(), fetch(chart.dataset.figure + location.search)]);
    if (!response.ok) throw new Error(response.statusText);
    const figure = JSON.parse(await response.text(), resolveColour);
    if (latest.get(chart) !== turn) return;
    plot.hidden = !figure.layout;
    message.hidden = Boolean(figure.layout);
    message.textContent = message.dataset.empty;
    if (!figure.layout) return;
    figure.layout.font.family = getComputedStyle(chart).fontFamily;
    const isNew = !plot.on;
    await Plotly.react(plot, figure.data, figure.layout, CONFIG);
    if (isNew) listen(plot);
  } catch {
    message.hidden = false;
    message.textContent = "The chart could not be loaded.";
  }
}

function resolveColour(key, value) {
  const name = key.endsWith("color") && typeof value === "string" && value.match(/^var\((--[\w-]+)\)$/)?.[1];
  return name ? getComputedStyle(document.documentElement).getPropertyValue(name).trim() : value;
}

function listen(plot) {
  plot.on("plotly_click", ({ points: [point] }) => point?.customdata && location.assign(point.customdata));
  plot.on("plotly_doubleclick", () => showRange(null, null));
  plot.on("plotly_relayout", (change) => {
    if (change["xaxis.range[0]"] || change["xaxis.range[1]"]) showRange(...plot.layout.xaxis.range);
  });
}
