// Holds the extension's rules.ts to the table of cases of session/rules.
import assert from "node:assert";
import { readFileSync } from "node:fs";
import { needsJudging, rulesOn, whileDown } from "../../pi/extension/rules.ts";

let callRules = [];
let tools = {};
let cases = 0;
for (const line of readFileSync(process.argv[2], "utf8").split("\n")) {
	const [first, tool, ...argument] = line.split(" ");
	if (first === "=") {
		const limits = line.slice(2).split("; ");
		const parts = limits.map((limit) => /^(\w+) (.*)$/.exec(limit));
		callRules = parts.filter(([, , text]) => text.includes("(")).map(([, state, call]) => ({ call, state }));
		tools = Object.fromEntries(parts.filter(([, , text]) => !text.includes("(")).map(([, state, name]) => [name, state]));
	}
	// Our patch tool judges its own calls, and a blocked tool needs no judging.
	if ((first !== "ask" && first !== "block") || tool === "apply_patch_codex" || tools[tool] === "block") continue;
	const stoppedByRules = callRules.some(({ state }) => state !== "allow");
	const limits = { rules: rulesOn([{ callRules }], tool), tools, guarded: stoppedByRules || Object.keys(tools).length > 0 };
	assert(needsJudging(tool, limits), `Go would not see: ${line}`);
	if (stoppedByRules || tools[tool] || line.includes("pairhelm")) {
		assert.notEqual(whileDown(tool, argument.join(" "), limits, "").action, "allow", `with Go down, this would run: ${line}`);
	}
	cases++;
}
console.log(`${cases} cases agree`);
