// Prints what the extension's policy makes of each case on stdin: node policy.mjs POLICY.ts
import { readFileSync } from "node:fs";

const { Policy } = await import(process.argv[2]);
for (const { choices, tools } of JSON.parse(readFileSync(0, "utf8"))) {
	const policy = new Policy(choices);
	const verdicts = tools.map((tool) => ({
		...policy.decide({ ...tool, reachableWhenInactive: tool.deferred }),
		writing: policy.onWriting(tool),
	}));
	console.log(JSON.stringify({ verdicts, limits: policy.limits }));
}
