import { html, nothing } from "lit";
import { repeat } from "lit/directives/repeat.js";
import { save } from "../api/calls.js";
import { Refusal } from "../api/refusal.js";
import { follow } from "../api/streams.js";
import { bytes } from "../text/amounts.js";
import { plural } from "../text/words.js";
import { attempt, button } from "../ui/actions.js";
import { section } from "../ui/layout.js";
import { badge } from "../ui/marks.js";
import { failure } from "../ui/states.js";
import { toast } from "../ui/toasts.js";
import { View } from "../ui/view.js";
import { bytesIn, LogText } from "./log-text.js";

/** A long log comes far faster than it is worth drawing. */
const DRAWING_MILLIS = 100;

/**
 * One rank's log, followed for as long as it is shown.
 * @extends {View<{ log: { project: string, pool: string, job: string, rank: number }, controls: unknown }>}
 */
export class JobLog extends View {
  /** @type {number | undefined} */
  #rank;
  #text = new LogText();
  #cursor = "";
  /** @type {"following" | "lost" | "ended"} */
  #state = "following";
  /** @type {Refusal | undefined} */
  #refusal;
  #shown = new AbortController();
  #timer = 0;
  #atEnd = true;
  #saving = false;

  disconnectedCallback() {
    super.disconnectedCallback();
    this.#shown.abort();
  }

  #begin() {
    this.#shown.abort();
    this.#shown = new AbortController();
    this.#rank = this.props.log.rank;
    this.#text = new LogText();
    this.#cursor = "";
    this.#atEnd = true;
    this.#follow();
  }

  #follow = async () => {
    const { signal } = this.#shown;
    this.change(() => (this.#refusal = undefined));
    try {
      await follow("ReadJobLog", () => this.#connecting(), {
        signal,
        onMessage: (piece) => signal.aborted || this.#add(piece),
        onDrop: () => this.change(() => (this.#state = "lost")),
      });
      if (!signal.aborted) this.change(() => (this.#state = "ended"));
    } catch (error) {
      this.change(() => (this.#refusal = Refusal.from(error)));
    }
  };

  /** A quiet job sends nothing to show that the stream is back, so each try is taken to succeed. */
  #connecting() {
    this.change(() => (this.#state = "following"));
    return { ...this.props.log, follow: true, cursor: this.#cursor };
  }

  /** @param {Api.LogPiece} piece */
  #add(piece) {
    this.#text.add(piece);
    this.#cursor = piece.cursor;
    if (!this.#timer) this.#timer = setTimeout(() => this.change(() => (this.#timer = 0)), DRAWING_MILLIS);
  }

  async #download() {
    const { log } = this.props;
    const { signal } = this.#shown;
    /** @type {BlobPart[]} */
    const parts = [];
    let cursor = "";
    let omitted = 0;
    this.change(() => (this.#saving = true));
    await attempt(async () => {
      /** @param {Api.LogPiece} piece */
      const onMessage = (piece) => {
        parts.push(new Blob([bytesIn(piece)]));
        omitted += Number(piece.omittedBytes);
        cursor = piece.cursor;
      };
      await follow("ReadJobLog", () => ({ ...log, cursor }), { signal, onMessage });
      if (signal.aborted) return;
      save(new Blob(parts), `${log.job}${log.rank > 0 ? `-rank-${log.rank}` : ""}.log`);
      if (omitted > 0) toast(`The file lacks ${bytes(omitted)} of output that was not kept.`);
    });
    this.change(() => (this.#saving = false));
  }

  #pane() {
    return this.querySelector("pre");
  }

  #isAtEnd() {
    const pane = this.#pane();
    return !pane || pane.scrollHeight - pane.scrollTop - pane.clientHeight < 4;
  }

  #scrolled() {
    if (this.#isAtEnd() !== this.#atEnd) this.requestUpdate();
  }

  #toEnd() {
    const pane = this.#pane();
    pane?.scrollTo(0, pane.scrollHeight);
  }

  willUpdate() {
    this.#atEnd = this.#isAtEnd();
    if (this.isConnected && this.#rank !== this.props.log.rank) this.#begin();
  }

  updated() {
    if (this.#atEnd) this.#toEnd();
  }

  #jump() {
    this.#toEnd();
    this.#pane()?.focus({ preventScroll: true });
  }

  render() {
    if (this.#refusal) return section("Log", html`<div class="card">${failure(this.#refusal, this.#follow)}</div>`);
    const { blocks, openLine, droppedLines } = this.#text;
    const status = {
      following: badge("Following", "busy", "play"),
      lost: badge("Reconnecting", "warning"),
      ended: nothing,
    };
    const lines = repeat(
      blocks,
      (block) => block.key,
      ({ text, note }) => html`<span class=${note ? "log-note" : ""}>${text}</span>`,
    );
    const silence = this.#state === "ended" ? "The job wrote nothing." : "The job has written nothing yet.";
    const last =
      blocks.length > 0 || openLine ? html`<span>${openLine}</span>` : html`<span class="muted">${silence}</span>`;
    return section(
      "Log",
      html`<div class="job-log">
          <pre role="log" aria-label="Log" aria-live="off" tabindex="0" @scroll=${this.#scrolled}>${lines}${last}</pre>
          ${this.#atEnd ? nothing : button({ label: "Go to the end", run: () => this.#jump() })}
        </div>
        ${
          droppedLines > 0
            ? html`<small
                >Only the end is shown. Download the log for the ${plural(droppedLines, "line")} before it.</small
              >`
            : nothing
        }`,
      html`<span role="status">${status[this.#state]}</span>${this.props.controls}
        ${button({ label: "Download", why: this.#saving ? "It is being downloaded." : undefined, run: () => this.#download() })}`,
    );
  }
}
