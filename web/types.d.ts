// What the server answers, by request. `src/render/page` writes it.

interface Place {
  file: string;
  line: number;
}

interface Problem {
  code: string;
  message: string;
  isError: boolean;
  remarks: string[];
  /** Lines and columns count from 0. */
  place: { file: string; start: [number, number]; end: [number, number] } | null;
}

type Revision = "program" | "patterns" | "files" | "trace";

interface State {
  title: string;
  folder: string;
  revisions: Record<Revision, number>;
  activity: { stage: string; done: number; steps: number } | null;
  problems: Problem[];
  isStale: boolean;
  trace: string | null;
  mappings: string[];
}

interface ProgramData {
  version: string;
  files: number;
  resolved: number;
  problems: number;
  doctor: string;
  classes: [
    name: string,
    kind: string,
    packageName: string,
    module: string,
    isTest: boolean,
    file: string,
    line: number,
    supertypes: string[],
  ][];
  /** Four numbers for each pair of classes: the user, the used, how many uses, and the line of the first. */
  uses: number[];
}

interface Pattern {
  id: string;
  title: string;
  intent: string;
  family: string;
  isSearched: boolean;
  relation: string;
  columns: string[];
  file: string;
}

interface InstanceOf<P> {
  id: string;
  pattern: string;
  title: string;
  isTest: boolean;
  confidence: number;
  isWeak: boolean;
  base: number;
  isLogOdds: boolean;
  reasons: { weight: number; sentence: string }[];
  variants: string[];
  evidence: string;
  dynamic: string;
  roles: { name: string; isAnchor: boolean; players: P[] }[];
}

interface PatternsData {
  patterns: Pattern[];
  instances: InstanceOf<number>[];
  players: [element: string, file: string, line: number, last: number, isTest: boolean][];
  hidden: number;
  region: string[];
  hasTests: boolean;
}

interface Picture {
  svg?: string;
  excuse?: string;
}

interface Member extends Place {
  element: string;
}

interface SourceData {
  /** A report holds only some. */
  lines: (string | null)[];
  declarations: [line: number, element: string][];
  mentions: [line: number, element: string][];
  targets: Record<string, [file: string, line: number]>;
  isNewer: boolean;
}

interface Column {
  name: string;
  type: string;
  isNumber: boolean;
  texts: string[];
  numbers: string[];
  cells: number[];
}

interface Rows {
  total: number;
  length: number;
  columns: Column[];
}

interface Claim {
  text: string;
  sentence: string | null;
  relation: string | null;
  negated: boolean;
  place: Place | null;
}

interface Clause extends Place {
  variant: string | null;
}

interface Step {
  id: number;
  claim: Claim;
  clause: Clause | null;
  premises: number[];
}

interface Proofs {
  total: number;
  answers: { steps: number[] }[];
  steps: Step[];
}

interface Attempt {
  clause: Clause | null;
  held: number;
  conditions: { claim: Claim; verdict: string; near?: Claim[]; attempts?: Attempt[]; contradicted_by?: number }[];
}

interface Explanation {
  brief?: Proofs;
  full?: Proofs;
  refutation?: { attempts: Attempt[]; steps: Step[] };
}

interface Outline {
  goals: string[];
  pattern: string | null;
  isBareGoal: boolean;
  warnings: Problem[];
}

interface Offer {
  text: string;
  detail: string;
  meaning: string;
}

interface Shape {
  /** A variable, or a signature and the class that it is superimposed on. */
  names: string[];
  form: "box" | "ellipse" | "triangle";
  sort: string;
  shadows: number;
  isConstant: boolean;
  caption: string;
  label: string;
  details: string;
  x: number;
  y: number;
  width: number;
  height: number;
  textX: number;
  textY: number;
}

interface Variable {
  name: string;
  domain: string;
  sort: string;
  dimension: number;
  isConstant: boolean;
  selection: string | null;
  value: string[];
}

interface Formula {
  number: number;
  text: string;
  shapes: string[][];
  dimensions: number[];
  /** Null for a declaration. */
  relation: string | null;
  isClosure: boolean;
  isIsomorphic: boolean;
}

interface Drawing {
  text: string;
  summary: string;
  shapes: Shape[];
  variables: Variable[];
  formulas: Formula[];
}

interface Relation {
  name: string;
  from: string[];
  to: string[];
  verb: string;
}

interface Finding {
  finding: "witness" | "exempt" | "breach";
  message: string;
  file: string | null;
  line: number | null;
}

interface Verdict {
  holds: boolean;
  formulas: { number: number; formula: string; holds: boolean; findings: Finding[] }[];
}

interface Detection {
  verdict: Verdict;
  assignments: Record<string, string[]>[];
  total: number;
  isComplete: boolean;
}

interface CheckRule {
  id: string;
  description: string;
  passes: boolean;
  summary: string;
  defined: Place;
  violations: { status: string; message: string; file: string | null; line: number | null }[];
}

interface Change extends Partial<Place> {
  text: string;
  breaking?: boolean;
  instance?: string;
  from?: string;
  notes: ({ text: string } & Partial<Place>)[];
}

interface Answers {
  state: State;
  stop: null;
  reload: null;
  program: ProgramData;
  patterns: PatternsData;
  instance: { diagram: Picture; sequence: Picture | null; run: Picture | null; keyLines: Record<string, number[]> };
  members: (Member & { uses: number; users: Member[] })[];
  membersNamed: Member[];
  source: SourceData;
  relations: { name: string; columns: string[]; meaning: string }[];
  complete: { typed: string; offers: Offer[] };
  ask: Outline & Rows & Picture & Explanation & PatternsData & { csv: string };
  vocabulary: { relations: Relation[]; charts: { name: string; summary: string }[] };
  builtInChart: string;
  recoverInstance: string;
  recoverPackage: string;
  draw: Drawing;
  verify: Verdict;
  detect: Detection;
  charts: { name: string; drawing: Drawing; verdict: Verdict | null; problems: Problem[] }[];
  documents: { name: string; isListed: boolean }[];
  read: { text: string; version: string } | null;
  save: string;
  addToConfig: null;
  check: { passes: boolean; rules: CheckRule[]; unread: { language: string; files: number }[] };
  diff: {
    sections: { title: string; tally: string; changes: { direction: string; entry: Change }[] }[];
    remarks: string[];
  };
  protocols: { class: string; states: number; objects: number; picture: Picture; text: string }[];
  architecture: { events: number; components: number; connectors: number; picture: Picture; text: string };
}

// The page's own.

type Content = Node | string | false | null | undefined | Content[];

interface Route {
  view: string;
  key: string;
  options: Record<string, string>;
}

interface View {
  title: string;
  content: Content;
  /** It is drawn anew when one of these changes. */
  watches?: Revision[];
  /** Called in the place of that, and when the user comes back. */
  update?: (changed: Revision[]) => void;
  isWide?: boolean;
}

type ViewMaker = (route: Route, signal: AbortSignal) => Promise<View>;
