// Further parts of a result's page. Each takes the result, and gives an element or nothing.

import { codeCoverage, codeMutants } from "./code.js";
import { card, el } from "./dom.js";
import { learntModel } from "./model.js";
import { measures, pictures } from "./measures.js";
import { explored, witness } from "./explored.js";
import { goalCoverage, runsCard } from "./goals.js";
import { unreachedSource } from "./source.js";
import { story } from "./stories.js";

function decisions(result) {
  return result.decisions && card("Decisions", el("pre", {}, result.decisions.join("\n")));
}

export const SECTIONS = [
  story,
  learntModel,
  witness,
  explored,
  unreachedSource,
  runsCard,
  goalCoverage,
  codeCoverage,
  codeMutants,
  pictures,
  measures,
  decisions,
];
