import { View } from "../ui/view.js";

/** @extends {View<{ pool: Api.Pool }>} */
export class SpecificationsTab extends View {}
