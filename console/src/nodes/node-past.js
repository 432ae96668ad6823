import { html } from "lit";
import { call } from "../api/calls.js";
import { eventTable } from "../events/event-table.js";
import { recordTable } from "../operations/record-table.js";
import { links } from "../shell/links.js";
import { section } from "../ui/layout.js";
import { inPool, Remote } from "../ui/remote.js";
import { empty } from "../ui/states.js";
import { View } from "../ui/view.js";

/**
 * A node's latest records and events, which outlive it.
 * @extends {View<{ project: string, pool: string, node: string }>}
 */
export class NodePast extends View {
  #records = new Remote(
    this,
    () => ({ ...this.props, pageSize: 5 }),
    (request, options) => call("ListOperations", request, options),
    { on: inPool(() => this.props.pool, "OperationStatusChange") },
  );
  #events = new Remote(
    this,
    () => this.props,
    ({ node, ...pool }, options) =>
      call("ListEvents", { ...pool, subject: node, newestFirst: true, pageSize: 10 }, options),
    { on: ({ pool, event }) => pool === this.props.pool && event.subject === this.props.node },
  );

  render() {
    const { props } = this;
    return html`
      ${section(
        "Recent records",
        this.#records.show(({ operations }) =>
          recordTable(props, operations, empty("No operation has been run on this node."), false),
        ),
        html`<a href=${links.pool(props, "records", { node: props.node })}>All its records</a>`,
      )}
      ${section(
        "Recent events",
        this.#events.show(({ events }) => eventTable(props, events, empty("This node has no events."), false)),
      )}
    `;
  }
}
