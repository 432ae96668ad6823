import { View } from "../ui/view.js";

/** @extends {View<{ project: string, pool: string, job: string }>} */
export default class JobPage extends View {}
