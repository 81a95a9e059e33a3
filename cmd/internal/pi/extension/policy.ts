// Finds the user's choice for a tool. Go does the same in session/selection; this copy is
// for tools that register between two plans, for sub-agents, and for when the child is down.
import type { ToolInfo } from "@earendil-works/pi-coding-agent";

export type Choice = "on" | "off" | "demand" | "ask" | "blocked";

/** A "writer" is a tool that the read-only rule stops. */
export type Verdict = Choice | "writer" | undefined;

interface Rule {
	glob?: string;
	server?: string;
	readOnly?: boolean;
	state?: Choice;
}

export interface Choices {
	names?: Record<string, Choice>;
	rules?: Rule[];
	wereOn?: string[];
}

/** What a choice or a rule can ask about a tool. */
export interface Facts {
	name: string;
	/** Another name under which the user may have chosen for it. */
	alias?: string;
	server?: string;
	builtIn?: boolean;
	readOnly?: boolean;
	/** Whether codemode or a proxy can run it while it is off. */
	reachableWhenOff?: boolean;
}

const READERS = ["read", "grep", "find", "ls"];
const GATEWAYS = ["codemode", "tool_search"];

export function isDeferred({ exposure }: ToolInfo): boolean {
	return exposure === "deferred" || exposure === "codemode";
}

export function factsOf(tool: ToolInfo): Facts {
	const mcp = tool.sourceInfo.path === "builtin:mcp";
	const builtIn = !mcp && tool.sourceInfo.source === "builtin";
	return {
		name: tool.name,
		server: mcp ? (tool.namespace?.aliases?.[0] ?? tool.namespace?.name.replace(/^mcp__/, "")) : undefined,
		builtIn,
		reachableWhenOff: isDeferred(tool),
		readOnly: tool.annotations?.readOnlyHint || (builtIn && READERS.includes(tool.name)),
	};
}

/** Go has checked that the glob is well formed. */
export function globToRegExp(glob: string): RegExp {
	const source = glob.replace(/\[[^\]]+\]|[^\w-]/gu, (part) => {
		if (part === "*") return ".*";
		if (part === "?") return ".";
		return part.startsWith("[") ? part : part.replace(/[$()+.\\\]^{|}]/, "\\$&");
	});
	return new RegExp(`^${source}$`, "s");
}

/** Codemode and tool search are no writers, since they reach only what is left. */
function isWriter(tool: Facts): boolean {
	return !tool.readOnly && !(tool.builtIn && GATEWAYS.includes(tool.name));
}

function compile({ glob, server, readOnly, state }: Rule): (tool: Facts) => Verdict {
	if (readOnly) return (tool) => (isWriter(tool) ? "writer" : undefined);
	if (server) return (tool) => (tool.server === server ? state : undefined);
	const pattern = globToRegExp(glob ?? "");
	return (tool) => (pattern.test(tool.name) ? state : undefined);
}

export class Policy {
	private readonly names: Map<string, Choice>;
	private readonly newestRulesFirst: ((tool: Facts) => Verdict)[];
	private readonly wereOn: Set<string>;
	private readonly readOnly: boolean;
	/** Whether it stops or asks about any call. */
	readonly limits: boolean;

	constructor(readonly choices: Choices) {
		const rules = choices.rules ?? [];
		this.names = new Map(Object.entries(choices.names ?? {}));
		this.newestRulesFirst = rules.map(compile).reverse();
		this.wereOn = new Set(choices.wereOn);
		this.readOnly = rules.some((rule) => rule.readOnly);
		const states = [...this.names.values(), ...rules.map((rule) => (rule.readOnly ? "blocked" : rule.state))];
		this.limits = states.includes("blocked") || states.includes("ask");
	}

	decide(tool: Facts): Verdict {
		const verdict = this.lookUp(tool);
		// Off leaves some tools within reach, and does not hold in sub-agents. Neither may undo read-only.
		return verdict === "off" && this.readOnly && isWriter(tool) ? "writer" : verdict;
	}

	private lookUp(tool: Facts): Verdict {
		const byName = this.names.get(tool.name) ?? this.names.get(tool.alias ?? "");
		if (byName) return byName;
		// Go sees only the name, so the alias counts only where the panel shows that no rule fits.
		const byRule = this.byRule(tool) ?? (tool.alias ? this.byRule({ ...tool, name: tool.alias }) : undefined);
		return byRule ?? (this.wereOn.has(tool.name) ? "on" : undefined);
	}

	private byRule(tool: Facts): Verdict {
		for (const rule of this.newestRulesFirst) {
			const verdict = rule(tool);
			if (verdict) return verdict;
		}
		return undefined;
	}
}
