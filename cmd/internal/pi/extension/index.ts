// pairhelm inside Pi. An install writes this folder, so edits to an installed copy are lost.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { Manifest } from "./session.ts";

/** An error at load would stop Pi from starting, so each becomes a notice. */
export default async function pairhelm(pi: ExtensionAPI): Promise<void> {
	const folder = fileURLToPath(new URL(".", import.meta.url));
	const standAside = (notice: string): void => {
		pi.on("session_start", (event, ctx) => {
			if (event.reason !== "startup" && event.reason !== "reload") return;
			if (ctx.hasUI) ctx.ui.notify(notice, "warning");
			else console.error(notice);
		});
	};
	let repair = "install it again, as with `pairhelm install pi`";
	try {
		const manifest: Manifest = JSON.parse(readFileSync(`${folder}manifest.json`, "utf8"));
		repair = manifest.way.repair;
		// Nothing else is imported until this Pi is known to have it.
		if (isOlder(await piVersion(), manifest.oldestPi)) return standAside(manifest.tooOld);
		const program = { path: findProgram(folder, manifest.way.programScope), repair };
		const { attach } = await import("./session.ts");
		attach(pi, { manifest, folder, program });
	} catch (error) {
		const [cause] = String(error instanceof Error ? error.message : error).split("\n");
		standAside(`pairhelm in ${folder} is off: ${cause}; ${repair}, then /reload.`);
	}
}

/** An old Pi has its package under another name. In a background sub-agent, only an import finds it. */
async function piVersion(): Promise<string> {
	try {
		return (await import("@earendil-works/pi-coding-agent")).VERSION ?? "0";
	} catch {
		return "0";
	}
}

/** Comparing with a locale would load its collation tables, which takes milliseconds. */
function isOlder(version: string, than: string): boolean {
	const padded = (text: string): string => text.replace(/\d+/g, (digits) => digits.padStart(6, "0"));
	return padded(version) < padded(than);
}

function findProgram(folder: string, scope: string | undefined): string {
	if (!scope) return `${folder}pairhelm`;
	const platform = `${process.platform}-${process.arch}`;
	try {
		return createRequire(folder).resolve(`${scope}/${platform}/pairhelm`);
	} catch {
		throw new Error(`its program for ${platform} was not installed (there is one for Linux and macOS, on x64 and arm64)`);
	}
}
