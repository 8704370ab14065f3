// Splits a text into coloured pieces.

const JAVA_WORDS = new Set(
  `abstract assert boolean break byte case catch char class continue default do double else enum extends false final
  finally float for if implements import instanceof int interface long native new null package permits private
  protected public record return sealed short static super switch synchronized this throw throws transient true try var
  void volatile while yield`.split(/\s+/),
);
const RULE_WORDS = new Set(
  "count sum min max mean anchor over through true false in of ALL TOTAL ISOMORPHIC".split(" "),
);

const COMMENT = String.raw`(?<comment>//[^\n]*|/\*[^]*?(?:\*/|$))`;
const TEXT = String.raw`"(?:\\.|[^"\\\n])*"?`;
const REST = String.raw`(?<number>\d[\w]*)|(?<word>[\p{L}_$][\p{L}\p{N}_$]*)|\s+|[^]`;
const JAVA_TEXT = String.raw`"""(?:\\[^]|[^])*?"""|${TEXT}|'(?:\\.|[^'\\\n])*'`;
const JAVA = new RegExp(`${COMMENT}|(?<text>${JAVA_TEXT})|(?<mark>@)|${REST}`, "gu");
const RULES = new RegExp(String.raw`${COMMENT}|(?<text>${TEXT})|(?<mark>(?<!\S)\.[a-z]+|:-|\?-|[∈⊗])|${REST}`, "gu");

/** @typedef {{text: string, kind: string}} Piece `kind` is empty for spaces and punctuation */

/** Our own languages look alike. @param {string} text @param {boolean} isJava @returns {Piece[]} */
export function pieces(text, isJava) {
  return [...text.matchAll(isJava ? JAVA : RULES)].map(({ 0: own, groups = {}, index }) => {
    const kind = Object.keys(groups).find((name) => groups[name] !== undefined) ?? "";
    if (kind !== "word") return { text: own, kind };
    if ((isJava ? JAVA_WORDS : RULE_WORDS).has(own)) return { text: own, kind: "keyword" };
    const isCalled = /^\+?\(/.test(text.slice(index + own.length, index + own.length + 2));
    return { text: own, kind: isJava && /^\p{Lu}.*\p{Ll}/u.test(own) ? "type" : isCalled ? "call" : "word" };
  });
}

/** The pieces of each line. @param {(string | null)[]} lines @param {boolean} isJava */
export function piecesByLine(lines, isJava) {
  /** @type {Piece[][]} */
  const found = [[]];
  // Where a report has left lines out, a comment may have lost its end.
  const whole = lines.map((line, at) => line ?? (lines[at - 1] === null ? "" : "/**/")).join("\n");
  for (const { text, kind } of pieces(whole, isJava)) {
    text.split("\n").forEach((part, at) => {
      if (at > 0) found.push([]);
      if (part) found[found.length - 1].push({ text: part, kind });
    });
  }
  return found;
}
