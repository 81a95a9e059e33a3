// Finds the user's choice for a tool. Go does the same in session/selection; this copy is
// for tools that register between two plans, for sub-agents, and for when the child is down.
import type { ToolInfo } from "@earendil-works/pi-coding-agent";

export type Choice = "on" | "off" | "demand" | "ask" | "blocked" | "allow";

export interface Rule {
	glob?: string;
	server?: string;
	readOnly?: boolean;
	/** A rule on arguments, which only Go can judge. */
	call?: string;
	state?: Choice;
}

/** See Choices in session/selection. */
export interface Choices {
	names?: Record<string, Choice>;
	rules?: Rule[];
	wereOn?: string[];
	beneath?: Record<string, Choice>;
	fromPreset?: string[];
	kept?: string[];
	default?: Choices;
	lifted?: string[];
}

export interface Verdict {
	/** How the tool is offered, if not as Pi has it. A "writer" is a tool that the read-only rule stops. */
	offer?: "on" | "off" | "demand" | "blocked" | "writer" | undefined;
	asks?: boolean;
	/** The rule that gave the offer. */
	rule?: Rule;
}

/** What a choice or a rule can ask about a tool. */
export interface Facts {
	name: string;
	/** Another name under which the user may have chosen for it. */
	alias?: string;
	server?: string;
	builtIn?: boolean;
	deferred?: boolean;
	readOnly?: boolean;
	/** Whether codemode or a proxy can run it while it is not active. */
	reachableWhenInactive?: boolean;
}

const READERS = ["read", "grep", "find", "ls"];
const GATEWAYS = ["codemode", "tool_search"];
const SKILL = "skill:";
/** The tools whose blocks and asks one of ours takes. See session/selection/followers.go. */
const LEADERS = new Map([
	["web_fetch_codex", ["web_fetch"]],
	["web_search_codex", ["web_search"]],
]);
/** Our writers take theirs only when they are about to change files. */
const LEADERS_OF_WRITERS = ["edit", "write"];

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
		deferred: isDeferred(tool),
		reachableWhenInactive: isDeferred(tool),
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

function subjectOf({ glob, server, readOnly, call }: Rule): string {
	if (readOnly) return "read-only";
	return server ? `server ${server}` : (call ?? glob ?? "");
}

interface Matcher {
	rule: Rule;
	fits(tool: Facts): boolean;
}

function compile(rule: Rule): Matcher {
	const { glob = "", server, readOnly } = rule;
	if (readOnly) return { rule, fits: (tool) => isWriter(tool) && !tool.name.startsWith(SKILL) };
	if (server) return { rule, fits: (tool) => tool.server === server };
	const pattern = globToRegExp(glob);
	return { rule, fits: ({ name }) => name.startsWith(SKILL) === glob.startsWith(SKILL) && pattern.test(name) };
}

/** The latest rule that fits decides. Below one that asks, the latest that does not still says how the tool is offered. */
function byRules(newestFirst: Matcher[], tool: Facts): Verdict {
	let asks = false;
	for (const { rule, fits } of newestFirst) {
		if (!fits(tool)) continue;
		if (rule.readOnly) return { offer: "writer", asks, rule };
		if (rule.state === "ask") asks = true;
		else if (rule.state !== "allow" && !(asks && rule.state === "blocked")) return { offer: rule.state, asks, rule };
	}
	return { asks };
}

/** One set of choices: a session's own, or its default's. */
class Layer {
	readonly names: Map<string, Choice>;
	private readonly beneath: Map<string, Choice>;
	private readonly kept: Set<string>;
	private readonly wereOn: Set<string>;
	private readonly rules: Matcher[];
	private readonly presetRules: Matcher[];
	private readonly readOnly: boolean;

	constructor(choices: Choices) {
		const rules = choices.rules?.filter(({ call }) => !call) ?? [];
		this.names = new Map(Object.entries(choices.names ?? {}));
		this.beneath = new Map(Object.entries(choices.beneath ?? {}));
		this.kept = new Set(choices.kept);
		this.wereOn = new Set(choices.wereOn);
		const withBeneath = rules.flatMap((rule) => {
			const state = rule.state === "ask" ? this.beneath.get(subjectOf(rule)) : undefined;
			return state ? [{ ...rule, state }, rule] : [rule];
		});
		this.rules = withBeneath.map(compile).reverse();
		this.presetRules = this.rules.filter(({ rule }) => choices.fromPreset?.includes(subjectOf(rule)));
		this.readOnly = rules.some((rule) => rule.readOnly);
	}

	/** Gives the name under which there is a choice for the tool. */
	nameOf({ name, alias }: Facts): string | undefined {
		return [name, alias].find((candidate) => this.names.has(candidate ?? ""));
	}

	has(other: Rule | undefined): boolean {
		return other !== undefined && this.rules.some(({ rule }) => subjectOf(rule) === subjectOf(other) && rule.state === other.state);
	}

	decide(tool: Facts, name: string | undefined): Verdict {
		const verdict = name ? this.byName(tool, name) : this.byRules(tool);
		// Off does not hold in sub-agents or against other extensions, and must not undo read-only that way.
		const stoppedToo = verdict.offer === "off" && this.readOnly && isWriter(tool) && !tool.name.startsWith(SKILL);
		if (!stoppedToo) return verdict;
		return { ...verdict, offer: "writer", rule: tool.reachableWhenInactive ? { readOnly: true } : verdict.rule };
	}

	private byName(tool: Facts, name: string): Verdict {
		const choice = this.names.get(name);
		if (choice !== "ask") return { offer: choice === "allow" ? undefined : choice };
		const ofPreset = this.kept.has(name) ? byRules(this.presetRules, tool) : {};
		if (ofPreset.offer && ofPreset.offer !== "on" && ofPreset.offer !== "demand") return { ...ofPreset, asks: true };
		const beneath = this.beneath.get(name) ?? byRules(this.rules, tool).offer;
		if (beneath === "on" || beneath === "demand") return { offer: beneath, asks: true };
		return { offer: tool.deferred ? undefined : "on", asks: true };
	}

	private byRules(tool: Facts): Verdict {
		let verdict = byRules(this.rules, tool);
		// Go sees only the name, so the alias counts only where the panel shows that no rule fits.
		if (!verdict.offer && !verdict.asks && tool.alias) verdict = byRules(this.rules, { ...tool, name: tool.alias });
		return !verdict.offer && this.wereOn.has(tool.name) ? { ...verdict, offer: "on" } : verdict;
	}
}

export class Policy {
	private readonly own: Layer;
	private readonly defaults: Layer | undefined;
	private readonly lifted: Set<string>;
	/** The rules on arguments that hold, the default's included. */
	readonly callRules: Rule[];
	/** Whether it blocks or asks about any call. */
	readonly stops: boolean;
	/** Whether it has anything to say of a call. */
	readonly limits: boolean;
	/** Whether it switches anything off. */
	readonly switchesOff: boolean;

	constructor(readonly choices: Choices) {
		this.own = new Layer(choices);
		this.lifted = new Set(choices.lifted);
		const held = choices.default?.rules?.filter((rule) => !this.lifted.has(subjectOf(rule))) ?? [];
		this.defaults = choices.default && new Layer({ ...choices.default, rules: held });
		const rules = [...(choices.rules ?? []), ...held];
		this.callRules = rules.filter(({ call }) => call);

		const heldNames = Object.entries(choices.default?.names ?? {}).flatMap(([name, choice]) => (this.lifted.has(name) ? [] : choice));
		const states = [...this.own.names.values(), ...heldNames, ...rules.map(({ state }) => state)];
		const readOnly = choices.rules?.some((rule) => rule.readOnly) ?? false;
		this.stops = readOnly || states.includes("blocked") || states.includes("ask");
		this.limits = this.stops || this.callRules.length > 0;
		this.switchesOff = [...states, ...Object.values(choices.beneath ?? {})].includes("off");
	}

	decide(tool: Facts): Verdict {
		const verdict = this.withDefault(tool);
		const taken = this.takenFrom(LEADERS.get(tool.name) ?? [], tool);
		if (taken === "blocked") return { offer: "blocked" };
		return taken === "ask" ? { ...verdict, asks: true } : verdict;
	}

	/** Gives what holds for one of our writers when it is about to change files. */
	onWriting(writer: Facts): "blocked" | "ask" | undefined {
		return this.takenFrom(LEADERS_OF_WRITERS, writer);
	}

	/** Gives the strictest block or ask of some tools, unless the user chose for their follower by name. */
	private takenFrom(leaders: string[], follower: Facts): "blocked" | "ask" | undefined {
		if (leaders.length === 0 || this.own.nameOf(follower)) return undefined;
		const verdicts = leaders.map((name) =>
			this.defaults?.nameOf(follower) ? this.own.decide({ name }, this.own.nameOf({ name })) : this.withDefault({ name }),
		);
		if (verdicts.some(({ offer }) => offer === "blocked")) return "blocked";
		return verdicts.some(({ asks }) => asks) ? "ask" : undefined;
	}

	private withDefault(tool: Facts): Verdict {
		const ownName = this.own.nameOf(tool);
		const own = this.own.decide(tool, ownName);
		if (!this.defaults || this.lifted.has(ownName ?? "")) return own;
		const nameThere = this.lifted.has(tool.name) ? undefined : this.defaults.nameOf(tool);
		const held = this.defaults.decide(tool, nameThere);
		// Where the default names the tool, that wins over the rules that the session took from it.
		const namedAsk = nameThere !== undefined && !ownName && held.asks && !held.rule;
		if (namedAsk && !own.asks && (!own.offer || this.defaults.has(own.rule))) return held;
		if (own.offer === "blocked" || held.offer === "blocked") return { offer: "blocked" };
		return held.asks ? { ...own, asks: true } : own;
	}
}
