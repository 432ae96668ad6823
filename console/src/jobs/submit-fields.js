import { html, nothing } from "lit";
import { call, listAll } from "../api/calls.js";
import { allFlavors, isSimulated } from "../pools/flavors.js";
import { nameOf } from "../pools/pool-name.js";
import { duration, seconds } from "../text/times.js";
import { plural, words } from "../text/words.js";
import { inPool, Remote } from "../ui/remote.js";
import { notice } from "../ui/states.js";
import { View } from "../ui/view.js";
import { readCommand } from "./command-line.js";
import { sentence } from "./job-words.js";
import { tryReading } from "./typed-amounts.js";
import { readSize } from "./typed-job.js";

/**
 * The fields of a new job, and whether it would start now. That is only news, so unlike a dialog's preview it never
 * holds up the submission.
 * @extends {View<{ pool: Api.Pool, form: import("../ui/form.js").Form<import("./typed-job.js").TypedJob> }>}
 */
export class SubmitFields extends View {
  #foldedAtFirst = !this.props.form.values.exclusive && !this.props.form.values.model;

  #flavors = allFlavors(this);

  #queues = new Remote(
    this,
    () => nameOf(this.props.pool),
    (request, options) => listAll("ListQueues", "queues", request, options),
  );

  #room = new Remote(
    this,
    () => tryReading(() => readSize(this.props.form.values)).value,
    (size, options) => call("FindRoom", { ...nameOf(this.props.pool), ...size }, options),
    { on: inPool(() => this.props.pool.name), delayMillis: 300 },
  );

  #isSimulated() {
    return isSimulated(this.props.pool, this.#flavors.value);
  }

  #commandHint() {
    const { command, script } = tryReading(() => readCommand(this.props.form.values.command)).value ?? {};
    const how = command
      ? `Runs the program ${command[0]} with ${plural(command.length - 1, "argument")}, and no shell.`
      : script
        ? "Runs through a shell: bash, or the program on its #! line."
        : "A plain command runs as its words. One with pipes, redirections, variables or several lines runs through bash.";
    return this.#isSimulated()
      ? html`${how} <b>This pool's simulated machines run only <code>sleep N</code>.</b>`
      : how;
  }

  #outlook() {
    const { value: room, refusal } = this.#room;
    if (refusal) return notice("warning", refusal.message);
    if (!room) return nothing;
    if (room.fits) return notice("info", "There is room: it would start now.");
    return room.waitCause === "NEVER_FITS"
      ? notice("warning", room.waitReason)
      : notice("info", `It would wait in the queue. ${sentence(room.waitReason)}`);
  }

  render() {
    const { pool, form } = this.props;
    const queues = this.#queues.value ?? [];
    const settings = queues.find(({ name }) => name === (form.values.queue || "default"))?.settings;
    const usualLimit = settings?.defaultTimeLimit ?? settings?.maxTimeLimit;
    const others = queues.map(({ name }) => name).filter((name) => name !== "default");
    return html`
      ${form.lines("command", "Command", {
        code: true,
        placeholder: this.#isSimulated() ? "sleep 600" : "python train.py --epochs 3",
        hint: this.#commandHint(),
      })}
      <div class="fields">
        ${form.text("name", "Name", { placeholder: "optional" })}
        ${form.select("queue", "Queue", [["", "default"], ...others])}
        ${form.text("limit", "Time limit", {
          placeholder: usualLimit ? duration(seconds(usualLimit)) : "none",
          hint: "90 min, 1.5 h or 01:30:00",
        })}
      </div>
      <div class="fields">
        ${form.text("cpus", "CPUs", { placeholder: "1", hint: "On each node" })}
        ${form.text("memory", "Memory", { placeholder: "256 MiB", hint: "512 MiB or 16 GB" })}
        ${form.text("gpus", "GPUs", { placeholder: "0", hint: "2, or a share: 0.5" })}
        ${form.text("nodes", "Nodes", { placeholder: "1", hint: "It runs once on each" })}
      </div>
      <details ?open=${!this.#foldedAtFirst}>
        <summary>More options</summary>
        <div class="stack">
          <div class="fields">
            ${form.select(
              "type",
              "Type",
              pool.jobTypes.map((type) => /** @type {const} */ ([type, words(type)])),
            )}
            ${form.text("priority", "Priority", { placeholder: "0", hint: "Higher goes first" })}
            ${form.text("model", "GPU model", { placeholder: "any", hint: "Words of its name, such as a100" })}
          </div>
          ${form.check("exclusive", "Exclusive: share its nodes with no other job")}
          ${form.lines("environment", "Environment", { code: true, hint: "NAME=value, one on each line" })}
        </div>
      </details>
      <div class="job-outlook" role="status" aria-busy=${this.#room.busy && Boolean(this.#room.value)}>
        ${this.#outlook()}
      </div>
    `;
  }
}
