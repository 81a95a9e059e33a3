// The extension that pi-subagents loads into each of its children. It holds them to the parent's blocks and ask states.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { Guard, undeclare } from "./blocks.ts";
import { inheritedLimit, inheritedPolicies } from "./children.ts";

export default function pairhelmGuard(pi: ExtensionAPI): void {
	let policies = inheritedPolicies(true);
	// A child in the parent's process sees what the user chooses while it runs.
	pi.on("turn_start", () => {
		policies = inheritedPolicies(true);
	});
	const guard = new Guard(pi, { any: () => policies.length > 0, of: (tool) => inheritedLimit(policies, tool) });
	undeclare(pi, (declared) => guard.blockedAmong(declared));
}
