// Registers the tools of the manifest, and draws their calls.
import { type ExtensionAPI, type ExtensionToolContext, keyHint, type Theme, type ToolDefinition } from "@earendil-works/pi-coding-agent";
import { type Component, Text, truncateToWidth } from "@earendil-works/pi-tui";
import type { Child } from "./child.ts";
import { drawDiff } from "./diff.ts";
import type { CallLimits } from "./rules.ts";
import { plain } from "./text.ts";

const COLLAPSED_DIFF_LINES = 60;

export interface ToolSpec extends Pick<ToolDefinition, "name" | "label" | "description" | "annotations" | "defaultActive"> {
	parameters: object;
	outputSchema: object;
	/** The argument that says most about a call. */
	subject: string;
}

type Outcome = Awaited<ReturnType<ToolDefinition["execute"]>>;

interface Answer {
	text: string;
	image: { data: string; mimeType: string } | null;
	headline: string;
	details: Record<string, never>;
	isError: boolean;
}

/** What Pi's guards on edit said. With neither field, they let every path pass. */
interface GuardsAnswer {
	refusal?: string;
	unasked?: boolean;
}

export class OwnTools {
	private child: Child | undefined;
	private registered: string[] | undefined;
	private readonly running = new Map<string, ExtensionToolContext>();
	/** Counts, for each running call, the nested calls that got past the guards. */
	private readonly passed = new Map<string, number>();

	constructor(
		private readonly pi: ExtensionAPI,
		private readonly specs: ToolSpec[],
		private readonly withEdit: (work: () => Promise<GuardsAnswer>) => Promise<GuardsAnswer>,
		private readonly limitsOn: (tool: string) => CallLimits,
	) {}

	/** Pi exits on a clash of names at load, so this waits until it can say which are taken. */
	register(): string[] {
		if (this.registered) return this.registered;
		const existing = new Set(this.pi.getAllTools().map((tool) => tool.name));
		const free = this.specs.filter((spec) => !existing.has(spec.name));
		this.registered = free.map((spec) => spec.name);
		for (const spec of free) this.pi.registerTool(this.define(spec));
		return this.registered;
	}

	/** Gives the names that are ours, and those that another extension has. */
	connect(child: Child): { names: string[]; taken: string[] } {
		this.child = child;
		Object.assign(child.methods, { guards: ({ call, paths }: { call: string; paths: string[] }) => this.askGuards(call, paths) });
		this.pi.on("tool_result", ({ parentToolCallId = "" }) => {
			if (this.running.has(parentToolCallId)) this.passed.set(parentToolCallId, (this.passed.get(parentToolCallId) ?? 0) + 1);
		});
		// An extension that loaded before us wins a name, even if it registers it later.
		const schemas = new Map<string, unknown>(this.pi.getAllTools().map((tool) => [tool.name, tool.parameters]));
		const ours = ({ name, parameters }: ToolSpec): boolean => (schemas.get(name) ?? parameters) === parameters;
		return {
			names: this.specs.filter(ours).map((spec) => spec.name),
			taken: this.specs.filter((spec) => !ours(spec)).map((spec) => spec.name),
		};
	}

	signalOf(call: string): AbortSignal | undefined {
		return this.running.get(call)?.signal;
	}

	/** An edit with nothing to replace meets every guard, and then fails without writing. */
	private async askGuards(call: string, paths: string[]): Promise<GuardsAnswer> {
		const ctx = this.running.get(call);
		if (!ctx || !this.pi.getAllTools().some(({ name }) => name === "edit")) return { unasked: true };
		return this.withEdit(async () => {
			for (const path of paths) {
				const before = this.passed.get(call);
				const { result } = await ctx.executeTool("edit", { path, edits: [] });
				if (this.passed.get(call) !== before) continue;
				const reason = textOf(result);
				// An extension has replaced edit with a tool that takes other arguments.
				return reason.startsWith("Validation failed") ? { unasked: true } : { refusal: `${path}: ${reason}` };
			}
			return {};
		});
	}

	private define({ subject, ...spec }: ToolSpec): ToolDefinition {
		return {
			...spec,
			execute: async (id, args, signal, onUpdate, ctx): Promise<Outcome> => {
				if (!this.child) throw new Error("pairhelm has not started in this session.");
				const onProgress = (text: string): void => onUpdate?.({ content: [{ type: "text", text }], details: {} });
				this.running.set(id, ctx);
				try {
					const call = { id, name: spec.name, args, limits: this.limitsOn(spec.name) };
					return outcomeOf(await this.child.call<Answer>("call", call, { signal, onProgress }));
				} finally {
					this.running.delete(id);
					this.passed.delete(id);
				}
			},
			renderCall(args, theme): Component {
				const about = plain(String((args as Record<string, unknown> | undefined)?.[subject] ?? "").slice(0, 400)).replace(/\s+/g, " ");
				return lines([`${theme.fg("toolTitle", theme.bold(spec.name))} ${theme.fg("accent", about)}`]);
			},
			renderResult: (result, { expanded, isPartial }, theme, { isError }) =>
				isPartial && !expanded ? drawProgress(result, theme) : drawResult(result, theme, expanded, isError),
		};
	}
}

function outcomeOf({ text, image, headline, details, isError }: Answer): Outcome {
	const outcome: Outcome = { content: [{ type: "text", text }], details: { ...details, headline }, structuredContent: details, isError };
	if (image) {
		outcome.content.push({ type: "image", ...image });
		// A script is given only the structured result.
		outcome.structuredContent = { ...details, image: { type: "image", ...image } };
	}
	return outcome;
}

function textOf({ content }: Outcome): string {
	return content.map((part) => (part.type === "text" ? part.text : "")).join("\n");
}

/** What has been gathered so far stays in view while the rest is being written. */
function drawProgress(result: Outcome, theme: Theme): Component {
	const [status = "", ...gathered] = plain(textOf(result)).split("\n");
	return lines([theme.fg("warning", status), ...paint(theme, gathered.filter(Boolean).slice(0, 8))]);
}

function drawResult(result: Outcome, theme: Theme, expanded: boolean, isError: boolean): Component {
	const { headline, diff, warnings } = (result.details ?? {}) as { headline?: string; diff?: string | null; warnings?: string[] };
	const tone = warnings?.length ? "warning" : "success";
	const drawn = diff ? drawDiff(plain(diff), theme) : [];
	// The model's text may have the same diff.
	const text = plain(textOf(result).replace(diff?.trimEnd() ?? "", "")).trimEnd();
	const [first = "", ...rest] = text.split("\n");
	if (expanded) return new Text([...paint(theme, [first, ...rest]), ...drawn].join("\n"), 0, 0);
	const more = rest.length > 0 ? ` (${keyHint("app.tools.expand", "to expand")})` : "";
	const left = drawn.length - COLLAPSED_DIFF_LINES;
	const shown = left > 0 ? [...drawn.slice(0, COLLAPSED_DIFF_LINES), theme.fg("muted", `... (${left} more lines)`)] : drawn;
	return new Text([theme.fg(isError ? "error" : tone, plain(headline ?? first)) + more, ...shown].join("\n"), 0, 0);
}

function paint(theme: Theme, texts: string[]): string[] {
	return texts.map((line) => theme.fg("toolOutput", line));
}

function lines(texts: string[]): Component {
	return { render: (width) => texts.map((line) => truncateToWidth(line, width, "…")), invalidate() {} };
}
