// Holds Pi to the branch's saved selection. Pi's hooks for that are synchronous and must
// work while the child is down, so this much lives here; Go decides the rest.
import { type ExtensionAPI, type ExtensionContext, parseArgs, type ToolLoadout } from "@earendil-works/pi-coding-agent";
import { guardBlocked } from "./blocks.ts";
import { Catalog, type Inventory } from "./catalog.ts";
import type { Child } from "./child.ts";

const ENTRY = "tool-control-selection";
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

export class Selection {
	/** Whether Go has restored this branch. A new child must not undo what happened since. */
	restored = false;
	private readonly flags;
	private readonly startup: { inactive: string[]; entry: Entry | undefined };
	private entry: Entry | undefined;
	private moves = 0;
	private readonly blocked = new Set<string>();
	/** What becomes of a tool when it is offered anew, and the tools for which that is due. */
	private onArrival = new Map<string, boolean>();
	private readonly due = new Map<string, boolean>();
	private offered = new Set<string>();
	private readonly everOffered = new Set<string>();
	private readonly catalog: Catalog;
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
		this.catalog = new Catalog(pi, ctx, CARRIER);
		this.startup = { inactive: [], entry: this.savedEntry() };
	}

	follow(child: Child, own: string[], warn: (error: unknown) => void): void {
		const { pi } = this;
		Object.assign(child.methods, { snapshot: (known: number) => this.snapshot(own, known), select: (plan: Plan) => this.select(plan) });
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
		guardBlocked(pi, this.blocked);
	}

	stop(): void {
		this.stopped = true;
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
		this.blocked.clear();
		for (const name of this.entry?.blockedToolNames ?? []) this.blocked.add(name);
		this.onArrival = new Map([...off.map((name) => [name, false] as const), ...on.map((name) => [name, true] as const)]);
		this.due.clear();
	}

	private branch(): string {
		return `${this.ctx.sessionManager.getSessionId()}/${this.moves}`;
	}

	private snapshot(own: string[], known: number): unknown {
		const { entry, startup, flags } = this;
		return { ...this.catalog.read(known), branch: this.branch(), own, entry, startup, flags, inventories: this.inventory.snapshots };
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
}
