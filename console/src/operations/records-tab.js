import { View } from "../ui/view.js";

/** @extends {View<{ pool: Api.Pool }>} */
export class RecordsTab extends View {}
