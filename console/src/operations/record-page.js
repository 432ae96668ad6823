import { View } from "../ui/view.js";

/** @extends {View<{ project: string, pool: string, operation: string }>} */
export default class RecordPage extends View {}
