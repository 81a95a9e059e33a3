// The extension that pi-subagents loads into each of its children. It holds them to the parent's blocks, asks and rules.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { Guard, undeclare } from "./blocks.ts";
import { inheritance, inheritedLimit } from "./children.ts";

export default function pairhelmGuard(pi: ExtensionAPI): void {
	let inherited = inheritance(true);
	let dir = process.cwd();
	// A child in the parent's process sees what the user chooses while it runs.
	pi.on("turn_start", (_event, ctx) => {
		inherited = inheritance(true);
		dir = ctx.cwd;
	});
	const guard = new Guard(pi, {
		any: () => inherited.policies.length > 0,
		of: (tool) => inheritedLimit(inherited.policies, tool),
		policies: () => inherited.policies,
		places: () => [{ dir, program: inherited.places[0]?.program ?? "", ownFiles: [] }, ...inherited.places],
	});
	undeclare(pi, (declared) => guard.blockedAmong(declared));
}
