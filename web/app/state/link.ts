// Converts between a request and a link's query string, whose parameters are the command line's flags.
import { parseGeneList } from "../../engine/methods.ts";
import { DEFAULT_CLASS_METHODS } from "../../engine/settings.ts";
import { groupFlagValues, parseRequest } from "../../request/from-flags.ts";
import type { Request } from "../../request/request.ts";
import { toFlags } from "../../request/to-flags.ts";

/** Returns the query string. Unless `example` is set, it omits every name of a file, column, class, sample or gene. */
export function toQuery({ example, ...request }: Request & { example?: string }): string {
  const { settings } = request;
  const { select, ...optionsWithoutSelector } = settings.options;
  const hasNoGeneList = (key: string) => !key.includes("select=list") && !parseGeneList(key);
  const anonymousRequest: Request = {
    reading: {},
    choices: {},
    settings: {
      ...settings,
      geneList: [],
      excludedGenes: [],
      permuted: settings.permuted.filter(hasNoGeneList),
      bootstrapped: settings.bootstrapped.filter(hasNoGeneList),
      curves: settings.curves.filter(hasNoGeneList),
      housekeeping: [],
      splitColumn: undefined,
      normalise: settings.normalise === "housekeeping" ? "auto" : settings.normalise,
      options: select === "list" ? optionsWithoutSelector : settings.options,
      methods: settings.methods.some(hasNoGeneList) ? settings.methods.filter(hasNoGeneList) : DEFAULT_CLASS_METHODS,
    },
  };
  const pairs = toFlags(example ? request : anonymousRequest).map(([flag, value = "true"]) => [flag, value]);
  return new URLSearchParams([...(example ? [["example", example]] : []), ...pairs]).toString();
}

/**
 * Parses a query string of `toQuery`.
 * @throws An input error if a value is invalid.
 */
export function parseQuery(query: string): { example?: string; request: Request } {
  const pairs = new URLSearchParams(query);
  return { example: pairs.get("example") ?? undefined, request: parseRequest(groupFlagValues(pairs)) };
}
