// The messages of a log that led to a failure, as a sequence diagram with no viewer around it.

import { el } from "./dom.js";
import { SequenceDiagram } from "./sequence.js";

export function excerptCard({ exchange, failure }) {
  const diagram = new SequenceDiagram(exchange, failure, (step) => diagram.show(step));
  // Its lanes share a width that it has only once it is on the page.
  new ResizeObserver(() => diagram.show(diagram.step ?? failure)).observe(diagram.element);
  return el("section", { class: "card" }, diagram.element);
}
