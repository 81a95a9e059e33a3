// Ties one Pi session to its Go child: commands, dialogs and messages.
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { ExtensionAPI, ExtensionContext, SessionStartEvent } from "@earendil-works/pi-coding-agent";
import { firstPrompt, watchInventory } from "./catalog.ts";
import { Child, reason } from "./child.ts";
import { Overlay } from "./overlay.ts";
import { findingsMessage, followEdits } from "./pairing.ts";
import { Selection } from "./selection.ts";
import { registerTools, type ToolSpec } from "./tools.ts";

export interface Manifest {
	build: string;
	oldestPi: string;
	tooOld: string;
	commands: { name: string; description: string }[];
	tools: ToolSpec[];
}

interface Notice {
	text: string;
	level: "info" | "warning" | "error";
}

interface Dialog {
	title: string;
	text: string;
	options: string[];
}

const folder = fileURLToPath(new URL(".", import.meta.url));

export function attach(pi: ExtensionAPI, manifest: Manifest): void {
	const inventory = watchInventory(pi);
	// Pi exits on a clash of names at load, and only now can it say which are taken.
	const stop = pi.on("session_start", (event, ctx) => {
		stop();
		const installedTwice = pi.getCommands().some((command) => command.sourceInfo.path.endsWith("/pairhelm/index.ts"));
		if (!installedTwice) start(pi, manifest, event, ctx, new Selection(pi, ctx, inventory));
	});
}

function start(pi: ExtensionAPI, manifest: Manifest, event: SessionStartEvent, ctx: ExtensionContext, selection: Selection): void {
	let ended = false;
	let warned = "";
	const say = ({ text, level }: Notice): void => {
		if (ended) return;
		if (ctx.hasUI) ctx.ui.notify(text, level);
		else console.error(text);
	};
	const warn = (error: unknown): void => {
		if (reason(error) !== warned) say({ text: reason(error), level: "warning" });
		warned = reason(error);
	};

	const taken: string[] = [];
	const greeting = (): unknown => ({
		build: manifest.build,
		dir: ctx.cwd,
		mode: ctx.mode,
		session: ctx.sessionManager.getSessionId(),
		trusted: ctx.isProjectTrusted(),
		restored: selection.restored,
		taken: taken.splice(0),
	});
	const child = new Child(join(folder, "pairhelm"), greeting, warn);
	const overlay = new Overlay(ctx, child);
	Object.assign(child.methods, {
		say,
		status: (text: string) => ctx.ui.setStatus("pairhelm", text || undefined),
		confirm: ({ title, text }: Dialog) => ctx.ui.confirm(title, text),
		choose: ({ title, options }: Dialog) => ctx.ui.select(title, options),
		ask: ({ title }: Dialog) => ctx.ui.input(title),
		title: () => pi.getSessionName() ?? firstPrompt(ctx),
		message: ({ text, startTurn }: { text: string; startTurn: boolean }) =>
			pi.sendMessage(findingsMessage(text), { triggerTurn: startTurn, deliverAs: "steer" }),
	});

	const own = registerTools(pi, child, manifest.tools);
	taken.push(...own.taken);
	const commands = new Set(pi.getCommands().flatMap(({ name, source }) => (source === "extension" ? name.split(":")[0] : [])));
	for (const { name, description } of manifest.commands) {
		if (commands.has(name)) taken.push(`/${name}`);
		pi.registerCommand(commands.has(name) ? `pairhelm-${name}` : name, {
			description,
			// An overlay lasts as long as its command, so it also closes if the child dies.
			handler: (args) =>
				child
					.call<void>("command", { name, args })
					.finally(() => overlay.close())
					.catch((error) => say({ text: reason(error), level: "error" })),
		});
	}
	if (event.reason !== "startup" && event.reason !== "reload") taken.length = 0;

	selection.follow(child, own.names, warn);
	followEdits(pi, ctx, child, overlay, warn);
	pi.on("resources_discover", () => ({ skillPaths: [join(folder, "skill")] }));
	pi.on("session_shutdown", async () => {
		ctx.ui.setStatus("pairhelm", undefined);
		ended = true;
		selection.stop();
		await child.close();
	});
	// Forking takes Pi some milliseconds, so that waits until it has started. A use sooner than that starts the child itself.
	setTimeout(() => child.ready().catch(warn), 100).unref();
}
