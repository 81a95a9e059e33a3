// What Pi loads when the repository is installed as a package: the extension that `npm run build` made.
// Released copies of the extension know another by a path that ends in /pairhelm/index.ts.
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default async function pairhelm(pi: ExtensionAPI): Promise<void> {
	const checkout = fileURLToPath(new URL("../..", import.meta.url));
	const built = `${checkout}.build/index.ts`;
	if (existsSync(built)) return (await import(built)).default(pi);

	const quoted = `'${checkout.replaceAll("'", "'\\''")}'`;
	const notice = `pairhelm is off, since its checkout is not built; with Go installed, run \`npm run build --prefix ${quoted}\`, then /reload.`;
	pi.on("session_start", (event, ctx) => {
		if (event.reason !== "startup" && event.reason !== "reload") return;
		if (ctx.hasUI) ctx.ui.notify(notice, "warning");
		else console.error(notice);
	});
}
