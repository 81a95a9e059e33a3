// Lists Pi's skills for Go, leaves those that are off out of the prompt, and offers our own.
import { readFileSync } from "node:fs";
import {
	type BuildSystemPromptOptions,
	type ExtensionAPI,
	type ExtensionContext,
	formatSkillsForPrompt,
	loadSkillsFromDir,
	type Skill,
	type SourceInfo,
	stripFrontmatter,
} from "@earendil-works/pi-coding-agent";

const PREFIX = "skill:";
const COMMAND = `${PREFIX}pairhelm`;

/** See PiSkill in session/selection. */
interface Listing {
	name: string;
	description: string;
	sourceInfo: Partial<SourceInfo>;
	unlisted?: boolean;
	own?: boolean;
}

/** Reads one line of a skill's front matter. Pi's parser would have to warm up, which adds 3% to a start. */
function frontMatter(path: string, key: string): string | undefined {
	try {
		const [, head = ""] = readFileSync(path, "utf8").split(/^\ufeff?---\s*$/m);
		return head.match(new RegExp(`^${key}:(.*)$`, "m"))?.[1]?.trim();
	} catch {
		return undefined;
	}
}

/** Gives a whole prompt that another extension has made, with another list of skills. */
function withSkills(prompt: string, before: Skill[], after: Skill[]): string {
	let changed = prompt;
	for (const reader of ["read", "bash", "indirect"] as const) {
		const list = formatSkillsForPrompt(before, reader).trim();
		if (list) changed = changed.replace(list, () => formatSkillsForPrompt(after, reader).trim());
	}
	return changed;
}

export class Skills {
	/** By their files. */
	private readonly listings = new Map<string, Listing>();
	/** The skills of the latest prompt, where an extension can add some that have no command. */
	private inPrompt: Skill[] = [];
	private ours: Skill[] | undefined;

	constructor(
		private readonly pi: ExtensionAPI,
		private readonly folder: string,
		private readonly isOff: (name: string) => boolean,
	) {}

	list(): Listing[] {
		const byName = new Map<string, Listing>();
		const ownPath = `${this.folder}/SKILL.md`;
		const own = (): Listing => ({
			name: "pairhelm",
			description: frontMatter(ownPath, "description") ?? "",
			sourceInfo: { path: ownPath },
			own: true,
		});
		for (const { name, description = "", source, sourceInfo } of this.pi.getCommands()) {
			if (source !== "skill") continue;
			const listing = this.remembered(sourceInfo.path, () => ({
				name: name.slice(PREFIX.length),
				description,
				sourceInfo,
				unlisted: /^true\b/i.test(frontMatter(sourceInfo.path, "disable-model-invocation") ?? ""),
			}));
			byName.set(listing.name, listing);
		}
		for (const { name, description, sourceInfo, filePath, disableModelInvocation } of this.inPrompt) {
			byName.set(name, { name, description, sourceInfo: { ...sourceInfo, path: filePath }, unlisted: disableModelInvocation });
		}
		if (!byName.has("pairhelm")) byName.set("pairhelm", this.remembered(ownPath, own));
		return [...byName.values()];
	}

	private remembered(path: string, read: () => Listing): Listing {
		const listing = this.listings.get(path) ?? read();
		this.listings.set(path, listing);
		return listing;
	}

	/** Must follow the hook that waits for the branch's choices. */
	offer(ctx: ExtensionContext, ownTools: string[]): void {
		this.pi.on("before_agent_start", ({ systemPromptOptions }) => this.choose(systemPromptOptions, ownTools));
		offerCommand(this.pi, ctx, this.folder);
	}

	private choose(options: BuildSystemPromptOptions, ownTools: string[]): void {
		const before = options.skills ?? [];
		this.inPrompt = before;
		let offered = before;
		// Our skill is about choosing among our tools, so a request that has none of them does not list it.
		// Handing its folder to Pi would make Pi read every skill a second time, so it is read at its first use.
		if (this.pi.getActiveTools().some((name) => ownTools.includes(name))) {
			this.ours ??= loadSkillsFromDir({ dir: this.folder, source: "pairhelm" }).skills;
			offered = [...before, ...this.ours];
		}
		options.skills = offered.filter(({ name }) => !this.isOff(PREFIX + name));
		if (options.forceSystemPrompt !== undefined) options.forceSystemPrompt = withSkills(options.forceSystemPrompt, before, options.skills);
	}
}

function offerCommand(pi: ExtensionAPI, ctx: ExtensionContext, folder: string): void {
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
