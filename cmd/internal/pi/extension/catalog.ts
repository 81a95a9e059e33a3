// Reads Pi's tools and their use, for Go to make sense of.
import type { ExtensionAPI, ExtensionContext, ToolInfo } from "@earendil-works/pi-coding-agent";
import { type Adapter, type AdapterTool, usualName } from "./adapter.ts";

const INVENTORY = "@async23/pi-mcp-control/tool-inventory";

const FIRED = "pairhelm-rule-fired";

/** Notes on the branch that a rule on arguments has decided a call. */
export function noteFired(pi: ExtensionAPI, rule: string): void {
	pi.appendEntry(FIRED, rule);
}

export interface Inventory {
	snapshots: unknown[];
	ask(): void;
	onSnapshot?: () => void;
}

/** Keeps the latest snapshots of the MCP Tool Inventory, for Go to judge. */
export function watchInventory(pi: ExtensionAPI): Inventory {
	const inventory: Inventory = { snapshots: [], ask: () => pi.events.emit(`${INVENTORY}/v1/request`, { protocol: INVENTORY, version: 1 }) };
	pi.events.on(`${INVENTORY}/v1/snapshot`, (snapshot) => {
		try {
			inventory.snapshots = [...inventory.snapshots.slice(-7), JSON.parse(JSON.stringify(snapshot))];
		} catch {
			// What is not JSON is no valid snapshot, and those are passed over.
			return;
		}
		inventory.onSnapshot?.();
	});
	inventory.ask();
	return inventory;
}

/** Pairs each tool's name with its server's, the newest snapshot last. */
export function serversInInventory({ snapshots }: Inventory): (readonly [string, string])[] {
	type Item = { toolName?: string; source?: { serverName?: string } } | null;
	const items = snapshots.flatMap((snapshot) => (snapshot as { tools?: Item[] } | null)?.tools ?? []);
	return items.flatMap((item) => (item?.toolName && item.source?.serverName ? [[item.toolName, item.source.serverName] as const] : []));
}

export function firstPrompt(ctx: ExtensionContext): string | undefined {
	for (const item of ctx.sessionManager.getBranch()) {
		if (item.type !== "message" || item.message.role !== "user") continue;
		const { content } = item.message;
		return (typeof content === "string" ? content : content.map((part) => (part.type === "text" ? part.text : "")).join(" ")).slice(0, 200);
	}
	return undefined;
}

function same(a: ToolInfo, b: ToolInfo | undefined): boolean {
	return a.name === b?.name && a.exposure === b.exposure && a.description === b.description && a.parameters === b.parameters;
}

export class Catalog {
	private tools: ToolInfo[] = [];
	private adapterTools: AdapterTool[] | undefined;
	private revision = 1;
	private sent: { name?: string; function?: { name?: string } }[] = [];

	constructor(
		private readonly pi: ExtensionAPI,
		private readonly ctx: ExtensionContext,
		private readonly adapter: Adapter,
		private readonly unlisted: (name: string) => boolean,
	) {
		pi.on("before_provider_request", ({ payload }) => {
			const tools = (payload as { tools?: unknown } | null)?.tools;
			this.sent = Array.isArray(tools) ? tools : [];
		});
	}

	/** Leaves out the definitions, which can run to megabytes, if Go has their revision. */
	read(known: number): object {
		const tools = this.pi.getAllTools().filter((tool) => !this.unlisted(tool.name));
		const adapterTools = this.adapter.tools(tools);
		const sameTools = tools.length === this.tools.length && tools.every((tool, i) => same(tool, this.tools[i]));
		if (!sameTools || adapterTools !== this.adapterTools) this.revision++;
		this.tools = tools;
		this.adapterTools = adapterTools;
		const fresh = firstPrompt(this.ctx) === undefined;
		return {
			revision: this.revision,
			...(known === this.revision ? {} : { tools: tools.map((tool) => ({ ...tool, outputSchema: undefined })), adapterTools }),
			fresh,
			contextTokens: fresh ? 0 : Math.round(this.ctx.getContextUsage()?.tokens ?? 0),
			calls: Object.fromEntries(this.calls()),
			fired: Object.fromEntries(this.fired()),
			sentBytes: Object.fromEntries(this.sent.map((tool) => [tool.function?.name ?? tool.name, Buffer.byteLength(JSON.stringify(tool))])),
		};
	}

	private fired(): Map<string, number> {
		const fired = new Map<string, number>();
		for (const item of this.ctx.sessionManager.getBranch()) {
			if (item.type === "custom" && item.customType === FIRED) fired.set(String(item.data), (fired.get(String(item.data)) ?? 0) + 1);
		}
		return fired;
	}

	private calls(): Map<string, number> {
		const calls = new Map<string, number>();
		for (const item of this.ctx.sessionManager.getBranch()) {
			if (item.type !== "message" || item.message.role !== "toolResult") continue;
			const { toolName, nestedCalls, details } = item.message;
			// A patch calls edit only to consult its guards.
			const nested = toolName === "apply_patch_codex" ? [] : (nestedCalls?.calls.map((call) => call.name) ?? []);
			const { mode, server, tool } = (details ?? {}) as Record<string, unknown>;
			const proxied = mode === "call" && typeof server === "string" && typeof tool === "string" ? [usualName(server, tool)] : [];
			for (const name of [toolName, ...nested, ...proxied]) calls.set(name, (calls.get(name) ?? 0) + 1);
		}
		return calls;
	}
}
