// Holds Pi to the branch's saved selection. Pi's hooks for that are synchronous and must
// work while the child is down, so this much lives here; Go decides the rest.
import { type ExtensionAPI, type ExtensionContext, parseArgs, type ToolLoadout } from "@earendil-works/pi-coding-agent";
import type { Child } from "./child.ts";

const ENTRY = "tool-control-selection";
const INVENTORY = "@async23/pi-mcp-control/tool-inventory";
/** Never declared. Pi calls its hook whenever a tool is registered or switched, and tells nobody else. */
const CARRIER = "pairhelm_selection";

interface Entry {
	version: 1;
	inactiveToolNames: string[];
	blockedToolNames?: string[];
	activeToolNames?: string[];
}

interface Plan {
	branch: string;
	add: string[];
	remove: string[];
	save?: Entry;
	off: string[];
	on: string[];
}

interface Inventory {
	snapshots: unknown[];
	ask(): void;
	onSnapshot?: () => void;
}

/** Keeps the latest snapshots of the MCP Tool Inventory, for Go to judge. */
export function watchInventory(pi: ExtensionAPI): Inventory {
	const inventory: Inventory = { snapshots: [], ask: () => pi.events.emit(`${INVENTORY}/v1/request`, { protocol: INVENTORY, version: 1 }) };
	pi.events.on(`${INVENTORY}/v1/snapshot`, (snapshot) => {
		inventory.snapshots = [...inventory.snapshots.slice(-7), JSON.parse(JSON.stringify(snapshot ?? null))];
		inventory.onSnapshot?.();
	});
	inventory.ask();
	return inventory;
}

function isEntry(data: unknown): data is Entry {
	const isNames = (list: unknown): boolean => Array.isArray(list) && list.every((name) => typeof name === "string");
	const entry = data as Partial<Entry> | null | undefined;
	return (
		entry?.version === 1 &&
		isNames(entry.inactiveToolNames) &&
		isNames(entry.blockedToolNames ?? []) &&
		isNames(entry.activeToolNames ?? [])
	);
}

function blockNotice(names: string[]): string {
	return `The user has blocked ${names.join(", ")}. A blocked tool does not run, however it is called; go on without it, or ask the user.`;
}

export class Selection {
	/** Whether Go has restored this branch. A new child must not undo what happened since. */
	restored = false;
	private readonly flags;
	private readonly startup: { inactive: string[]; entry: Entry | undefined };
	private entry: Entry | undefined;
	private moves = 0;
	private blocked = new Set<string>();
	/** What becomes of a tool when it is offered anew, and the tools for which that is due. */
	private onArrival = new Map<string, boolean>();
	private readonly due = new Map<string, boolean>();
	private offered = new Set<string>();
	private readonly everOffered = new Set<string>();
	private sent: unknown;
	private queued = false;
	private stopped = false;
	private announce = (): void => {};

	constructor(
		private readonly pi: ExtensionAPI,
		private readonly ctx: ExtensionContext,
		private readonly inventory: Inventory,
	) {
		const { tools, noTools, noBuiltinTools } = parseArgs(process.argv.slice(2));
		this.flags = { tools, noTools, noBuiltinTools };
		this.startup = { inactive: [], entry: this.savedEntry() };
	}

	follow(child: Child, own: string[], warn: (error: unknown) => void): void {
		const { pi } = this;
		Object.assign(child.methods, { snapshot: () => this.snapshot(own), select: (plan: Plan) => this.select(plan) });
		let timer: NodeJS.Timeout | undefined;
		this.announce = () => {
			clearTimeout(timer);
			timer = setTimeout(() => child.notify("changed", this.offered.size), 30).unref();
		};
		let settled: Promise<unknown> | undefined;
		this.inventory.onSnapshot = () => {
			settled = child.call("reconnect").catch(warn);
		};
		pi.registerTool({
			name: CARRIER,
			label: "pairhelm",
			description: "Keeps the user's tool selection. It does nothing when called.",
			parameters: { type: "object", properties: {} },
			exposure: "model-only",
			prepareLoadout: (loadout) => ({ hiddenDeclarations: this.observe(loadout) }),
			execute: async () => ({ content: [], details: undefined }),
		});
		this.arrive();
		pi.on("session_tree", async () => {
			this.moves++;
			this.arrive();
			await child.call("restore").catch(warn);
		});
		pi.on("before_agent_start", async () => {
			await Promise.all([settled, child.ready().catch(warn)]);
			this.enforce();
		});
		// Another extension can switch the carrier off, and --tools leaves it out.
		pi.on("turn_end", () => this.enforce());
		pi.on("before_provider_request", ({ payload }) => {
			this.sent = (payload as { tools?: unknown } | null)?.tools;
		});
		this.guardBlocked();
	}

	stop(): void {
		this.stopped = true;
	}

	firstPrompt(): string | undefined {
		for (const item of this.ctx.sessionManager.getBranch()) {
			if (item.type !== "message" || item.message.role !== "user") continue;
			const { content } = item.message;
			return (typeof content === "string" ? content : content.map((part) => (part.type === "text" ? part.text : "")).join(" ")).slice(
				0,
				200,
			);
		}
		return undefined;
	}

	private guardBlocked(): void {
		const { pi } = this;
		pi.on("tool_call", ({ toolName }) => (this.blocked.has(toolName) ? { block: true, reason: blockNotice([toolName]) } : undefined));
		pi.on("context_with_system", ({ messages }) => {
			if (this.blocked.size === 0) return undefined;
			const allowed = <Tool extends { name: string }>(tools: Tool[]): Tool[] => tools.filter((tool) => !this.blocked.has(tool.name));
			for (const message of messages) {
				if (message.role !== "system") continue;
				if (message.toolsAdded) message.toolsAdded = allowed(message.toolsAdded);
				if (message.toolsRemoved) message.toolsRemoved = allowed(message.toolsRemoved);
			}
			return { messages };
		});
		// Pi would only say that the tool is not found, or that tool search has loaded it.
		pi.on("message_end", ({ message }) => {
			if (message.role !== "toolResult" || !this.blocked.has(message.toolName)) return undefined;
			return { message: { ...message, content: [{ type: "text", text: blockNotice([message.toolName]) }] } };
		});
		pi.on("tool_result", ({ toolName, input, content }) => {
			if (toolName !== "tool_search" && toolName !== "codemode") return undefined;
			const texts = toolName === "codemode" ? Object.values(input) : content.map((part) => (part.type === "text" ? part.text : ""));
			const words = new Set(texts.join(" ").match(/[\w-]+/g));
			const named = [...this.blocked].filter((name) => words.has(name));
			return named.length > 0 ? { content: [...content, { type: "text", text: blockNotice(named) }] } : undefined;
		});
	}

	private savedEntry(): Entry | undefined {
		return this.ctx.sessionManager
			.getBranch()
			.map((item) => (item.type === "custom" && item.customType === ENTRY ? item.data : undefined))
			.findLast(isEntry);
	}

	/** Takes up the branch's entry. What Pi's flags leave of it is for Go to say. */
	private arrive(): void {
		this.restored = false;
		this.entry = this.savedEntry();
		const flagged = Object.values(this.flags).some(Boolean);
		this.hold(flagged ? [] : (this.entry?.inactiveToolNames ?? []), []);
		this.offered.clear();
		this.enforce();
		this.inventory.ask();
	}

	private hold(off: string[], on: string[]): void {
		this.blocked = new Set(this.entry?.blockedToolNames);
		this.onArrival = new Map([...off.map((name) => [name, false] as const), ...on.map((name) => [name, true] as const)]);
		this.due.clear();
	}

	private branch(): string {
		return `${this.ctx.sessionManager.getSessionId()}/${this.moves}`;
	}

	private select(plan: Plan): void {
		if (plan.branch !== this.branch()) throw new Error("Pi is on another branch now, so nothing was applied");
		if (plan.save) {
			this.pi.appendEntry(ENTRY, plan.save);
			this.entry = plan.save;
		}
		this.hold(plan.off, plan.on);
		for (const name of plan.add) this.due.set(name, true);
		for (const name of plan.remove) this.due.set(name, false);
		this.enforce();
		this.restored = true;
	}

	/** Gives the declarations to hide until the set can be changed, which is not from inside this hook. */
	private observe(loadout: ToolLoadout): string[] {
		this.notice(
			loadout.registered.map(({ name }) => ({ name, exposure: loadout.getExposure(name) })),
			new Set(loadout.declared.map((tool) => tool.name)),
		);
		if (!this.queued) queueMicrotask(() => this.enforce());
		this.queued = true;
		return [CARRIER, ...this.blocked, ...[...this.due].flatMap(([name, on]) => (on ? [] : name))];
	}

	private notice(tools: { name: string; exposure: string }[], active: Set<string>): void {
		const before = this.offered;
		this.offered = new Set(tools.flatMap((tool) => (tool.exposure === "hidden" ? [] : tool.name)));
		for (const name of this.offered) {
			if (before.has(name)) continue;
			const on = this.onArrival.get(name);
			if (on !== undefined && !this.due.has(name)) this.due.set(name, on);
			if (!this.everOffered.has(name) && !active.has(name)) this.startup.inactive.push(name);
			this.everOffered.add(name);
		}
	}

	private enforce(): void {
		this.queued = false;
		if (this.stopped) return;
		const active = new Set(this.pi.getActiveTools());
		this.notice(this.pi.getAllTools(), active);
		const wanted = new Set(active);
		for (const [name, on] of [...this.due, [CARRIER, true] as const]) {
			if (!on) wanted.delete(name);
			else if (this.offered.has(name)) wanted.add(name);
		}
		for (const name of this.blocked) wanted.delete(name);
		this.due.clear();
		if (wanted.symmetricDifference(active).size > 0) this.pi.setActiveTools([...wanted]);
		this.announce();
	}

	private snapshot(own: string[]): unknown {
		const calls = new Map<string, number>();
		for (const item of this.ctx.sessionManager.getBranch()) {
			const message = item.type === "message" ? item.message : undefined;
			if (message?.role !== "toolResult") continue;
			for (const name of [message.toolName, ...(message.nestedCalls?.calls.map((call) => call.name) ?? [])])
				calls.set(name, (calls.get(name) ?? 0) + 1);
		}
		const sent: { name?: string; function?: { name?: string } }[] = Array.isArray(this.sent) ? this.sent : [];
		return {
			branch: this.branch(),
			fresh: this.firstPrompt() === undefined,
			tools: this.pi.getAllTools().flatMap((tool) => (tool.name === CARRIER ? [] : { ...tool, outputSchema: undefined })),
			active: this.pi.getActiveTools(),
			own,
			entry: this.entry,
			startup: this.startup,
			inventories: this.inventory.snapshots,
			calls: Object.fromEntries(calls),
			sentBytes: Object.fromEntries(sent.map((tool) => [tool.function?.name ?? tool.name, Buffer.byteLength(JSON.stringify(tool))])),
			flags: this.flags,
		};
	}
}
