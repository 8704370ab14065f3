// Where answers come from: the server, or in a report the page itself.

/** @type {Record<string, unknown> | null} */
const carried = JSON.parse(document.getElementById("answers")?.textContent ?? "null");
export const isReport = carried !== null;

/** A request that could not be answered. */
export class Refusal extends Error {
  /** @param {Problem[]} problems */
  constructor(problems) {
    super(problems[0].message);
    this.problems = problems;
    this.code = problems[0].code;
  }

  /** @param {string} code @param {string} message @param {string[]} remarks */
  static of(code, message, ...remarks) {
    return new Refusal([{ code, message, remarks, isError: true, place: null }]);
  }
}

/** None for a request that the page itself gave up. @param {unknown} error @returns {Problem[]} */
export function problemsOf(error) {
  if (error instanceof DOMException && error.name === "AbortError") return [];
  if (!(error instanceof Refusal)) reportError(error);
  return (error instanceof Refusal ? error : Refusal.of("internal", `${error}`)).problems;
}

/**
 * Ending `signal` stops the work on the server too.
 * @template {keyof Answers} R
 * @param {R} request @param {Record<string, unknown>} values @param {AbortSignal} [signal]
 * @returns {Promise<Answers[R]>}
 */
export async function ask(request, values = {}, signal) {
  if (carried) {
    const key = [request, ...Object.values(values)].join("/");
    if (!Object.hasOwn(carried, key)) throw Refusal.of("not-in-report", "This report does not hold it.");
    return /** @type {Answers[R]} */ (carried[key]);
  }
  const headers = { "Content-Type": "application/json" };
  const body = JSON.stringify({ request, ...values });
  const response = await fetch(`answer${location.search}`, { method: "POST", headers, body, signal }).catch(() => null);
  const reply = response?.ok ? await response.json().catch(() => null) : null;
  signal?.throwIfAborted();
  if (reply?.problems) throw new Refusal(reply.problems);
  if (reply) return reply.answer;
  if (response && response.status !== 403) throw Refusal.of("refused", await response.text());
  const cause = response ? "The server was started anew, and has another address." : "The server does not answer.";
  const advice = "Unsaved work is kept in this browser. Open the address that `rolecall serve` prints to go on.";
  throw Refusal.of("lost", cause, advice);
}
