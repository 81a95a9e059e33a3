// The tool with which the model finds and loads the tools that the user has put on demand.
// session/selection/loader.go counts its cost.
import type { ExtensionAPI, ToolInfo } from "@earendil-works/pi-coding-agent";

const MAX_NAMED = 60;
const MAX_FOUND = 5;

/** Gives the tools that the query names, or else those whose texts have most of its words. */
function search(tools: ToolInfo[], query: string): ToolInfo[] {
	const words: string[] = query.toLowerCase().match(/[\p{L}\p{N}_-]+/gu) ?? [];
	const named = tools.filter(({ name }) => words.includes(name.toLowerCase()));
	if (named.length > 0) return named;
	// Words such as "a" are in every text, and what is loaded stays in every request.
	const telling = words.filter((word) => !/^(\w{1,2}|the|and|for)$/.test(word));
	const scored = tools.map((tool) => {
		const text = `${tool.name} ${tool.description}`.toLowerCase();
		return { tool, score: telling.filter((word) => text.includes(word)).length };
	});
	const top = scored.reduce((highest, { score }) => Math.max(highest, score), 1);
	const best = scored.filter(({ score }) => score === top);
	return best.slice(0, MAX_FOUND).map(({ tool }) => tool);
}

export class Loader {
	/** Unset until it is first needed. */
	name: string | undefined;
	private tools: ToolInfo[] = [];
	private description = "";

	constructor(
		private readonly pi: ExtensionAPI,
		private readonly load: (names: string[]) => void,
	) {}

	/** Makes these the tools that it offers. */
	offer(tools: ToolInfo[]): void {
		this.tools = tools;
		const names = tools.slice(0, MAX_NAMED).map(({ name }) => name);
		const more = tools.length > MAX_NAMED ? `, and ${tools.length - MAX_NAMED} more` : "";
		const description = `Load tools that you can use but that are not declared yet: ${names.join(", ")}${more}.`;
		if (tools.length === 0 || description === this.description) return;
		this.description = description;
		this.name ??= this.pi.getAllTools().some(({ name }) => name === "load_tools") ? "pairhelm_load_tools" : "load_tools";
		this.pi.registerTool({
			name: this.name,
			label: "Load tools",
			description,
			parameters: {
				type: "object",
				properties: { query: { type: "string", description: "Their names, or words for what you need" } },
				required: ["query"],
			},
			exposure: "model-only",
			execute: async (_id, args) => ({ content: [{ type: "text", text: this.answer((args as { query: string }).query) }], details: {} }),
		});
	}

	private answer(query: string): string {
		const found = search(this.tools, query);
		if (found.length === 0) return "No tool on demand matches. Give a name from this tool's description, or other words.";
		this.load(found.map(({ name }) => name));
		return ["Loaded; call them as usual:", ...found.map(({ name, description }) => `- ${name}: ${description.split("\n")[0]}`)].join("\n");
	}
}
