// An MCP server for tests: node tracker.mjs FOLDER COUNT.
// It connects once FOLDER/hold is gone, withdraws delete_issue while FOLDER/withdrawn
// exists, and notes each call in FOLDER/ran.
import { appendFileSync, existsSync, watch } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as delay } from "node:timers/promises";

const [folder, count] = process.argv.slice(2);
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const tool = (name, description, annotations) => ({
	name,
	description,
	annotations,
	inputSchema: { type: "object", properties: { id: { type: "string", description: "The issue's number" } } },
});
const tools = () =>
	[
		tool("list_issues", "List the issues of the tracker.", { readOnlyHint: true }),
		tool("delete_issue", "Delete an issue for good.", { destructiveHint: true }),
		...Array.from({ length: count - 2 }, (_, i) => tool(`report_${i}`, `Make report number ${i}.`, { readOnlyHint: true })),
	].filter(({ name }) => name !== "delete_issue" || !existsSync(`${folder}/withdrawn`));

watch(folder, (_event, name) => name === "withdrawn" && send({ method: "notifications/tools/list_changed" })).unref();
for await (const line of createInterface({ input: process.stdin })) {
	const { id, method, params } = JSON.parse(line);
	if (method === "initialize") {
		while (existsSync(`${folder}/hold`)) await delay(20);
		const serverInfo = { name: "tracker", version: "1" };
		send({ id, result: { protocolVersion: params.protocolVersion, capabilities: { tools: { listChanged: true } }, serverInfo } });
	} else if (method === "tools/list") {
		send({ id, result: { tools: tools() } });
	} else if (method === "tools/call") {
		appendFileSync(`${folder}/ran`, `${params.name}\n`);
		send({ id, result: { content: [{ type: "text", text: `${params.name} ran` }] } });
	} else if (id !== undefined) {
		send({ id, error: { code: -32601, message: "no such method" } });
	}
}
