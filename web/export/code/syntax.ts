// How R, Python and a spreadsheet write the expressions that a rule needs.

export const LANGUAGES = ["R", "Python", "Spreadsheet"] as const;
export type Language = (typeof LANGUAGES)[number];

export interface Syntax {
  formatString(text: string): string;
  formatConditional(condition: string, thenCode: string, elseCode: string): string;
  formatAbsolute(code: string): string;
  formatMax(codes: string[]): string;
  /** The condition that none of `variables` is missing. */
  formatAllPresent(variables: string[]): string;
  /** The condition that at least one of `variables` is not missing. */
  formatAnyPresent(variables: string[]): string;
  /** The equality operator. */
  equals: string;
  /** The literal that is returned when the rule makes no prediction. */
  noPrediction: string;
}

// R and Python both accept \UXXXXXXXX escapes, so the code is ASCII regardless of the gene and class names.
const escapeString = (text: string) =>
  `"${text.replace(/[^ !#-[\]-~]/gu, (character) => `\\U${(character.codePointAt(0) as number).toString(16).padStart(8, "0")}`)}"`;

export const SYNTAX: Record<Language, Syntax> = {
  R: {
    // An R string can hold neither NUL nor a lone surrogate.
    formatString: (text) => escapeString(text.replace(/[\0\p{Cs}]/gu, "�")),
    formatConditional: (condition, thenCode, elseCode) => `(if (${condition}) ${thenCode} else ${elseCode})`,
    formatAbsolute: (code) => `abs(${code})`,
    formatMax: (codes) => `max(${codes.join(", ")})`,
    formatAllPresent: (variables) => variables.map((name) => `!is.na(${name})`).join(" && "),
    formatAnyPresent: (variables) => `!all(is.na(c(${variables.join(", ")})))`,
    equals: "==",
    noPrediction: "NA",
  },
  Python: {
    formatString: escapeString,
    formatConditional: (condition, thenCode, elseCode) => `(${thenCode} if ${condition} else ${elseCode})`,
    formatAbsolute: (code) => `abs(${code})`,
    formatMax: (codes) => `max(${codes.join(", ")})`,
    formatAllPresent: (variables) => variables.map((name) => `${name} is not None`).join(" and "),
    formatAnyPresent: (variables) => `any(g is not None for g in [${variables.join(", ")}])`,
    equals: "==",
    noPrediction: "None",
  },
  Spreadsheet: {
    formatString: (text) => `"${text.replace(/[\p{Cc}\u2028\u2029]/gu, " ").replaceAll('"', '""')}"`,
    formatConditional: (condition, thenCode, elseCode) => `IF(${condition}, ${thenCode}, ${elseCode})`,
    formatAbsolute: (code) => `ABS(${code})`,
    formatMax: (codes) => `MAX(${codes.join(", ")})`,
    formatAllPresent: (variables) =>
      variables.length > 1 ? `COUNT(${variables.join(", ")}) = ${variables.length}` : `ISNUMBER(${variables[0]})`,
    formatAnyPresent: (variables) => `COUNT(${variables.join(", ")}) > 0`,
    equals: "=",
    noPrediction: '"no prediction"',
  },
};

/** Formats `code` minus the constant `value`, without a double sign. */
export const formatDifference = (code: string, value: number) => `${code} ${value < 0 ? "+" : "-"} ${Math.abs(value)}`;

/** Removes a pair of parentheses that encloses all of the R or Python expression `code`. */
export function stripParentheses(code: string): string {
  let depth = 0;
  const isEnclosed = [...code.replace(/"[^"]*"/g, "s").slice(0, -1)].every((character) => {
    depth += Number(character === "(") - Number(character === ")");
    return depth > 0;
  });
  return code.startsWith("(") && isEnclosed ? code.slice(1, -1) : code;
}
