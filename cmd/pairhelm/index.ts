// What Pi loads from a checkout that is not built. The package.json beside this leads to a built one.
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function pairhelm(pi: ExtensionAPI): void {
	const checkout = resolve(fileURLToPath(new URL("../..", import.meta.url)));
	const quoted = `'${checkout.replaceAll("'", "'\\''")}'`;
	const notice = `pairhelm is off, since its checkout is not built; with Go installed, run \`npm run build --prefix ${quoted}\`, then /reload.`;
	pi.on("session_start", (event, ctx) => {
		if (event.reason !== "startup" && event.reason !== "reload") return;
		if (ctx.hasUI) ctx.ui.notify(notice, "warning");
		else console.error(notice);
	});
}
