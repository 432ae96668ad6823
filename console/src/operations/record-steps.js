import { html, nothing } from "lit";
import { whyNot } from "../api/access.js";
import { call } from "../api/calls.js";
import { links } from "../shell/links.js";
import { parameter, setParameters } from "../shell/location.js";
import { button } from "../ui/actions.js";
import { NONE, stateBadge, when } from "../ui/marks.js";
import { Remote } from "../ui/remote.js";
import { table } from "../ui/table.js";
import { View } from "../ui/view.js";
import { stepWords } from "./wording.js";

/** Those in which a provisioning program may run. @type {Api.Operation.Type[]} */
const PROVISIONED = ["RESET", "REBOOT", "DRIVER_UPGRADE"];

/**
 * How far an operation has come with some of its nodes. A failed node's output is open, as is that of the URL's `output`.
 * @extends {View<{ pool: import("../shell/links.js").PoolName, operation: Api.Operation, nodes: Api.NodeProgress[], empty: unknown }>}
 */
export class RecordSteps extends View {
  #output = new Remote(
    this,
    () => {
      const { pool, operation, nodes } = this.props;
      const node = parameter("output");
      const wanted = nodes.some((each) => each.node === node) && !this.#whyNoOutput();
      return wanted ? { ...pool, operation: operation.id, node } : undefined;
    },
    async (request, options) => {
      const { nodes } = await call("GetOperation", request, options);
      return nodes.find(({ node }) => node === request.node)?.output ?? "";
    },
    { everySeconds: 5 },
  );

  #whyNoOutput() {
    return whyNot("CancelOperation", this.props.pool.project);
  }

  /** @param {Api.NodeProgress} progress */
  #below({ node, state, output }) {
    /** @param {string} text */
    const printed = (text) =>
      text ? html`<pre>${text}</pre>` : html`<span class="muted">No provisioning program has printed anything.</span>`;
    if (state === "FAILED" && output) return printed(output);
    if (node !== parameter("output") || this.#whyNoOutput()) return undefined;
    return this.#output.busy ? html`<span class="muted">Loading…</span>` : this.#output.show(printed);
  }

  /** @param {Api.NodeProgress} progress */
  #outputButton({ node, state, output }) {
    if (state === "FAILED" && output) return nothing;
    const open = node === parameter("output");
    const label = open ? "Hide output" : "Output";
    const run = () => setParameters({ output: open ? "" : node });
    return button({ label, name: `${label} of ${node}`, why: this.#whyNoOutput(), run });
  }

  render() {
    const { pool, operation, nodes, empty } = this.props;
    /** @param {string} node */
    const link = (node) => html`<a href=${links.node(pool, node)}>${node}</a>`;
    /** @type {import("../ui/table.js").Column<Api.NodeProgress>[]} */
    const columns = [
      { label: "Node", cell: ({ node }) => link(node) },
      { label: "State", cell: ({ state }) => stateBadge(state) },
      { label: "Step", cell: ({ step }) => stepWords(step) },
      { label: "Cause", kind: "text", cell: ({ failureCause }) => failureCause || NONE },
      { label: "Since", cell: ({ stepTime, endTime }) => when(endTime ?? stepTime) },
    ];
    if (operation.type === "REPLACE") {
      columns.push({
        label: "New node",
        cell: ({ newNode, state }) => (state === "SUCCEEDED" ? link(newNode) : newNode || NONE),
      });
    }
    if (PROVISIONED.includes(operation.type)) {
      columns.push({ label: "Output", kind: "actions", cell: (progress) => this.#outputButton(progress) });
    }
    return html`<div class="record-table">
      ${table({ label: "Steps", rows: nodes, key: ({ node }) => node, columns, empty, below: (row) => this.#below(row) })}
    </div>`;
  }
}
