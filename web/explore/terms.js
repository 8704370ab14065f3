// The words that the other views use.

import { h } from "../dom.js";
import { heading, prose } from "../widgets.js";

const TERMS = {
  pattern: "A design that recurs, such as Observer. Each is a rule over the facts of the code.",
  role: "A part in a pattern, such as the subject of an Observer. A class, a method or a field plays it.",
  instance:
    "One place where classes play the roles of a pattern. It is named after the classes that tell it from the others.",
  confidence: "How sure it is that an instance is real, from 0 to 1. Evidence for and against it moves the number.",
  "log-odds": "The scale on which pieces of evidence add up. A sum of 0 is a confidence of 0.50, and one of 2 is 0.88.",
  weak: "A candidate with a confidence below 0.50. It has the pattern's structure, and too little else. It is hidden unless you ask for it.",
  behaviour:
    "What the players must do, and in which order. “Behaviour in the code” means that some path through the code does it.",
  run: "A recording of the program at work, made by `rolecall trace record`. It confirms an instance whose behaviour it shows.",
  "test code":
    "The classes in a build's test folders. An instance is in test code if it would not be there without them.",
  cycle:
    "Modules, packages or classes that all reach each other by their dependencies. None can be built or understood alone.",
  resolved:
    "A call is resolved when the method that it names is known. Calls into a library that is missing are not; `rolecall doctor` says what to add.",
  goal: 'A question: conditions joined by commas, such as `Inherit(c, "Item")`. Its answer has a column for each variable.',
  chart: "A Codechart: a design as formulas over classes and methods, which is drawn as shapes and arrows.",
  hierarchy: "In a chart, a class together with some of its subclasses. It is drawn as a triangle.",
  signature: "A method's name and parameter types. It is drawn as an ellipse.",
  superimposition:
    "A signature drawn on a class, written `s ⊗ c`. It stands for the method that the class has for that signature.",
  assignment: "The classes and signatures that a chart's variables stand for. A variable with none is open.",
  witness: "A place in the code that makes a formula hold. A breach is one that makes it fail.",
  frozen: "A violation that the project's baseline lets pass, as it was there before the check.",
  protocol: "The orders in which the objects of a class were called in a run, as a state machine.",
  mapping: "Rules that turn the events of a run into the components and connectors of an architecture.",
};

/** @type {ViewMaker} */
export async function termsView({ key }) {
  const entries = Object.entries(TERMS).sort(([left], [right]) => Number(right === key) - Number(left === key));
  const rows = entries.map(([word, meaning]) =>
    h("div", word === key ? "marked" : "", h("dt", "", word), h("dd", "", prose(meaning))),
  );
  return {
    title: key ? `Terms: ${key}` : "Terms",
    content: [heading("Terms", "The words of this page."), h("dl", "terms", rows)],
  };
}
