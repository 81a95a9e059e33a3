// Hands the user's blocks and ask states down to sub-agents, through the environment that they all inherit.
import { existsSync, realpathSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { Limit } from "./blocks.ts";
import { type Choices, type Facts, Policy } from "./policy.ts";

const TOP_PI = "PAIRHELM_TOP_PI";
const LIMITS = "PAIRHELM_LIMITS";
/** Linux starts no program if one variable is longer than 128 KiB. */
const MAX_VARIABLE = 100_000;
export const REGISTRY = "pi-subagents.required-child-extensions.v1";

/** Where a Pi works, and where it has pairhelm. */
export interface Place {
	dir: string;
	program: string;
	/** The files that hold its limits, besides pairhelm's settings and state. */
	ownFiles: string[];
}

/** The choices of one Pi in the chain from the user's own down to this one. */
interface Layer {
	pid: number;
	choices: Choices;
	place?: Place | undefined;
}

function readLayers(): Layer[] {
	const packed = process.env[LIMITS];
	return packed ? JSON.parse(process.getBuiltinModule("node:zlib").inflateSync(Buffer.from(packed, "base64")).toString()) : [];
}

/** Gives what the Pis above this one hand down. A sub-agent inside its parent's process needs that process's too. */
export function inheritance(ownProcessToo: boolean): { policies: Policy[]; places: Place[] } {
	const layers = readLayers().filter(({ pid }) => ownProcessToo || pid !== process.pid);
	return { policies: layers.map(({ choices }) => new Policy(choices)), places: layers.flatMap(({ place }) => place ?? []) };
}

export function inheritedLimit(policies: Policy[], tool: Facts): Limit {
	const verdicts = policies.map((policy) => policy.decide(tool));
	if (verdicts.some(({ offer }) => offer === "blocked" || offer === "writer")) return "blocked";
	return verdicts.some(({ asks }) => asks) ? "ask the parent" : undefined;
}

/** Marks the programs that this Pi starts, and reports whether another Pi started this one. */
export function startedByAnotherPi(): boolean {
	process.env[TOP_PI] ||= String(process.pid);
	return process.env[TOP_PI] !== String(process.pid);
}

/** Reports whether the choices fitted the environment. */
export function handDown(policy: Policy, place: Place | undefined): boolean {
	const layers = readLayers().filter(({ pid }) => pid !== process.pid);
	const { wereOn: _wereOn, ...choices } = policy.choices;
	if (policy.limits) layers.push({ pid: process.pid, choices, place });
	if (layers.length === 0) {
		delete process.env[LIMITS];
		return true;
	}
	const packed = process.getBuiltinModule("node:zlib").deflateSync(JSON.stringify(layers)).toString("base64");
	if (packed.length <= MAX_VARIABLE) process.env[LIMITS] = packed;
	return packed.length <= MAX_VARIABLE;
}

interface Registry {
	version?: number;
	bySession?: Map<string, readonly { id: string; path: string }[]>;
}

/**
 * Has pi-subagents load our guard into its children, which in the foreground load no installed
 * extension. We cannot import its function for that, so this writes to its registry.
 * It reports whether that worked.
 */
export function requireGuardInChildren(session: string, required: boolean): boolean {
	const globals = globalThis as Record<symbol, Registry | undefined>;
	const key = Symbol.for(REGISTRY);
	if (required) globals[key] ??= { version: 1, bySession: new Map() };
	const { version, bySession } = globals[key] ?? {};
	const guard = fileURLToPath(new URL("subagent.ts", import.meta.url));
	if (version !== 1 || !(bySession instanceof Map) || !existsSync(guard)) return false;
	const others = bySession.get(session)?.filter(({ id }) => id !== "pairhelm") ?? [];
	const all = required ? [...others, { id: "pairhelm", path: realpathSync(guard) }] : others;
	if (all.length > 0) bySession.set(session, all);
	else bySession.delete(session);
	return true;
}
