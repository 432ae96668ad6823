import { View } from "../ui/view.js";

/** @extends {View<{ project: string, pool: string, node: string }>} */
export default class NodePage extends View {}
