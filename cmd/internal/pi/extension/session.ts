// Ties one Pi session to its Go child: commands, dialogs and messages.
import { execFileSync } from "node:child_process";
import {
	type ExtensionAPI,
	type ExtensionContext,
	type SessionStartEvent,
	type SourceInfo,
	VERSION,
} from "@earendil-works/pi-coding-agent";
import type { AutocompleteItem } from "@earendil-works/pi-tui";
import { firstPrompt } from "./catalog.ts";
import { Child, type Program, reason } from "./child.ts";
import { Overlay } from "./overlay.ts";
import { findingsMessage, followEdits } from "./pairing.ts";
import { firstCopy, Selection } from "./selection.ts";
import type { ToolSpec } from "./tools.ts";

export interface Manifest {
	build: string;
	oldestPi: string;
	tooOld: string;
	commands: { name: string; description: string }[];
	tools: ToolSpec[];
	way: { throughPi: boolean; programScope?: string; repair: string };
}

interface Installation {
	manifest: Manifest;
	folder: string;
	program: Program;
}

/** One of our names, and the extension that has it. */
interface Taken {
	name: string;
	by: SourceInfo;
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

/** The command by which other installations know the one that is in use. */
const OWN_COMMAND = "pairhelm";

/** Of several installations, the one that Pi loads first is used. */
export function attach(pi: ExtensionAPI, installation: Installation): void {
	const newSelection = (): Selection => new Selection(pi, installation.manifest.tools, `${installation.folder}skill`);
	const selection = firstCopy(pi) ? newSelection() : undefined;
	// This gets its handler in start.
	if (selection) pi.registerCommand(OWN_COMMAND, { handler: async () => {} });
	// Pi exits on a clash of names at load, and only now can it say which are taken.
	const stop = pi.on("session_start", (event, ctx) => {
		stop();
		const inUse = selection ? undefined : otherInstallation(pi);
		// Pi drops a package that it has loaded if a project then names the same one.
		if (!inUse) start(pi, installation, event, ctx, selection ?? newSelection());
		else if (isLaunch(event)) tell(ctx, { text: twiceNotice(installation, ctx, inUse), level: "warning" });
	});
}

function otherInstallation(pi: ExtensionAPI): SourceInfo | undefined {
	return pi.getCommands().find(({ name, source }) => name === OWN_COMMAND && source === "extension")?.sourceInfo;
}

function twiceNotice({ folder, program }: Installation, ctx: ExtensionContext, inUse: SourceInfo): string {
	try {
		return execFileSync(program.path, ["pi-bridge", "twice", ctx.cwd, JSON.stringify(inUse), folder], { encoding: "utf8", stdio: "pipe" });
	} catch {
		return `pairhelm is installed twice, and the one in ${folder} is damaged; remove it, or ${program.repair}.`;
	}
}

/** Notices about the installation are not repeated for each new session of one Pi. */
function isLaunch(event: SessionStartEvent): boolean {
	return event.reason === "startup" || event.reason === "reload";
}

function tell(ctx: ExtensionContext, { text, level }: Notice): void {
	if (!text) return;
	if (ctx.hasUI) ctx.ui.notify(text, level);
	else console.error(text);
}

/** Registers the slash commands, and gives those whose names were taken. They move to /pairhelm-NAME. */
function registerCommands(pi: ExtensionAPI, manifest: Manifest, child: Child, run: (name: string, args: string) => Promise<void>): Taken[] {
	const existing = pi.getCommands().filter(({ name, source }) => source === "extension" && name !== OWN_COMMAND);
	const taken: Taken[] = [];
	for (const { name, description } of manifest.commands) {
		// Pi numbers the commands that share a name, as in tools:1.
		const owners = existing.filter((command) => command.name.split(":")[0] === name);
		taken.push(...owners.map(({ sourceInfo }) => ({ name: `/${name}`, by: sourceInfo })));
		pi.registerCommand(owners.length > 0 ? `pairhelm-${name}` : name, {
			description,
			handler: (args) => run(name, args),
			getArgumentCompletions:
				name === "tools" ? (typed) => child.call<AutocompleteItem[] | null>("presets", typed).catch(() => null) : undefined,
		});
	}
	return taken;
}

function takenTools(pi: ExtensionAPI, names: string[]): Taken[] {
	if (names.length === 0) return [];
	return pi.getAllTools().flatMap(({ name, sourceInfo }) => (names.includes(name) ? { name, by: sourceInfo } : []));
}

function start(
	pi: ExtensionAPI,
	{ manifest, folder, program }: Installation,
	event: SessionStartEvent,
	ctx: ExtensionContext,
	selection: Selection,
): void {
	let ended = false;
	let warned = "";
	const say = (notice: Notice): void => {
		if (!ended) tell(ctx, notice);
	};
	const warn = (error: unknown): void => {
		if (reason(error) !== warned) say({ text: reason(error), level: "warning" });
		warned = reason(error);
	};

	const taken: Taken[] = [];
	const greeting = (): unknown => ({
		build: manifest.build,
		piVersion: VERSION,
		dir: ctx.cwd,
		mode: ctx.mode,
		session: ctx.sessionManager.getSessionId(),
		trusted: ctx.isProjectTrusted(),
		restored: selection.restored,
		taken: taken.splice(0),
		way: manifest.way,
		launched: isLaunch(event),
	});
	const child = new Child(program, greeting, warn);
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

	const ownFiles = [folder, program.path, ctx.sessionManager.getSessionFile() ?? []].flat();
	const own = selection.start(event, ctx, child, { dir: ctx.cwd, program: program.path, ownFiles }, warn);
	// An overlay lasts as long as its command, so it also closes if the child dies.
	const takenCommands = registerCommands(pi, manifest, child, (name, args) =>
		child
			.call<void>("command", { name, args })
			.finally(() => overlay.close())
			.catch((error) => say({ text: reason(error), level: "error" })),
	);
	if (isLaunch(event)) taken.push(...takenTools(pi, own.taken), ...takenCommands);

	followEdits(pi, ctx, child, overlay, warn);
	pi.on("session_shutdown", async () => {
		ctx.ui.setStatus("pairhelm", undefined);
		ended = true;
		selection.stop();
		await child.close();
	});
	// Forking takes Pi some milliseconds, so that waits until it has started. A use sooner than that starts the child itself.
	setTimeout(() => child.ready().catch(warn), 100).unref();
}
