// Registers the tools of the manifest, and draws their calls.
import { type ExtensionAPI, keyHint, type Theme, type ToolDefinition } from "@earendil-works/pi-coding-agent";
import { type Component, Text, truncateToWidth } from "@earendil-works/pi-tui";
import type { Child } from "./child.ts";

export interface ToolSpec extends Pick<ToolDefinition, "name" | "label" | "description" | "annotations" | "defaultActive"> {
	parameters: object;
	outputSchema: object;
	/** The argument that says most about a call. */
	subject: string;
}

type Outcome = Awaited<ReturnType<ToolDefinition["execute"]>>;

interface Answer {
	text: string;
	headline: string;
	details: Record<string, never>;
	isError: boolean;
}

/** Gives the names that it registered, and those that another extension has. */
export function registerTools(pi: ExtensionAPI, child: Child, specs: ToolSpec[]): { names: string[]; taken: string[] } {
	const existing = new Set(pi.getAllTools().map((tool) => tool.name));
	const names = specs.map((spec) => spec.name);
	for (const spec of specs) if (!existing.has(spec.name)) pi.registerTool(define(child, spec));
	return { names: names.filter((name) => !existing.has(name)), taken: names.filter((name) => existing.has(name)) };
}

function define(child: Child, { subject, ...spec }: ToolSpec): ToolDefinition {
	return {
		...spec,
		async execute(_id, args, signal, onUpdate): Promise<Outcome> {
			const onProgress = (text: string): void => onUpdate?.({ content: [{ type: "text", text }], details: {} });
			const { text, headline, details, isError } = await child.call<Answer>("call", { name: spec.name, args }, { signal, onProgress });
			return { content: [{ type: "text", text }], details: { ...details, headline }, structuredContent: details, isError };
		},
		renderCall(args, theme): Component {
			const about = plain(String((args as Record<string, unknown> | undefined)?.[subject] ?? "").slice(0, 400)).replace(/\s+/g, " ");
			return lines([`${theme.fg("toolTitle", theme.bold(spec.name))} ${theme.fg("accent", about)}`]);
		},
		renderResult(result, { expanded, isPartial }, theme, { isError }): Component {
			const text = plain(result.content.map((part) => (part.type === "text" ? part.text : "")).join("\n"));
			const headline = (result.details as { headline?: string } | undefined)?.headline;
			if (expanded) return new Text(paint(theme, text.split("\n")).join("\n"), 0, 0);
			const [first = "", ...rest] = text.split("\n");
			// What has been gathered so far stays in view while the rest is being written.
			if (isPartial) return lines([theme.fg("warning", first), ...paint(theme, rest.filter(Boolean).slice(0, 8))]);
			const more = rest.length > 0 ? ` (${keyHint("app.tools.expand", "to expand")})` : "";
			return new Text(theme.fg(isError ? "error" : "success", plain(headline ?? first)) + more, 0, 0);
		},
	};
}

function paint(theme: Theme, texts: string[]): string[] {
	return texts.map((line) => theme.fg("toolOutput", line));
}

function lines(texts: string[]): Component {
	return { render: (width) => texts.map((line) => truncateToWidth(line, width, "…")), invalidate() {} };
}

/** Text from a page or a model must not drive the terminal. */
function plain(text: string): string {
	return text
		.replace(/\r\n/g, "\n")
		.replace(/\t/g, "    ")
		.replace(/[^\P{Cc}\n]|\p{Bidi_Control}/gu, "\ufffd");
}
