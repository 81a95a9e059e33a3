// Tells Go of the agent's runs and edits, and lets it hold the agent at the end of one.
import { setTimeout as delay } from "node:timers/promises";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { matchesKey } from "@earendil-works/pi-tui";
import type { Child } from "./child.ts";
import type { Overlay } from "./overlay.ts";
import { factsOf } from "./policy.ts";

export function findingsMessage(content: string): { customType: string; content: string; display: boolean } {
	return { customType: "codex-pair", content, display: true };
}

export function followEdits(pi: ExtensionAPI, ctx: ExtensionContext, child: Child, overlay: Overlay, warn: (error: unknown) => void): void {
	// Go hears of events in order, and Pi does not wait for that.
	let told: Promise<unknown> = Promise.resolve();
	const tell = (method: string, body?: unknown): void => {
		told = told.then(() => child.call(method, body)).catch(warn);
	};
	const heard = (): Promise<unknown> => Promise.race([told, delay(2000, undefined, { ref: false })]);
	// Unset until a tool that can write is called, so that a run which only reads costs nothing.
	let snapshotTaken: Promise<unknown> | undefined;
	const onlyReads = (name: string): boolean => pi.getAllTools().some((tool) => tool.name === name && factsOf(tool).readOnly);

	pi.on("input", ({ text, source, streamingBehavior }) => {
		tell("requested", { text, source, steers: streamingBehavior !== undefined });
		return undefined;
	});
	pi.on("before_agent_start", (event) => {
		if (event.messageType !== "custom") tell("prompted");
	});
	pi.on("tool_call", async ({ toolName }) => {
		if (!snapshotTaken && !onlyReads(toolName)) {
			tell("runStarted");
			snapshotTaken = heard();
		}
		// An edit made before the run's first snapshot would not show in its last.
		await snapshotTaken;
		return undefined;
	});
	pi.on("tool_result", ({ toolName, input, isError }) => {
		if ((toolName === "edit" || toolName === "write") && !isError) tell("edited", String(input.path));
	});
	pi.on("agent_end", () => {
		if (snapshotTaken) tell("runEnded");
	});
	pi.on("agent_settled", async () => {
		if (!snapshotTaken) return;
		snapshotTaken = undefined;
		tell("runSettled");
		// Pi may exit next, and an edit that the user makes next is not the run's.
		await heard();
	});

	pi.on("agent_before_settle", async (event) => {
		if (event.outcome !== "completed") return undefined;
		// This hook has no signal, so Escape is read from the terminal.
		const letGo = new AbortController();
		const stopListening = ctx.ui.onTerminalInput((data) => {
			if (matchesKey(data, "escape") && !overlay.isOpen()) letGo.abort();
			return undefined;
		});
		try {
			if (!(await child.call<boolean>("gated"))) return undefined;
			await told;
			const advice = await child.call<string | undefined>("gate", undefined, { signal: letGo.signal });
			return advice ? { entries: [...event.entries, { type: "custom_message", ...findingsMessage(advice) }], continue: true } : undefined;
		} catch (error) {
			warn(error);
			return undefined;
		} finally {
			stopListening();
		}
	});
}
