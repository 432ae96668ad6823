import { View } from "../ui/view.js";

/** @extends {View<{ project: string, tab?: string }>} */
export default class ResourcesPage extends View {}
