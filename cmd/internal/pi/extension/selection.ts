// Holds Pi to the branch's saved choices. Pi's hooks for that are synchronous and must
// work while the child is down, so this much lives here; Go decides the rest.
import {
	type ExtensionAPI,
	type ExtensionContext,
	parseArgs,
	type SessionStartEvent,
	type ToolInfo,
} from "@earendil-works/pi-coding-agent";
import { ADAPTER, Adapter, type AdapterTool } from "./adapter.ts";
import { Guard, type Limit, type OwnCall, undeclare } from "./blocks.ts";
import { Catalog, type Inventory, noteFired, serversInInventory, watchInventory } from "./catalog.ts";
import { type Child, reason } from "./child.ts";
import { handDown, inheritance, inheritedLimit, type Place, requireGuardInChildren, startedByAnotherPi } from "./children.ts";
import { Defaults, type Stamps } from "./defaults.ts";
import { choicesOf, ENTRY, type Entry, readBranch } from "./entry.ts";
import { readLeftOut, saveLeftOut } from "./leftout.ts";
import { Loadout } from "./loadout.ts";
import { type Facts, factsOf, globToRegExp, isDeferred, Policy, type Verdict } from "./policy.ts";
import { Reach } from "./reach.ts";
import { Skills } from "./skills.ts";
import { OwnTools, type ToolSpec } from "./tools.ts";
import { ToolSearch } from "./toolsearch.ts";

const PRESET_FLAG = "tools-preset";
const FOOTER = "pairhelm-tools";

interface Plan {
	branch: string;
	arrivals: number;
	add: string[];
	remove: string[];
	leave?: string[];
	save?: Entry;
	askAgain?: string[];
	unusable?: string[];
}

/** Reports whether no other copy of this extension has been loaded. Pi exits if two register one flag. */
export function firstCopy(pi: ExtensionAPI): boolean {
	const question = { answered: false };
	pi.events.emit("pairhelm:anyone", question);
	pi.events.on("pairhelm:anyone", (other) => {
		(other as typeof question).answered = true;
	});
	return !question.answered;
}

export class Selection {
	/** Whether Go has restored this branch. A new child must not undo what happened since. */
	restored = false;
	private readonly flags;
	private readonly inventory: Inventory;
	private readonly adapter: Adapter;
	private readonly loadout: Loadout;
	private readonly guard: Guard;
	private readonly reach: Reach;
	private readonly own: OwnTools;
	private readonly search: ToolSearch;
	private readonly skills: Skills;
	private readonly defaults = new Defaults();
	private readonly subAgent = startedByAnotherPi();
	private readonly inherited = inheritance(false);

	private child: Child | undefined;
	private place: Place | undefined;
	private entry: Entry | undefined;
	private recorded: Entry | undefined;
	private moves = 0;
	private policy = new Policy({});
	private handedDown = true;
	private unusable = new Set<string>();
	/** Made anew whenever the choices or the servers change. */
	private readonly known = new Map<string, { facts: Facts; verdict: Verdict }>();
	private servers = new Map<string, string>();
	private serversFrom: [AdapterTool[]?, unknown[]?] = [];

	/** Runs at load. Flags can only be registered then, and the first to hear an event of the adapter decides it. */
	constructor(
		private readonly pi: ExtensionAPI,
		specs: ToolSpec[],
		skillFolder: string,
	) {
		const { tools, noTools, noBuiltinTools } = parseArgs(process.argv.slice(2));
		this.flags = { tools, noTools, noBuiltinTools };
		pi.registerFlag(PRESET_FLAG, { type: "string", description: "Start with one of pairhelm's tool presets, such as read-only" });
		this.inventory = watchInventory(pi);
		this.adapter = new Adapter(pi);
		this.reach = new Reach(pi);
		this.own = new OwnTools(
			pi,
			specs,
			(work) => this.loadout.withEdit(work),
			(tool) => this.guard.judge.limits(tool),
		);
		const wishes = {
			review: (all: ToolInfo[]) => this.reviewServers(all),
			onArrival: (tool: ToolInfo) => this.onArrival(tool),
			staysOff: (tool: ToolInfo) => this.unusable.has(tool.name) || (this.limited() && this.isBlocked(tool)),
			onDemand: (tool: ToolInfo) => this.lookUp(tool).verdict.offer === "demand" && !this.flagged(tool.name),
		};
		this.loadout = new Loadout(pi, wishes, () => this.registerOwnTools());
		this.guard = new Guard(pi, {
			refresh: () => this.refreshDefaults(),
			any: () => this.limited() || this.policy.switchesOff || this.loadout.isLent("edit"),
			of: (tool) => (this.loadout.isLent(tool.name) ? "blocked" : this.limit(tool, this.decide(tool))),
			facts: (name) => this.known.get(name)?.facts,
			policies: () => [this.policy, ...this.inherited.policies],
			places: () => [this.place ?? [], this.inherited.places].flat(),
			isOwn: (name) => this.loadout.own.includes(name),
			call: (method, body) => this.child?.call(method, body) ?? Promise.reject(new Error("pairhelm has not started in this session.")),
			fired: (rule) => noteFired(pi, rule),
		});
		const isOff = (name: string): boolean =>
			pi.getAllTools().some((tool) => tool.name === name && this.lookUp(tool).verdict.offer === "off");
		this.search = new ToolSearch(pi, isOff, (names) => this.loadout.unload(names));
		this.skills = new Skills(pi, skillFolder, (name) => this.policy.decide({ name }).offer === "off");
	}

	/** Gives the names of our tools that Pi has, and of those that another extension has. */
	start(
		event: SessionStartEvent,
		ctx: ExtensionContext,
		child: Child,
		place: Place,
		warn: (error: unknown) => void,
	): ReturnType<OwnTools["connect"]> {
		const { pi, loadout } = this;
		this.registerOwnTools();
		const own = this.own.connect(child);
		loadout.own = own.names;
		const catalog = new Catalog(pi, ctx, this.adapter, (name) => loadout.isHelper(name));
		const session = {
			own: own.names,
			flags: this.flags,
			// An interactive Pi is somebody's session, wherever it was started from.
			subAgent: this.subAgent && ctx.mode !== "tui",
			presetFlag: event.reason === "startup" || event.reason === "new" ? pi.getFlag(PRESET_FLAG) : undefined,
			startup: { inactive: loadout.startedOff, entry: readBranch(ctx).entry },
		};
		Object.assign(child.methods, {
			snapshot: (known: number) => ({ ...catalog.read(known), ...session, ...this.snapshot(ctx) }),
			select: (plan: Plan) => this.select(ctx, plan),
			defaultsSeen: (stamps: Stamps) => this.defaults.seen(stamps),
			toolStatus: (text: string) => ctx.ui.setStatus(FOOTER, text || undefined),
		});
		this.connectGuard(child, place);
		this.defaults.follow = () => child.call("followDefaults");
		this.announceChanges(ctx, child);
		let settled: Promise<unknown> | undefined;
		this.inventory.onSnapshot = () => {
			settled = child.call("reconnect").catch(warn);
		};

		this.arrive(ctx, false);
		const leftOut = readLeftOut(ctx).filter((name) => own.names.includes(name) && !this.flagged(name));
		if (leftOut.length > 0) loadout.keepLeftOut(leftOut);
		// A reload keeps the tools as they were, so there is nothing to catch up on.
		if (event.reason === "reload") this.recorded = this.entry ?? { version: 0 };
		pi.on("session_tree", async () => {
			this.moves++;
			session.presetFlag = undefined;
			this.arrive(ctx, true);
			await child.call("restore").catch(warn);
		});
		pi.on("before_agent_start", async () => {
			const unapplied = (): string => (this.restored || this.entry ? "" : " No default or preset of tools holds in this session.");
			await Promise.all([settled, child.ready().catch((error) => warn(reason(error) + unapplied()))]);
			await this.defaults.catchUp();
			loadout.enforce();
			saveLeftOut(pi, ctx, loadout.leftOut());
		});
		this.skills.offer(ctx, own.names);
		// Another extension can switch the carrier off, and --tools leaves it out.
		pi.on("turn_end", async () => {
			await this.defaults.catchUp();
			loadout.enforce();
		});
		undeclare(pi, (declared) => [...loadout.enforce(), ...this.guard.blockedAmong(declared)]);
		pi.on("tool_call", () => void requireGuardInChildren(ctx.sessionManager.getSessionId(), this.limited()));
		pi.on("session_shutdown", (end) => {
			if (end.reason === "reload") saveLeftOut(pi, ctx, loadout.leftOut());
			requireGuardInChildren(ctx.sessionManager.getSessionId(), false);
			ctx.ui.setStatus(FOOTER, undefined);
		});
		return own;
	}

	stop(): void {
		this.loadout.stop();
		this.defaults.stop();
	}

	private connectGuard(child: Child, place: Place): void {
		const { guard } = this;
		this.child = child;
		this.place = place;
		guard.asker.save = (allowance) => child.call("allowAlways", allowance);
		Object.assign(child.methods, {
			limits: (tool: string) => guard.judge.limits(tool),
			askAboutCall: (call: OwnCall) => guard.askAboutCall(call, this.own.signalOf(call.id)),
			fired: (rule: string) => guard.judge.count([rule]),
		});
	}

	private async refreshDefaults(): Promise<string | undefined> {
		const error = await this.defaults.catchUp();
		return error ? `The user has changed which tools may run, and the change cannot be read, so no tool runs: ${reason(error)}` : undefined;
	}

	private registerOwnTools(): void {
		this.loadout.own = this.own.register();
	}

	private announceChanges(ctx: ExtensionContext, child: Child): void {
		let timer: NodeJS.Timeout | undefined;
		let adapterEvents = 0;
		const session = ctx.sessionManager.getSessionId();
		const announce = (): void => {
			// A slash command can start a sub-agent too. This waits for session_start to pass, since
			// pi-subagents refuses other extensions a session that already has an entry.
			requireGuardInChildren(session, this.limited());
			child.notify("changed", this.loadout.arrivals + adapterEvents);
		};
		this.pi.on("session_shutdown", () => clearTimeout(timer));
		this.loadout.onChange = () => {
			clearTimeout(timer);
			timer = setTimeout(announce, 30).unref();
		};
		this.adapter.onChange = () => {
			adapterEvents++;
			this.loadout.enforce();
		};
	}

	/** Takes up the branch's entry. Go then sees to the tools that are not to be off. */
	private arrive(ctx: ExtensionContext, moved: boolean): void {
		const { entry, recorded } = readBranch(ctx);
		this.restored = false;
		this.recorded = recorded;
		this.adopt(entry);
		this.loadout.arrive(moved && recorded !== undefined);
		this.inventory.ask();
	}

	private adopt(entry: Entry | undefined): void {
		this.entry = entry;
		this.policy = new Policy(choicesOf(entry));
		this.handedDown = handDown(this.policy, this.place);
		this.known.clear();
	}

	private branch(ctx: ExtensionContext): string {
		return `${ctx.sessionManager.getSessionId()}/${this.moves}`;
	}

	private snapshot(ctx: ExtensionContext): object {
		const { pi, loadout } = this;
		loadout.enforceIfChanged();
		return {
			branch: this.branch(ctx),
			active: pi.getActiveTools().filter((name) => !loadout.isLent(name)),
			entry: this.entry,
			recorded: this.recorded,
			arrivals: loadout.arrivals,
			switched: Object.fromEntries(loadout.switched),
			loaded: [...loadout.loaded],
			allowed: [...this.guard.asker.allowed],
			defaultTools: pi.getSettings?.().defaultTools,
			skills: this.skills.list(),
			inventories: this.inventory.snapshots,
			remarks: this.remarks(ctx),
		};
	}

	private select(ctx: ExtensionContext, plan: Plan): void {
		if (plan.branch !== this.branch(ctx)) throw new Error("Pi is on another branch now, so nothing was applied");
		if (plan.save) {
			this.pi.appendEntry(ENTRY, plan.save);
			this.adopt(plan.save);
			for (const name of [...plan.add, ...plan.remove]) this.loadout.loaded.delete(name);
			for (const name of plan.askAgain ?? []) this.guard.asker.allowed.delete(name);
		}
		this.unusable = new Set(plan.unusable);
		this.restored = true;
		this.loadout.leaveToOthers(plan.leave ?? []);
		this.loadout.change(plan.add, plan.remove, plan.arrivals);
	}

	/** Learns which server each tool of the adapter or the inventory belongs to, if a rule needs that. */
	private reviewServers(tools: ToolInfo[]): void {
		const { choices } = this.policy;
		if (![choices, choices.default].some((layer) => layer?.rules?.some((rule) => rule.server))) return;
		const adapted = this.adapter.tools(tools);
		if (adapted === this.serversFrom[0] && this.inventory.snapshots === this.serversFrom[1]) return;
		this.serversFrom = [adapted, this.inventory.snapshots];
		const direct = adapted.filter(({ registered }) => registered).map(({ name, server }) => [name, server] as const);
		this.servers = new Map([...serversInInventory(this.inventory), ...direct]);
		this.known.clear();
	}

	private decide(tool: Facts): Verdict {
		const verdict = this.policy.decide(tool);
		// An older entry lists a tool as inactive while it is merely on demand.
		return verdict.offer === "off" && tool.deferred && !this.entry?.choices ? {} : verdict;
	}

	private lookUp(tool: ToolInfo): { facts: Facts; verdict: Verdict } {
		let known = this.known.get(tool.name);
		if (!known) {
			const facts = factsOf(tool);
			facts.server ??= this.servers.get(tool.name);
			known = { facts, verdict: this.decide(facts) };
			this.known.set(tool.name, known);
		}
		return known;
	}

	private onArrival(tool: ToolInfo): boolean | undefined {
		// A server may offer a tool anew with other hints.
		this.known.delete(tool.name);
		const { offer } = this.lookUp(tool).verdict;
		if (!offer || this.flagged(tool.name)) return undefined;
		if (offer === "off" || offer === "blocked" || offer === "writer") return false;
		// Go knows whether another extension or a setting is why one of Pi's own tools is off.
		if (!this.restored) return undefined;
		return offer !== "demand" || !isDeferred(tool);
	}

	/** Reports whether Pi's command line settles the tool's state. */
	private flagged(name: string): boolean {
		const { tools = [], noTools } = this.flags;
		const allowlist = noTools || /^[^+-]/.test(tools[0] ?? "");
		return allowlist || tools.some((pattern) => globToRegExp(pattern.slice(1).replace(/[[\]]/g, "?")).test(name));
	}

	private limited(): boolean {
		return this.policy.limits || this.inherited.policies.length > 0;
	}

	private isBlocked(tool: ToolInfo): boolean {
		const { facts, verdict } = this.lookUp(tool);
		return this.limit(facts, verdict) === "blocked";
	}

	private limit(tool: Facts, { offer, asks }: Verdict): Limit {
		if (this.loadout.isHelper(tool.name)) return undefined;
		// Read-only blocks what other extensions could switch on again. Pi's flags may overrule it for ordinary tools.
		const heldByReadOnly = offer === "writer" && (tool.reachableWhenInactive || !this.flagged(tool.name));
		const inherited = inheritedLimit(this.inherited.policies, tool);
		if (offer === "blocked" || heldByReadOnly || inherited === "blocked") return "blocked";
		if (offer === "off" && tool.reachableWhenInactive && !this.search.isActive(tool.name)) return "off";
		return inherited ?? (asks ? "ask" : undefined);
	}

	/** Says where a choice may not hold. */
	private remarks(ctx: ExtensionContext): string[] {
		const remarks = this.adapter
			.unlisted()
			.map((server) => `${ADAPTER} has no list of the tools of ${server} yet; /mcp reconnect makes one.`);
		if (this.inherited.policies.length > 0)
			remarks.push("Another Pi started this one. Its blocks and ask states hold here too, and are not shown.");
		if (!this.limited()) return remarks;
		if (!this.handedDown) remarks.push("Too many tools are named to tell sub-agents of the latest blocks; use rules instead.");
		if (this.guard.outbid) remarks.push(`Another extension answers ${ADAPTER} first, so a blocked or ask-first call there ends the run.`);
		return [...remarks, ...this.reach.gaps(ctx)];
	}
}
