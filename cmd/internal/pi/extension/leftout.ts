// Remembers which of our tools another extension has left out of its list, as preset.ts does.
// Pi switches a tool on when it registers, and ours register anew on each resume, fork and reload.
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";

const LEFT_OUT = "pairhelm-left-out";

export function readLeftOut(ctx: ExtensionContext): string[] {
	const entry = ctx.sessionManager.getBranch().findLast((item) => item.type === "custom" && item.customType === LEFT_OUT);
	return entry?.type === "custom" && Array.isArray(entry.data) ? entry.data : [];
}

/** Adds an entry to the branch only if the names have changed. */
export function saveLeftOut(pi: ExtensionAPI, ctx: ExtensionContext, names: string[]): void {
	if (String(names) !== String(readLeftOut(ctx))) pi.appendEntry(LEFT_OUT, names);
}
