import { element } from "./elements.js";

const CARD_OR_RULE = /(\b(?:10|[2-9AJQK])[♣♦♥♠]|\([PK]\d{1,2}\))/;

/** The `prose` filter in the browser: nodes for `text`, with cards set as cards and (P3) linked to its rule. */
export function prose(text) {
  return text.split(CARD_OR_RULE).flatMap((part, index) => {
    if (index % 2 === 0) return part;
    if (part[0] !== "(") return element("span", { class: `inline-card ${/[♦♥]/.test(part) ? "red" : ""}` }, `${part}\ufe0e`);
    const rule = part.slice(1, -1);
    const href = `/rules/${rule[0] === "P" ? "patience" : "poker"}#${rule}`;
    return ["(", element("a", { class: "rule-link", href }, rule), ")"];
  });
}

/** Shows a message over the page for long enough to read it. With `actions`, as {label: function}, it stays. */
export function toast(text, actions = {}) {
  const message = element("p", { class: "toast" }, ...prose(text));
  for (const [label, act] of Object.entries(actions)) {
    const button = element("button", { class: "button small", type: "button" }, label);
    button.addEventListener("click", () => {
      message.remove();
      act();
    });
    message.append(button);
  }
  document.getElementById("toasts").replaceChildren(message);
  if (!Object.keys(actions).length) setTimeout(() => message.remove(), 2500 + 60 * text.length);
}
