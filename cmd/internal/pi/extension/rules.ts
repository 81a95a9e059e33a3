// Has Go judge a call by the user's rules on arguments. All that is decided here is which calls
// Go must see, and what becomes of them while it is down.
import type { Policy, Rule } from "./policy.ts";

export type Action = "allow" | "ask" | "block";

/** See limits in rules.go. */
export interface CallLimits {
	rules: Rule[];
	tools: Record<string, Action>;
	guarded: boolean;
	dirs: string[];
	ownFiles: string[];
	piVersion: string;
}

/** See ruling in rules.go. */
export interface Ruling {
	action: Action;
	refusal?: string;
	why?: string;
	fired?: string[];
	wholeTool?: boolean;
	always?: string[];
	file?: string;
}

const COMMAND = { argument: "command", kinds: ["bash", "read", "edit"] };
const READER = { argument: "path", kinds: ["read"] };
const WRITER = { argument: "path", kinds: ["edit"] };
const FETCHER = { argument: "url", kinds: ["web_fetch"] };
/** The argument that rules are about, and their kinds. See Kinds in session/rules. */
const COVERED = new Map([
	["bash", COMMAND],
	["powershell", COMMAND],
	["read", READER],
	["grep", READER],
	["find", READER],
	["ls", READER],
	["edit", WRITER],
	["write", WRITER],
	["web_fetch", FETCHER],
	["web_fetch_codex", FETCHER],
]);

export function argumentOf(tool: string): string | undefined {
	return COVERED.get(tool)?.argument;
}

/** Gives the rules that are about a tool's arguments, or with no tool all of them. */
export function rulesOn(policies: Policy[], tool?: string): Rule[] {
	const all = policies.flatMap(({ callRules }) => callRules);
	if (tool === undefined) return all;
	const kinds = COVERED.get(tool)?.kinds ?? [];
	return all.filter(({ call = "" }) => kinds.includes(call.slice(0, call.indexOf("(")).trim()));
}

/** Reports whether the tool could lift the user's limits, or change the files that hold them. */
function reachesOwnFiles(tool: string, { guarded }: CallLimits): boolean {
	return guarded && (COVERED.get(tool)?.kinds.includes("edit") ?? false);
}

/** Reports whether the call's argument can make a difference. */
export function needsJudging(tool: string, limits: CallLimits): boolean {
	const couldStop = limits.rules.some(({ state }) => state !== "allow") || reachesOwnFiles(tool, limits);
	return COVERED.has(tool) && (couldStop || limits.tools[tool] === "ask");
}

/** Goes by the limit on the whole tool alone. */
export function byName(tool: string, asks: boolean): Ruling {
	if (!asks) return { action: "allow" };
	const refusal = `The user must allow each call of ${tool}, and there is no UI to ask in, so the call was refused. Go on without it.`;
	return { action: "ask", wholeTool: true, refusal };
}

/** Refuses whatever a rule could stop. */
export function whileDown(tool: string, argument: string, limits: CallLimits, cause: string): Ruling {
	const rule = limits.rules.find(({ state }) => state !== "allow");
	const mayLiftLimits = reachesOwnFiles(tool, limits) && argument.includes("pairhelm");
	if (!rule && !mayLiftLimits) return byName(tool, limits.tools[tool] === "ask");
	const which = rule ? `rules, such as ${rule.call},` : "limits";
	return { action: "block", refusal: `The call was refused, since the user's ${which} could not be checked: ${cause}` };
}
