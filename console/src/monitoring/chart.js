import { html, nothing } from "lit";
import uPlot from "uplot";
import { themeEvents } from "../shell/theme.js";
import { bytes, count, percent, units } from "../text/amounts.js";
import { fullTime } from "../text/times.js";
import { View, view } from "../ui/view.js";
import { columnsOf } from "./lines.js";

const HEIGHT = 170;

/** They stand out on both light and dark. Past the first few, a line differs by its dashes too. */
const COLOURS = ["#2f7de1", "#d9730d", "#1f9d6b", "#b457d9", "#d6455d", "#1597b0", "#8d8a14", "#7d8799"];
const DASHES = [[], [], [10, 3], [2, 3]];

const POWERS_OF_TWO = Array.from({ length: 56 }, (_, power) => 2 ** power);

/** @type {Record<"millis" | "bytes" | "percent" | "celsius" | "watts", (value: number) => string>} */
const FORMATS = {
  millis: units,
  bytes,
  percent,
  celsius: (value) => `${count(value)} °C`,
  watts: (value) => `${count(value)} W`,
};

const CLOCK = new Intl.DateTimeFormat("en-GB", { hour: "2-digit", minute: "2-digit" });
const CLOCK_WITH_SECONDS = new Intl.DateTimeFormat("en-GB", { timeStyle: "medium" });
const DAY = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short" });

/**
 * @typedef {object} ChartProps
 * @property {string} title
 * @property {Api.UsageHistory} history for its times
 * @property {import("./lines.js").Line[]} lines
 * @property {keyof typeof FORMATS} unit
 */

/** Put several in a `.charts`. @param {ChartProps} props */
export function chart(props) {
  return view(Chart, props);
}

/**
 * Its legend has the latest values as text, or those at the time that the pointer or the arrow keys have chosen.
 * @extends {View<ChartProps>}
 */
class Chart extends View {
  /** @type {uPlot | undefined} */
  #plot;
  #shape = "";
  /** @type {Api.UsageHistory | undefined} */
  #drawn;
  /** @type {ReturnType<typeof columnsOf>} */
  #columns = [[]];
  /** @type {number | undefined} */
  #chosen;
  #resizes = new ResizeObserver(() => this.#plot?.setSize({ width: this.#area().clientWidth, height: HEIGHT }));
  #recolour = () => this.change(() => (this.#shape = ""));

  connectedCallback() {
    super.connectedCallback();
    themeEvents.addEventListener("change", this.#recolour);
  }

  disconnectedCallback() {
    super.disconnectedCallback();
    themeEvents.removeEventListener("change", this.#recolour);
    this.#resizes.disconnect();
    this.#plot?.destroy();
  }

  #area() {
    return /** @type {HTMLElement} */ (this.querySelector(".plot"));
  }

  willUpdate() {
    const { history, lines } = this.props;
    if (history !== this.#drawn || this.#shapeWanted() !== this.#shape) this.#columns = columnsOf(history, lines);
  }

  #shapeWanted() {
    return JSON.stringify([this.props.title, this.props.unit, this.props.lines.map(({ label }) => label)]);
  }

  updated() {
    if (!this.isConnected) return;
    if (this.#shapeWanted() !== this.#shape) {
      this.#plot?.destroy();
      this.#plot = this.props.lines.length > 0 ? new uPlot(this.#options(), this.#columns, this.#area()) : undefined;
      this.#resizes.observe(this.#area());
    } else if (this.props.history !== this.#drawn) {
      this.#plot?.setData(this.#columns);
    }
    this.#shape = this.#shapeWanted();
    this.#drawn = this.props.history;
  }

  /** @returns {uPlot.Options} */
  #options() {
    const { lines, unit } = this.props;
    const { color, borderTopColor, fontFamily } = getComputedStyle(this.#area());
    const axis = {
      stroke: color,
      font: `11px ${fontFamily}`,
      grid: { stroke: borderTopColor, width: 1 },
      ticks: { show: false },
    };
    return {
      width: this.#area().clientWidth,
      height: HEIGHT,
      padding: [10, 16, 0, 0],
      legend: { show: false },
      cursor: { y: false, drag: { x: false } },
      scales: { y: { range: (_, __, most) => [0, unit === "percent" ? Math.max(100, most) : most * 1.1 || 1000] } },
      axes: [
        { ...axis, size: 26, space: 70, values: (_, times, __, ___, step) => times.map((time) => tick(time, step)) },
        {
          ...axis,
          size: 64,
          ...(unit === "bytes" && { incrs: POWERS_OF_TWO }),
          values: (_, values) => values.map(FORMATS[unit]),
        },
      ],
      series: [
        {},
        ...lines.map((line, index) => ({
          stroke: colourOf(index),
          fill: index === 0 && lines.length <= 3 && !line.dashed ? `${colourOf(index)}1f` : undefined,
          dash: dashesOf(line, index).map((length) => length * devicePixelRatio),
          width: 1.5,
          // A lone point makes no line.
          points: { show: line.points.length < 3, size: 4 },
        })),
      ],
      hooks: { setCursor: [({ cursor }) => this.change(() => (this.#chosen = cursor.idx ?? undefined))] },
    };
  }

  /** @param {KeyboardEvent} event */
  #step(event) {
    const [times] = this.#columns;
    const step = { ArrowLeft: -1, ArrowRight: 1, PageUp: -10, PageDown: 10 }[event.key];
    if (!step || !this.#plot) return;
    event.preventDefault();
    const index = Math.max(0, Math.min(times.length - 1, (this.#chosen ?? times.length) + step));
    this.#plot.setCursor({ left: this.#plot.valToPos(times[index], "x"), top: 0 });
    this.change(() => (this.#chosen = index));
  }

  render() {
    const { title, lines, unit } = this.props;
    const [times, ...values] = this.#columns;
    const chosen = this.#chosen !== undefined && this.#chosen < times.length ? this.#chosen : undefined;
    /** @param {number} index */
    const shown = (index) => {
      const value = chosen === undefined ? values[index].findLast((each) => each !== null) : values[index][chosen];
      return typeof value === "number" ? FORMATS[unit](value) : "—";
    };
    return html`<figure class="card chart">
      <figcaption>
        <strong>${title}</strong>
        <small>${chosen === undefined ? nothing : fullTime(times[chosen] * 1000)}</small>
      </figcaption>
      <div
        class="plot"
        role="img"
        aria-label="${title} over time. The arrow keys choose the time of the values below."
        tabindex="0"
        ?hidden=${lines.length === 0}
        @keydown=${this.#step}
        @blur=${() => this.#plot?.setCursor({ left: -10, top: -10 })}
      ></div>
      ${lines.length === 0 ? html`<p class="state">Nothing was measured in this time.</p>` : nothing}
      <ul class="legend">
        ${lines.map(
          (line, index) =>
            html`<li>
              <svg viewBox="0 0 18 4" aria-hidden="true">
                <path d="M0 2h18" stroke=${colourOf(index)} stroke-dasharray=${dashesOf(line, index).join(" ")}></path>
              </svg>
              ${line.label} <b>${shown(index)}</b>
            </li>`,
        )}
      </ul>
    </figure>`;
  }
}

/** @param {number} index */
function colourOf(index) {
  return COLOURS[index % COLOURS.length];
}

/**
 * @param {import("./lines.js").Line} line
 * @param {number} index
 */
function dashesOf(line, index) {
  if (line.dashed) return index < 2 ? [6, 4] : [2, 3];
  return DASHES[index % DASHES.length];
}

/**
 * @param {number} time in seconds
 * @param {number} step between ticks
 */
function tick(time, step) {
  const clock = (step < 60 ? CLOCK_WITH_SECONDS : CLOCK).format(time * 1000);
  return step >= 86_400 || clock === "00:00" ? DAY.format(time * 1000) : clock;
}
