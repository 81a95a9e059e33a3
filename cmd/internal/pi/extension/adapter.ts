// What pi-mcp-adapter knows of its servers' tools. Pi itself sees only its proxy and its direct tools.
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { type ExtensionAPI, getAgentDir, type ToolInfo } from "@earendil-works/pi-coding-agent";
import type { Facts } from "./policy.ts";

export const ADAPTER = "pi-mcp-adapter";
export const APPROVAL_EVENT = `${ADAPTER}:tool-approval-request`;

export interface ApprovalRequest {
	serverName: string;
	originalToolName: string;
	prefixedToolName: string;
	args: object;
	origin: string;
	signal?: AbortSignal;
	claim(decide: () => Promise<"deny" | "abstain">): boolean;
}

export interface AdapterTool {
	name: string;
	server: string;
	tool: string;
	description?: string;
	parameters?: unknown;
	registered: boolean;
}

interface CachedServer {
	tools?: { name: string; description?: string; inputSchema?: unknown; uiVisibility?: string[] }[];
	resources?: { name: string; description?: string }[];
}

/** Gives the tools that come from the same extension as the adapter's proxy, or from its folder. */
export function adapterOwned(tools: ToolInfo[]): ToolInfo[] {
	const isProxy = ({ name, description }: ToolInfo): boolean =>
		name === "mcpScript" || (name === "mcp" && description.startsWith("MCP gateway"));
	const home = tools.find(isProxy)?.sourceInfo.path;
	return tools.filter(({ sourceInfo }) => sourceInfo.path === home || sourceInfo.path.includes(`/${ADAPTER}/`));
}

/**
 * Names the servers in the descriptions of the adapter's proxies. Once it has cached their
 * tools, the adapter reports no status until the model first uses it.
 */
function serversInProxies(owned: ToolInfo[]): string[] {
	const inGateway = owned.find(({ name }) => name === "mcp")?.description.match(/^Servers: (.+)$/m)?.[1];
	return (
		inGateway?.split(", ") ?? owned.flatMap(({ description }) => description.match(/^Namespace-proxy for MCP server "(.+?)"\./)?.[1] ?? [])
	);
}

function withPrefix(prefix: string, tool: string): string {
	const safePrefix = prefix.replace(/[^\w-]/gu, (char) => `_${char.codePointAt(0)?.toString(16)}_`);
	const safeTool = tool.replaceAll(".", "_");
	return !prefix || safeTool.startsWith(`${safePrefix}_`) ? safeTool : `${safePrefix}_${safeTool}`;
}

/** The adapter's name for a tool under its default settings. */
export function usualName(server: string, tool: string): string {
	return withPrefix(server, tool);
}

/** The names that its toolPrefix setting can give. */
function possibleNames(server: string, tool: string): string[] {
	return [server, `mcp__${server}`, server.replace(/-?mcp$/i, "") || "mcp", ""].map((prefix) => withPrefix(prefix, tool));
}

function resourceTool(name: string): string {
	const words = name.toLowerCase().match(/[a-z0-9]+/g) ?? [];
	return ["read", ...(/^[a-z]/.test(words[0] ?? "") ? [] : ["resource"]), ...words].join("_");
}

export function factsOfRequest(pi: ExtensionAPI, { serverName, originalToolName, prefixedToolName }: ApprovalRequest): Facts {
	const usual = usualName(serverName, originalToolName);
	const direct = adapterOwned(pi.getAllTools()).some(({ name }) => name === prefixedToolName);
	const names = direct ? { name: prefixedToolName, alias: usual } : { name: usual, alias: prefixedToolName };
	return { ...names, server: serverName, reachableWhenInactive: true };
}

export class Adapter {
	onChange = (): void => {};
	/** The servers of this project. The adapter's cache has those of all projects. */
	private servers: string[] = [];
	private serversInStatus: string[] = [];
	private cache: Record<string, CachedServer | undefined> = {};
	private listed: AdapterTool[] = [];
	private listedFrom = "";

	constructor(pi: ExtensionAPI) {
		pi.events.on(`${ADAPTER}/status/v1`, (status) => {
			const { servers = [] } = status as { servers?: { name: string; disabled?: boolean }[] };
			this.serversInStatus = servers.flatMap(({ name, disabled }) => (disabled ? [] : name));
			this.onChange();
		});
	}

	/** Gives the same array for as long as nothing has changed. */
	tools(all: ToolInfo[]): AdapterTool[] {
		const owned = adapterOwned(all);
		const registered = new Set(owned.map(({ name }) => name));
		this.servers = this.serversInStatus.length > 0 ? this.serversInStatus : serversInProxies(owned);
		if (registered.size === 0 && this.servers.length === 0 && this.listed.length === 0) return this.listed;
		const path = join(getAgentDir(), "mcp-cache.json");
		const from = JSON.stringify([statSync(path, { throwIfNoEntry: false })?.mtimeMs, this.servers, [...registered]]);
		if (from === this.listedFrom) return this.listed;
		this.listedFrom = from;
		try {
			this.cache = JSON.parse(readFileSync(path, "utf8")).servers;
			// With its proxies switched off, only the cache tells where its direct tools come from.
			const servers = this.servers.length > 0 ? this.servers : Object.keys(this.cache);
			this.listed = servers.flatMap((server) => this.toolsOf(server, registered));
		} catch {
			this.cache = {};
			this.listed = [];
		}
		return this.listed;
	}

	/** Names the servers whose tools cannot be listed. */
	unlisted(): string[] {
		return this.servers.filter((server) => !this.cache[server]);
	}

	/** Takes each name that it uses out of registered, since only one server can have it. */
	private toolsOf(server: string, registered: Set<string>): AdapterTool[] {
		const { tools = [], resources = [] } = this.cache[server] ?? {};
		const offered = [
			...tools.filter(({ uiVisibility }) => uiVisibility?.includes("model") ?? true),
			...resources.map(({ name, description }) => ({ name: resourceTool(name), description, inputSchema: undefined })),
		];
		return offered.flatMap(({ name: tool, description, inputSchema }) => {
			const direct = possibleNames(server, tool).find((name) => registered.delete(name));
			if (!direct && !this.servers.includes(server)) return [];
			return { name: direct ?? usualName(server, tool), server, tool, description, parameters: inputSchema, registered: Boolean(direct) };
		});
	}
}
