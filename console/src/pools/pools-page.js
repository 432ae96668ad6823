import { View } from "../ui/view.js";

/** @extends {View<{ project: string }>} */
export default class PoolsPage extends View {}
