// The entry that keeps the user's choices in a Pi session.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Choice, Choices } from "./policy.ts";

export const ENTRY = "tool-control-selection";

export interface Entry {
	/** 0 stands for no entry. */
	version: 0 | 1;
	inactiveToolNames?: string[];
	blockedToolNames?: string[];
	activeToolNames?: string[];
	choices?: Choices;
}

function isEntry(data: unknown): data is Entry {
	const isNames = (list: unknown): boolean => Array.isArray(list) && list.every((name) => typeof name === "string");
	const entry = data as Entry | null | undefined;
	return (
		entry?.version === 1 &&
		isNames(entry.inactiveToolNames) &&
		isNames(entry.blockedToolNames ?? []) &&
		isNames(entry.activeToolNames ?? []) &&
		Array.isArray(entry.choices?.rules ?? [])
	);
}

/** Gives the branch's last entry, and the one that held at its last request if there was a request. */
export function readBranch(ctx: ExtensionContext): { entry?: Entry; recorded?: Entry } {
	let entry: Entry | undefined;
	let recorded: Entry | undefined;
	for (const item of ctx.sessionManager.getBranch()) {
		if (item.type === "custom" && item.customType === ENTRY && isEntry(item.data)) entry = item.data;
		if (item.type === "message" && (item.message.role === "user" || item.message.role === "system")) recorded = entry ?? { version: 0 };
	}
	return { entry, recorded };
}

/** An older entry has only its three lists. There, Pi's own tools that start off are no choice. */
export function choicesOf(entry: Entry | undefined): Choices {
	if (entry?.choices) return entry.choices;
	const all = (names: string[] | undefined, choice: Choice): [string, Choice][] => (names ?? []).map((name) => [name, choice]);
	const off = entry?.inactiveToolNames?.filter((name) => !["grep", "find", "ls", "powershell"].includes(name));
	return {
		names: Object.fromEntries([...all(entry?.activeToolNames, "on"), ...all(off, "off"), ...all(entry?.blockedToolNames, "blocked")]),
	};
}
