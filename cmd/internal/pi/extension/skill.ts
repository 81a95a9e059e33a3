// Offers the skill. Handing its folder to Pi would make Pi read every skill a second time and
// warm up its YAML parser, which adds 3% to each start. So it is read at its first use.
import { readFileSync } from "node:fs";
import { type ExtensionAPI, type ExtensionContext, loadSkillsFromDir, type Skill, stripFrontmatter } from "@earendil-works/pi-coding-agent";

const COMMAND = "skill:pairhelm";

export function offerSkill(pi: ExtensionAPI, ctx: ExtensionContext, folder: string, tools: string[]): void {
	let skills: Skill[] | undefined;
	// The skill is about choosing among our tools, so a request that has none of them does not list it.
	pi.on("before_agent_start", ({ systemPromptOptions }) => {
		if (!pi.getActiveTools().some((name) => tools.includes(name))) return;
		skills ??= loadSkillsFromDir({ dir: folder, source: "pairhelm" }).skills;
		systemPromptOptions.skills = [...systemPromptOptions.skills, ...skills];
	});

	if (ctx.hasUI) {
		pi.registerCommand(COMMAND, {
			description: "Give the model the guide to the web and Codex tools",
			handler: async (request) => pi.sendUserMessage(withSkill(folder, request), { deliverAs: "steer" }),
		});
	}
	// Without a UI, Pi would exit before the model had answered a command's message.
	pi.on("input", ({ text }) => {
		if (!`${text} `.startsWith(`/${COMMAND} `)) return undefined;
		return { action: "transform", text: withSkill(folder, text.slice(COMMAND.length + 1)) };
	});
}

/** Gives the message that Pi makes of /skill:NAME and a request. Pi draws this form folded. */
function withSkill(folder: string, request: string): string {
	const path = `${folder}/SKILL.md`;
	const guide = stripFrontmatter(readFileSync(path, "utf8")).trim();
	return `<skill name="pairhelm" location="${path}">\n${guide}\n</skill>\n\n${request.trim()}`.trim();
}
