// Checks that blocks reach sub-agents and pi-mcp-adapter, where that rests on what we do not control.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type ExtensionAPI, type ExtensionContext, getAgentDir, type ToolInfo } from "@earendil-works/pi-coding-agent";
import { ADAPTER, APPROVAL_EVENT, adapterOwned } from "./adapter.ts";
import { REGISTRY, requireGuardInChildren } from "./children.ts";

function sourcesIn(folder: string): string[] {
	return existsSync(folder) ? readdirSync(folder).flatMap((name) => (/\.[jt]s$/.test(name) ? join(folder, name) : [])) : [];
}

export class Reach {
	private readonly hooksFound = new Map<string, boolean>();

	constructor(private readonly pi: ExtensionAPI) {}

	/** Gives a sentence for each route on which a block may not hold. */
	gaps(ctx: ExtensionContext): string[] {
		const gaps: string[] = [];
		const tools = this.pi.getAllTools();
		const ofPiSubagents = tools.find(({ sourceInfo }) => sourceInfo.path.includes("/pi-subagents/"));
		if (ofPiSubagents) {
			const registered = requireGuardInChildren(ctx.sessionManager.getSessionId(), true);
			if (!registered || !this.hasHook(ofPiSubagents, REGISTRY)) {
				gaps.push("Blocks and ask states do not reach the foreground children of this pi-subagents. Block subagent to be safe.");
			}
		} else if (tools.some(({ name }) => name === "subagent") && !this.loadsInEveryPi()) {
			gaps.push(
				"Blocks and ask states may not reach sub-agents, since pairhelm is not installed for every Pi; `pairhelm install pi` does that.",
			);
		}
		const [proxy] = adapterOwned(tools);
		if (proxy && !this.hasHook(proxy, APPROVAL_EVENT)) {
			gaps.push(`Blocks and ask states do not reach the proxy of this ${ADAPTER}. Block its own tools to be safe.`);
		}
		return gaps;
	}

	/** A new Pi gets no -e extensions, and a project's only if it starts there and trusts it. */
	private loadsInEveryPi(): boolean {
		const ours = this.pi.getCommands().find(({ name, source }) => name === "pairhelm" && source === "extension");
		return ours?.sourceInfo.scope === "user" || existsSync(join(getAgentDir(), "extensions", "pairhelm"));
	}

	/** Reports whether the code of a tool's extension still names a hook that we rely on. */
	private hasHook(tool: ToolInfo, hook: string): boolean {
		let found = this.hooksFound.get(hook);
		if (found === undefined) {
			const folder = dirname(tool.sourceInfo.path);
			found = [...sourcesIn(folder), ...sourcesIn(join(folder, "src/shared"))].some((file) => readFileSync(file).includes(hook));
			this.hooksFound.set(hook, found);
		}
		return found;
	}
}
