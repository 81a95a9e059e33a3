// Keeps blocked tools from being declared or run, whoever switches them on, and tells the model why.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

function blockNotice(names: string[]): string {
	return `The user has blocked ${names.join(", ")}. A blocked tool does not run, however it is called; go on without it, or ask the user.`;
}

export function guardBlocked(pi: ExtensionAPI, blocked: ReadonlySet<string>): void {
	pi.on("tool_call", ({ toolName }) => (blocked.has(toolName) ? { block: true, reason: blockNotice([toolName]) } : undefined));
	pi.on("context_with_system", ({ messages }) => {
		if (blocked.size === 0) return undefined;
		const allowed = <Tool extends { name: string }>(tools: Tool[]): Tool[] => tools.filter((tool) => !blocked.has(tool.name));
		for (const message of messages) {
			if (message.role !== "system") continue;
			if (message.toolsAdded) message.toolsAdded = allowed(message.toolsAdded);
			if (message.toolsRemoved) message.toolsRemoved = allowed(message.toolsRemoved);
		}
		return { messages };
	});
	// Pi would only say that the tool is not found, or that tool search has loaded it.
	pi.on("message_end", ({ message }) => {
		if (message.role !== "toolResult" || !blocked.has(message.toolName)) return undefined;
		return { message: { ...message, content: [{ type: "text", text: blockNotice([message.toolName]) }] } };
	});
	pi.on("tool_result", ({ toolName, input, content }) => {
		if (toolName !== "tool_search" && toolName !== "codemode") return undefined;
		const texts = toolName === "codemode" ? Object.values(input) : content.map((part) => (part.type === "text" ? part.text : ""));
		const words = new Set(texts.join(" ").match(/[\w-]+/g));
		const named = [...blocked].filter((name) => words.has(name));
		return named.length > 0 ? { content: [...content, { type: "text", text: blockNotice(named) }] } : undefined;
	});
}
