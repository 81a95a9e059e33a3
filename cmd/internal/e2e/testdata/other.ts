// Another extension, whose commands let a test do what such extensions and users do.
export default function (pi) {
	const command = (name, handler) => pi.registerCommand(name, { handler });
	command("activate", async (names) => pi.setActiveTools([...pi.getActiveTools(), ...names.split(" ")]));
	command("only", async (names) => pi.setActiveTools(names.split(" ")));
	command("save", async (data) => pi.appendEntry("tool-control-selection", JSON.parse(data)));
	command("inventory", async (data) => pi.events.emit("@async23/pi-mcp-control/tool-inventory/v1/snapshot", JSON.parse(data)));
	command("again", async (_args, ctx) => ctx.reload());
	command("back", async (text, ctx) => {
		const prompt = ctx.sessionManager.getEntries().find(({ message }) => message?.role === "user" && message.content[0].text === text);
		await ctx.navigateTree(prompt.id);
	});
	pi.registerTool({
		name: "mcp_search",
		label: "Search",
		description: "Search the docs.",
		parameters: { type: "object", properties: {} },
		execute: async () => ({ content: [] }),
	});
}
