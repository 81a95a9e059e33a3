// Stops the calls that the user has blocked or wants to be asked about, on every route, and tells the model why.
import type {
	ExtensionAPI,
	ExtensionContext,
	ToolCallEvent,
	ToolResultEvent,
	ToolResultEventResult,
} from "@earendil-works/pi-coding-agent";
import { APPROVAL_EVENT, type ApprovalRequest, factsOfRequest } from "./adapter.ts";
import { Asker, type Question } from "./ask.ts";
import { Judge, type Sources, seal } from "./judge.ts";
import { type Facts, factsOf } from "./policy.ts";
import { type Action, byName, type Ruling } from "./rules.ts";

/** "ask the parent" is an ask state of the Pi that started this one. "off" is for a tool that a script or a proxy could still reach. */
export type Limit = "blocked" | "off" | "ask" | "ask the parent" | undefined;

export interface Limits extends Sources {
	/** Takes up a default that has changed, or says why that failed. */
	refresh?(): Promise<string | undefined>;
	any(): boolean;
	of(tool: Facts): Limit;
	facts?(name: string): Facts | undefined;
}

function blockNotice(names: string[]): string {
	return `The user has blocked ${names.join(", ")}. A blocked tool does not run, however it is called; go on without it, or ask the user.`;
}

export function offNotice(names: string[]): string {
	return `The user has switched off ${names.join(", ")}. Such a tool cannot be loaded or called; go on without it, or ask the user.`;
}

function actionOf(limit: Limit): Action | undefined {
	if (limit === "ask" || limit === "ask the parent") return "ask";
	return limit && "block";
}

function noticeOf(limit: Limit, name: string): string | undefined {
	if (limit === "blocked") return blockNotice([name]);
	return limit === "off" ? offNotice([name]) : undefined;
}

/** An edit with nothing to replace changes no file. A patch uses one to consult Pi's guards. */
function isGuardProbe({ toolName, parentToolCallId, input }: ToolCallEvent): boolean {
	const { path: _path, ...rest } = input as Record<string, unknown>;
	return toolName === "edit" && parentToolCallId !== undefined && JSON.stringify(rest) === '{"edits":[]}';
}

/** Go's question about a call of one of our own tools. */
export interface OwnCall {
	id: string;
	name: string;
	args: object;
	ruling: Ruling;
}

export class Guard {
	readonly asker = new Asker();
	readonly judge: Judge;
	/** Set once another extension has answered the adapter before we could. */
	outbid = false;
	private ctx: ExtensionContext | undefined;
	/** The adapter words every refusal as a declined approval, so the real reasons follow in its result. */
	private readonly adapterReasons = new Set<string>();
	/** A direct tool of the adapter passes both guards. This counts the calls that are between them. */
	private readonly askedAlready = new Map<string, number>();
	/** The scripts that have called our own tools, by those calls. */
	private readonly callers = new Map<string, string>();

	constructor(
		private readonly pi: ExtensionAPI,
		private readonly limits: Limits,
	) {
		this.judge = new Judge(limits, (name) => actionOf(limits.of(this.factsOf(name))), this.asker.allowed);
		pi.on("tool_call", async (event, ctx) => {
			this.ctx = ctx;
			const stale = await limits.refresh?.();
			const reason = stale ?? (limits.any() && !isGuardProbe(event) ? await this.refuseCall(event, ctx) : undefined);
			return reason ? { block: true, reason } : undefined;
		});
		pi.events.on(APPROVAL_EVENT, (request) => this.answerAdapter(request as ApprovalRequest));
		pi.on("tool_execution_end", ({ toolCallId }) => this.asker.withdraw(toolCallId));
		pi.on("turn_end", () => {
			this.askedAlready.clear();
			this.callers.clear();
		});
		pi.on("tool_result", (event) => (event.toolName === "grep" && limits.any() ? this.filterGrep(event) : undefined));
		// Pi would only say that the tool is not found, or that tool search has loaded it.
		pi.on("message_end", ({ message }) => {
			if (message.role !== "toolResult" || !message.isError || this.blockedAmong([message.toolName]).length === 0) return undefined;
			return { message: { ...message, content: [{ type: "text", text: blockNotice([message.toolName]) }] } };
		});
		pi.on("tool_result", ({ toolName, input, content }) => {
			const notices = [...this.adapterReasons];
			this.adapterReasons.clear();
			if (toolName === "tool_search" || toolName === "codemode") {
				const texts = toolName === "codemode" ? Object.values(input) : content.map((part) => (part.type === "text" ? part.text : ""));
				const named = this.blockedAmong([...new Set(texts.join(" ").match(/[\w-]+/g))]);
				if (named.length > 0) notices.push(blockNotice(named));
			}
			return notices.length > 0 ? { content: [...content, { type: "text", text: notices.join("\n") }] } : undefined;
		});
	}

	/** Gives the registered tools of these names that are blocked. */
	blockedAmong(names: string[]): string[] {
		if (!this.limits.any()) return [];
		const wanted = new Set(names);
		const tools = this.pi.getAllTools().filter((tool) => wanted.has(tool.name));
		return tools.flatMap((tool) => (this.limits.of(this.limits.facts?.(tool.name) ?? factsOf(tool)) === "blocked" ? tool.name : []));
	}

	/** Asks about a step of one of our own tools, and gives why it may not be taken. */
	askAboutCall({ id, name, args, ruling }: OwnCall, signal: AbortSignal | undefined): Promise<string | undefined> {
		return this.ask(ruling, { name, args, signal, caller: this.callers.get(id) ?? id, rule: async () => ruling });
	}

	private factsOf(name: string): Facts {
		const known = this.limits.facts?.(name);
		if (known) return known;
		const tool = this.pi.getAllTools().find((registered) => registered.name === name);
		return tool ? factsOf(tool) : { name };
	}

	private async refuseCall(event: ToolCallEvent, ctx: ExtensionContext): Promise<string | undefined> {
		const { toolName: name, toolCallId, parentToolCallId: caller } = event;
		const input = event.input as Record<string, unknown>;
		const limit = this.limits.of(this.factsOf(name));
		const notice = noticeOf(limit, name);
		if (notice) return notice;
		if (this.limits.isOwn?.(name)) {
			if (caller) this.callers.set(toolCallId, caller);
			return undefined;
		}
		const rule = (): Promise<Ruling> => this.judge.rule(name, input);
		const ruling = await rule();
		this.judge.count(ruling.fired);
		const reason =
			ruling.action === "ask" ? await this.ask(ruling, { name, args: input, signal: ctx.signal, caller, rule }) : ruling.refusal;
		if (reason) return reason;
		if (ruling.action === "ask") seal(input);
		else this.judge.watch(name, input);
		if (limit === "ask") this.askedAlready.set(name, (this.askedAlready.get(name) ?? 0) + 1);
		return undefined;
	}

	/** Whoever answers for a Pi that another started may be that one's model. */
	private async ask(ruling: Ruling, question: Question): Promise<string | undefined> {
		const { ctx } = this;
		const isUsersOwn = this.limits.places().length === 1 || ctx?.mode === "tui";
		return ctx?.hasUI && isUsersOwn ? this.asker.refusal(ctx, question) : ruling.refusal;
	}

	private async filterGrep({ input, content }: ToolResultEvent): Promise<ToolResultEventResult | undefined> {
		const text = await this.judge.filterGrep(input, content.map((part) => (part.type === "text" ? part.text : "")).join("\n"));
		// The details of a long result have its text again.
		return text === undefined ? undefined : { content: [{ type: "text", text }], details: {} };
	}

	private answerAdapter(request: ApprovalRequest): void {
		if (!this.limits.any()) return;
		const tool = factsOfRequest(this.pi, request);
		const limit = this.limits.of(tool);
		const asked = this.askedAlready.get(tool.name) ?? 0;
		if (limit === "ask" && asked > 0 && (request.origin === "direct" || request.origin === "resource")) {
			this.askedAlready.set(tool.name, asked - 1);
			return;
		}
		if (!limit) return;
		const claimed = request.claim(async () => {
			const rule = async (): Promise<Ruling> => byName(tool.name, !this.asker.allowed.has(tool.name));
			const question = { name: tool.name, args: request.args, signal: request.signal, rule };
			const reason = noticeOf(limit, tool.name) ?? (await this.ask(await rule(), question));
			if (reason) this.adapterReasons.add(reason);
			// Abstaining leaves the adapter's own approvals in force.
			return reason ? "deny" : "abstain";
		});
		if (claimed) return;
		// Only the first claim counts, and ending the run is the one way left to stop the call.
		this.outbid = true;
		this.ctx?.abort();
		this.ctx?.ui.notify(`pairhelm ended the run to stop ${tool.name}: another extension answers pi-mcp-adapter first.`, "warning");
	}
}

/** Takes declarations out of the next request. */
export function undeclare(pi: ExtensionAPI, unwanted: (declared: string[]) => string[]): void {
	pi.on("context_with_system", ({ messages }) => {
		const system = messages.filter((message) => message.role === "system");
		const hidden = new Set(unwanted(system.flatMap((message) => message.toolsAdded?.map((tool) => tool.name) ?? [])));
		if (hidden.size === 0) return undefined;
		for (const message of system) {
			if (message.toolsAdded) message.toolsAdded = message.toolsAdded.filter((tool) => !hidden.has(tool.name));
			if (message.toolsRemoved) message.toolsRemoved = message.toolsRemoved.filter((tool) => !hidden.has(tool.name));
		}
		return { messages };
	});
}
