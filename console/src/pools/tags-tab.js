import { html, nothing } from "lit";
import { call } from "../api/calls.js";
import { button } from "../ui/actions.js";
import { ask } from "../ui/dialog.js";
import { NONE } from "../ui/marks.js";
import { empty, notice } from "../ui/states.js";
import { table } from "../ui/table.js";
import { View } from "../ui/view.js";
import { whyNotEdit } from "./action-rules.js";
import { nameOf } from "./pool-name.js";
import { MOST_TAGS, sortedTags, whatIsWrongWithTags } from "./tag-rules.js";

/** @extends {View<{ pool: Api.Pool }>} */
export class TagsTab extends View {
  render() {
    const { pool } = this.props;
    const tags = sortedTags(pool.tags);
    const why = whyNotEdit(pool);
    const full = tags.length >= MOST_TAGS ? `A pool has at most ${MOST_TAGS} tags. Remove one first.` : undefined;
    return html`
      <div class="row">
        <span class="muted">${tags.length} of at most ${MOST_TAGS} tags</span>
        <div class="row end">
          ${button({ label: "Add tag", primary: true, why: why ?? full, run: () => setTag(pool) })}
        </div>
      </div>
      ${table({
        label: "Tags",
        rows: tags,
        key: ([key]) => key,
        columns: [
          { label: "Key", cell: ([key]) => html`<div class="tag-text">${key}</div>` },
          { label: "Value", cell: ([, value]) => html`<div class="tag-text">${value || NONE}</div>` },
          {
            label: "Actions",
            kind: "actions",
            cell: ([key, value]) =>
              html`${button({ label: "Edit", name: `Edit ${key}`, why, run: () => setTag(pool, { key, value }) })}
              ${button({ label: "Remove", name: `Remove ${key}`, why, danger: true, run: () => removeTag(pool, key) })}`,
          },
        ],
        empty: empty(
          "This pool has no tags.",
          "Add one, such as team=vision, to find the pool and group its costs by it.",
        ),
      })}
    `;
  }
}

/**
 * @param {Api.Pool} pool
 * @param {{ key: string, value: string }} [old] the tag to edit
 */
function setTag(pool, old) {
  /** What was not touched stays as it is, spaces and all. @param {{ key: string, value: string }} values */
  const tidied = ({ key, value }) => ({
    key: key === old?.key ? key : key.trim(),
    value: value === old?.value ? value : value.trim(),
  });
  return ask({
    title: old ? "Edit a tag" : "Add a tag",
    confirm: "Save",
    values: old ?? { key: "", value: "" },
    fields: (form) => {
      const { key } = tidied(form.values);
      const taken = key !== old?.key && Object.hasOwn(pool.tags, key);
      return html`${form.text("key", "Key")} ${form.text("value", "Value", { hint: "It may be empty." })}
      ${taken ? notice("warning", `The pool has this key already. Its value, “${pool.tags[key]}”, will be overwritten.`) : nothing}`;
    },
    incomplete: (values) => {
      const { key, value } = tidied(values);
      return whatIsWrongWithTags([[key, value]]);
    },
    submit: (values, options) => {
      const { key, value } = tidied(values);
      const removeKeys = old && old.key !== key ? [old.key] : [];
      return call("UpdatePoolTags", { ...nameOf(pool), tags: { [key]: value }, removeKeys }, options);
    },
    done: () => "Saved the tag.",
  });
}

/**
 * @param {Api.Pool} pool
 * @param {string} key
 */
function removeTag(pool, key) {
  return ask({
    title: "Remove a tag",
    confirm: "Remove",
    danger: true,
    values: {},
    fields: () => html`<p>${pool.name} loses the tag <strong>${key}</strong>. Its past charges keep it.</p>`,
    submit: (_, options) => call("UpdatePoolTags", { ...nameOf(pool), removeKeys: [key] }, options),
    done: () => "Removed the tag.",
  });
}
