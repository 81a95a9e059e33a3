// Keeps Pi's tool_search from loading a tool that the user has switched off.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { offNotice } from "./blocks.ts";

const SEARCH = "tool_search";

/** Takes some tools out of tool_search's answer, which is a count and then a line for each. */
function answerWithout(answer: string, unwanted: string[], left: number): string {
	if (left === 0) return "No matching tools found.";
	const lines = answer.split("\n").filter((line) => !unwanted.some((name) => line.startsWith(`- ${name}:`)));
	return lines.join("\n").replace(/\d+ tools?/, left === 1 ? "1 tool" : `${left} tools`);
}

export class ToolSearch {
	/** The tools that were active when each running search began. */
	private readonly running = new Map<string, string[]>();

	constructor(
		private readonly pi: ExtensionAPI,
		isOff: (name: string) => boolean,
		unload: (names: string[]) => void,
	) {
		pi.on("tool_call", ({ toolName, toolCallId }) => {
			if (toolName === SEARCH) this.running.set(toolCallId, pi.getActiveTools());
		});
		pi.on("tool_execution_end", ({ toolCallId }) => void this.running.delete(toolCallId));
		pi.on("tool_result", ({ toolName, content, details }) => {
			const loaded = toolName === SEARCH ? ((details as { loaded?: string[] } | undefined)?.loaded ?? []) : [];
			const off = loaded.filter(isOff);
			if (off.length === 0) return undefined;
			unload(off);
			const left = loaded.filter((name) => !off.includes(name));
			const answer = content.map((part) => (part.type === "text" ? answerWithout(part.text, off, left.length) : "")).join("\n");
			return { content: [{ type: "text", text: `${answer}\n${offNotice(off)}` }], details: { loaded: left } };
		});
	}

	/** Reports whether a tool is active, and not only because a search has just loaded it. */
	isActive(name: string): boolean {
		return [this.pi.getActiveTools(), ...this.running.values()].every((names) => names.includes(name));
	}
}
