export { chosenRules } from "../rules-fields.js";
