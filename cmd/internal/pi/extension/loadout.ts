// Keeps Pi's active tools in line with the user's choices, and notes what other extensions do to them.
import type { ExtensionAPI, ToolInfo } from "@earendil-works/pi-coding-agent";
import { Loader } from "./demand.ts";
import { isDeferred } from "./policy.ts";

/** Never declared. Pi calls its hook whenever a tool is registered or switched, and tells nobody else. */
const CARRIER = "pairhelm_selection";
const MAX_SAVED_LISTS = 32;

/** What the choices say of a tool. */
export interface Wishes {
	/** Whether to switch it on or off when it registers, if either. */
	onArrival(tool: ToolInfo): boolean | undefined;
	staysOff(tool: ToolInfo): boolean;
	onDemand(tool: ToolInfo): boolean;
	/** Called before the others, with every registered tool. */
	review(tools: ToolInfo[]): void;
}

export class Loadout {
	/** The tools that Pi left inactive when it first offered them. */
	readonly startedOff: string[] = [];
	/** What other extensions last did to a tool: true for on, false for off. */
	readonly switched = new Map<string, boolean>();
	/** The on-demand tools that the model has loaded. */
	readonly loaded = new Set<string>();
	/** Counts the tools offered so far, and each time that one is offered anew. */
	arrivals = 0;
	/** Our own tools. */
	own: string[] = [];
	onChange = (): void => {};

	private readonly loader: Loader;
	/** Each tool that Pi offers, with its number among the arrivals. */
	private offered = new Map<string, number>();
	private readonly everOffered = new Set<string>();
	/** The switches to make at the next chance. */
	private readonly pending = new Map<string, boolean>();
	private lastActive: Set<string> | undefined;
	/** Lists that another extension may have saved to put back later, with our switches since. */
	private readonly savedLists = new Map<string, Map<string, boolean>>();
	private hidden: string[] = [];
	/** How many callers need Pi's edit for a moment, although it is off. */
	private editLoans = 0;
	/** Under --tools, Pi does not register it. */
	private hasCarrier = false;
	private queued = false;
	private stopped = false;

	/** Runs at load, so that it sees the tools before any extension's session_start does. */
	constructor(
		private readonly pi: ExtensionAPI,
		private readonly wishes: Wishes,
		onRegistryReady: () => void,
	) {
		this.loader = new Loader(pi, (names) => {
			for (const name of names) this.loaded.add(name);
			this.change(names, []);
		});
		pi.registerTool({
			name: CARRIER,
			label: "pairhelm",
			description: "Keeps the user's tool selection. It does nothing when called.",
			parameters: { type: "object", properties: {} },
			exposure: "model-only",
			// The set cannot be changed from inside this hook.
			prepareLoadout: () => {
				this.hasCarrier = true;
				if (!this.queued) {
					queueMicrotask(() => {
						if (!this.lastActive && !this.stopped) onRegistryReady();
						this.enforce();
					});
				}
				this.queued = true;
				return { hiddenDeclarations: [CARRIER, ...this.hidden] };
			},
			execute: async () => ({ content: [], details: undefined }),
		});
	}

	/** Reports whether a tool is part of this machinery, and so not the user's to choose. */
	isHelper(name: string): boolean {
		return name === CARRIER || name === this.loader.name;
	}

	isLent(name: string): boolean {
		return name === "edit" && this.editLoans > 0;
	}

	stop(): void {
		this.stopped = true;
	}

	/** Switches tools. Those that arrived after the given count are treated as if they arrived now. */
	change(add: string[], remove: string[], arrivalsSeen = Infinity): void {
		for (const [name, arrival] of this.offered) if (arrival > arrivalsSeen) this.offered.delete(name);
		for (const name of add) this.pending.set(name, true);
		for (const name of remove) this.pending.set(name, false);
		this.enforce();
	}

	/** Switches off what Pi's tool search has loaded, which was no other extension's doing. */
	unload(names: string[]): void {
		this.change([], names);
		for (const name of names) this.switched.delete(name);
	}

	/** Names those of our tools that are off because another extension left them out. */
	leftOut(): string[] {
		this.enforceIfChanged();
		return this.own.filter((name) => this.switched.get(name) === false && !this.lastActive?.has(name));
	}

	/** Takes up what leftOut gave before the session was resumed. Another extension's list since then wins. */
	keepLeftOut(names: string[]): void {
		this.enforce();
		const unchanged = names.filter((name) => !this.switched.has(name));
		for (const name of unchanged) this.switched.set(name, false);
		this.change([], unchanged);
	}

	/** Lets tools come back with a list that another extension has saved, whatever we did to them since. */
	leaveToOthers(names: string[]): void {
		for (const since of this.savedLists.values()) for (const name of names) since.delete(name);
	}

	/** Starts afresh on a branch. If Pi restored the branch's tools, no other extension is behind the difference. */
	arrive(restoredByPi: boolean): void {
		if (restoredByPi) this.switched.clear();
		this.loaded.clear();
		this.change([], [], 0);
	}

	/** Runs work with Pi's edit callable. If it is off, it stays out of every request. */
	async withEdit<Result>(work: () => Promise<Result>): Promise<Result> {
		if (this.editLoans === 0 && this.pi.getActiveTools().includes("edit")) return work();
		this.editLoans++;
		this.enforce();
		try {
			return await work();
		} finally {
			this.editLoans--;
			if (this.editLoans === 0) this.pi.setActiveTools(this.pi.getActiveTools().filter((name) => name !== "edit"));
			this.lastActive = new Set(this.pi.getActiveTools());
			this.enforce();
		}
	}

	/** Catches up on a change that came while the carrier was off. */
	enforceIfChanged(): void {
		if (this.lastActive?.symmetricDifference(new Set(this.pi.getActiveTools())).size !== 0) this.enforce();
	}

	/** Gives the tools that the next request must not declare. */
	enforce(): string[] {
		this.queued = false;
		if (this.stopped) return [];
		const tools = this.pi.getAllTools().filter(({ name, exposure }) => exposure !== "hidden" && !this.isHelper(name));
		this.wishes.review(tools);
		const active = new Set(this.pi.getActiveTools());
		this.noteSwitches(active, tools);
		this.noteArrivals(active, tools);

		const wanted = this.wanted(active, tools);
		const waiting = tools.filter((tool) => this.wishes.onDemand(tool) && !this.loaded.has(tool.name));
		const hidden = waiting.flatMap((tool) => (wanted.has(tool.name) && !isDeferred(tool) ? tool.name : []));
		// Pi has its own way to the MCP tools that it holds back.
		const loadable = waiting.filter((tool) =>
			isDeferred(tool) ? !wanted.has(tool.name) && tool.sourceInfo.path !== "builtin:mcp" : wanted.has(tool.name),
		);
		this.loader.offer(loadable);
		if (this.loader.name && loadable.length > 0) wanted.add(this.loader.name);
		else wanted.delete(this.loader.name ?? "");
		if (this.editLoans > 0) hidden.push("edit");

		const hiddenChanged = String(hidden) !== String(this.hidden);
		this.hidden = hidden;
		if (hiddenChanged || wanted.symmetricDifference(active).size > 0) this.pi.setActiveTools([...wanted]);
		this.lastActive = new Set(this.pi.getActiveTools());
		this.onChange();
		return [CARRIER, ...hidden, ...active.difference(wanted)];
	}

	private wanted(active: Set<string>, tools: ToolInfo[]): Set<string> {
		const wanted = new Set(active);
		for (const [name, on] of this.pending) {
			if (!on) wanted.delete(name);
			else if (this.offered.has(name)) wanted.add(name);
			for (const since of this.savedLists.values()) since.set(name, on);
		}
		this.pending.clear();
		for (const tool of tools) if (wanted.has(tool.name) && this.wishes.staysOff(tool)) wanted.delete(tool.name);
		if (this.editLoans > 0) wanted.add("edit");
		if (this.hasCarrier) wanted.add(CARRIER);
		return wanted;
	}

	private noteArrivals(active: Set<string>, tools: ToolInfo[]): void {
		const before = this.offered;
		this.offered = new Map(tools.map(({ name }) => [name, before.get(name) ?? ++this.arrivals]));
		for (const tool of tools) {
			if (before.has(tool.name)) continue;
			const on = this.wishes.onArrival(tool);
			const keptOff = on && this.switched.get(tool.name) === false;
			if (on !== undefined && !keptOff && !this.pending.has(tool.name)) this.pending.set(tool.name, on);
			if (!this.everOffered.has(tool.name) && !active.has(tool.name)) this.startedOff.push(tool.name);
			this.everOffered.add(tool.name);
		}
	}

	/** Whatever differs from how we left it, among the tools that were there, is another extension's doing. */
	private noteSwitches(active: Set<string>, tools: ToolInfo[]): void {
		const last = this.lastActive;
		if (!last) return;
		// Only a list written by hand lacks the carrier, and it means to leave out all that it does not name.
		if (last.has(CARRIER) && !active.has(CARRIER)) for (const name of this.own) this.switched.set(name, active.has(name));
		const changed = tools.filter(({ name }) => this.everOffered.has(name) && last.has(name) !== active.has(name));
		if (changed.length === 0) return;
		for (const { name } of changed) this.switched.set(name, active.has(name));

		// Plan mode puts back the list that it saw on entry, which lacks what the user has chosen since.
		const key = (names: Set<string>): string => String([...names].filter((name) => !this.isHelper(name)).sort());
		for (const [name, on] of this.savedLists.get(key(active)) ?? []) if (!this.pending.has(name)) this.pending.set(name, on);
		this.savedLists.delete(key(active));
		this.savedLists.set(key(last), new Map());
		if (this.savedLists.size > MAX_SAVED_LISTS) this.savedLists.delete([...this.savedLists.keys()][0] ?? "");
	}
}
