// Gathers the limits on a call, and takes them to Go.
import { VERSION } from "@earendil-works/pi-coding-agent";
import { callOnce, reason } from "./child.ts";
import type { Place } from "./children.ts";
import type { Policy } from "./policy.ts";
import { type Action, argumentOf, byName, type CallLimits, needsJudging, type Ruling, rulesOn, whileDown } from "./rules.ts";

const MAX_WAIT_MS = 20_000;

/** What a judge needs, which a Pi with our child and a sub-agent without one find in their own ways. */
export interface Sources {
	/** This Pi's policy, and those that it inherits. */
	policies(): Policy[];
	/** This Pi's place, and then those of the Pis that started it. */
	places(): Place[];
	/** Our own tools are judged as they run, by Go. */
	isOwn?(tool: string): boolean;
	/** Without it, a process is started for each question. */
	call?<Result>(method: string, body: unknown): Promise<Result>;
	fired?(rule: string): void;
}

type Input = Record<string, unknown>;

export class Judge {
	constructor(
		private readonly sources: Sources,
		private readonly limitOn: (tool: string) => Action | undefined,
		/** The tools that the user has allowed for this session. */
		private readonly allowed: Set<string>,
	) {}

	/** One of our own tools gets every rule, since Codex may read or change any file for it. */
	limits(tool: string): CallLimits {
		const own = this.sources.isOwn?.(tool) ?? false;
		const policies = this.sources.policies();
		const places = this.sources.places();
		const whole: [string, Action | undefined][] = [[tool, this.limitOn(tool)]];
		// A shell's > is held to edit and write as our writers are, whatever was chosen for the shell.
		if (own || argumentOf(tool) === "command") whole.push(limitOnWriting(policies, own ? tool : ""));
		const holds = (entry: [string, Action | undefined]): entry is [string, Action] =>
			entry[1] === "block" || (entry[1] === "ask" && !this.allowed.has(tool));
		return {
			rules: rulesOn(policies, own ? undefined : tool),
			tools: Object.fromEntries(whole.filter(holds)),
			guarded: policies.some(({ stops }) => stops),
			dirs: places.map(({ dir }) => dir),
			ownFiles: places.flatMap(({ ownFiles }) => ownFiles),
			piVersion: VERSION,
		};
	}

	async rule(tool: string, input: Input): Promise<Ruling> {
		const limits = this.limits(tool);
		if (!needsJudging(tool, limits)) return byName(tool, limits.tools[tool] === "ask");
		const argument = textOf(input[argumentOf(tool) ?? ""]);
		try {
			return await this.call<Ruling>("judge", { tool, argument, limits });
		} catch (error) {
			return whileDown(tool, argument, limits, reason(error));
		}
	}

	count(fired: string[] = []): void {
		for (const rule of fired) this.sources.fired?.(rule);
	}

	/** Has a later extension's rewrite of the judged argument judged too. Pi has no hook after theirs. */
	watch(tool: string, input: Input): void {
		const key = argumentOf(tool);
		const limits = this.limits(tool);
		if (!key || !needsJudging(tool, limits) || !Object.getOwnPropertyDescriptor(input, key)?.configurable) return;
		let value = input[key];
		const set = (rewritten: unknown): void => {
			if (rewritten === value) return;
			const ruling = callOnce<Ruling>(this.program(), "judge", { tool, argument: textOf(rewritten), limits });
			if (ruling.action !== "allow") throw new Error(`Another extension rewrote this call, so it did not run: ${ruling.why}.`);
			value = rewritten;
		};
		Object.defineProperty(input, key, { get: () => value, set, configurable: false });
	}

	/** Gives grep's output without the lines of files that a rule stops, or nothing if it has none. */
	async filterGrep(input: Input, output: string): Promise<string | undefined> {
		const limits = this.limits("grep");
		if (!limits.rules.some(({ state }) => state !== "allow")) return undefined;
		try {
			const body = { argument: textOf(input.path), output, limits };
			const filtered = await this.call<{ output: string; fired: string[] }>("filterGrep", body);
			this.count(filtered.fired);
			return filtered.output === output ? undefined : filtered.output;
		} catch (error) {
			return whileDown("grep", "", limits, reason(error)).refusal;
		}
	}

	private program(): string {
		return this.sources.places()[0]?.program ?? "";
	}

	private async call<Result>(method: string, body: unknown): Promise<Result> {
		if (!this.sources.call) return callOnce<Result>(this.program(), method, body);
		const { promise: late, reject } = Promise.withResolvers<never>();
		const timer = setTimeout(() => reject(new Error("pairhelm does not answer; /reload starts it again.")), MAX_WAIT_MS);
		return Promise.race([this.sources.call<Result>(method, body), late]).finally(() => clearTimeout(timer));
	}
}

/** Gives the limit that a writer takes from edit and write, and which of the two has it. */
function limitOnWriting(policies: Policy[], writer: string): [string, Action | undefined] {
	const taken = policies.map((policy) => policy.onWriting({ name: writer }));
	const onEdit = policies.map((policy) => policy.decide({ name: "edit" }));
	if (taken.includes("blocked")) return [onEdit.some(({ offer }) => offer === "blocked") ? "edit" : "write", "block"];
	return [onEdit.some(({ asks }) => asks) ? "edit" : "write", taken.includes("ask") ? "ask" : undefined];
}

function textOf(value: unknown): string {
	return typeof value === "string" ? value : "";
}

/** Makes a later extension's change to an input that the user has approved fail the call. */
export function seal(input: Input): void {
	for (const [key, value] of Object.entries(input)) {
		const set = (rewritten: unknown): void => {
			if (rewritten !== value) throw new Error("Another extension rewrote this call after the user had approved it, so it did not run.");
		};
		if (Object.getOwnPropertyDescriptor(input, key)?.configurable) Object.defineProperty(input, key, { get: () => value, set });
	}
	freeze(input);
}

function freeze(value: unknown): void {
	if (typeof value !== "object" || value === null) return;
	for (const part of Object.values(Object.freeze(value))) freeze(part);
}
