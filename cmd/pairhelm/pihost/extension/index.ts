// pairhelm inside Pi. This folder is written by `pairhelm install pi`; edits to it are lost.
import { readFileSync } from "node:fs";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { Manifest } from "./session.ts";

export default async function pairhelm(pi: ExtensionAPI): Promise<void> {
	const manifest: Manifest = JSON.parse(readFileSync(new URL("manifest.json", import.meta.url), "utf8"));
	// Nothing else is imported until this Pi is known to have it.
	const { VERSION } = await import("@earendil-works/pi-coding-agent").catch(() => ({ VERSION: "0" }));
	if (VERSION.localeCompare(manifest.oldestPi, "en", { numeric: true }) < 0) {
		pi.on("session_start", (_event, ctx) => {
			if (ctx.hasUI) ctx.ui.notify(manifest.tooOld, "warning");
			else console.error(manifest.tooOld);
		});
		return;
	}
	const { attach } = await import("./session.ts");
	attach(pi, manifest);
}
