// Reads Pi's tools and their use, for Go to make sense of.
import type { ExtensionAPI, ExtensionContext, ToolInfo } from "@earendil-works/pi-coding-agent";

const INVENTORY = "@async23/pi-mcp-control/tool-inventory";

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
	private revision = 1;
	private sent: { name?: string; function?: { name?: string } }[] = [];

	constructor(
		private readonly pi: ExtensionAPI,
		private readonly ctx: ExtensionContext,
		private readonly unlisted: string,
	) {
		pi.on("before_provider_request", ({ payload }) => {
			const tools = (payload as { tools?: unknown } | null)?.tools;
			this.sent = Array.isArray(tools) ? tools : [];
		});
	}

	/** Leaves out the definitions, which can run to megabytes, if Go has their revision. */
	read(known: number): object {
		const tools = this.pi.getAllTools().filter((tool) => tool.name !== this.unlisted);
		if (tools.length !== this.tools.length || !tools.every((tool, i) => same(tool, this.tools[i]))) this.revision++;
		this.tools = tools;
		return {
			revision: this.revision,
			tools: known === this.revision ? undefined : tools.map((tool) => ({ ...tool, outputSchema: undefined })),
			active: this.pi.getActiveTools(),
			fresh: firstPrompt(this.ctx) === undefined,
			calls: Object.fromEntries(this.calls()),
			sentBytes: Object.fromEntries(this.sent.map((tool) => [tool.function?.name ?? tool.name, Buffer.byteLength(JSON.stringify(tool))])),
		};
	}

	private calls(): Map<string, number> {
		const calls = new Map<string, number>();
		for (const item of this.ctx.sessionManager.getBranch()) {
			if (item.type !== "message" || item.message.role !== "toolResult") continue;
			const { toolName, nestedCalls } = item.message;
			for (const name of [toolName, ...(nestedCalls?.calls.map((call) => call.name) ?? [])]) calls.set(name, (calls.get(name) ?? 0) + 1);
		}
		return calls;
	}
}
