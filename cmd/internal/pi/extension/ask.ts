// The dialog before a call that a rule, or the ask state of its tool, holds back.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { reason } from "./child.ts";
import { describe } from "./describe.ts";
import { argumentOf, type Ruling } from "./rules.ts";
import { plain } from "./text.ts";

const ONCE = "Allow once";
const WHOLE_TOOL = "Allow for this session";
const DENY = "Deny";
const DENY_WITH_WORDS = "Deny, and tell the model why…";
const MAX_LABEL = 60;

export interface Question {
	name: string;
	args: object;
	/** Judges the call when its turn has come, since an earlier answer may have settled it. */
	rule(): Promise<Ruling>;
	signal?: AbortSignal | undefined;
	/** The call that makes this one, such as a script's. */
	caller?: string | undefined;
}

/** See allowance.go. */
export interface Allowance {
	rules?: string;
	tool?: string;
	project: boolean;
}

/** How a dialog ended. With no outcome, the user went back to its choices. */
type Outcome = { refusal?: string } | undefined;

function oneLine(text: string): string {
	return plain(text).replace(/\s+/g, " ");
}

/** Gives the choices that outlast this call, by their labels. */
function allowances(name: string, { always = [], wholeTool }: Ruling): Map<string, Allowance> {
	if (always.length === 0) {
		const hasNoPatterns = wholeTool && !argumentOf(name);
		return new Map(hasNoPatterns ? [[`Always allow ${oneLine(name)} in this project`, { tool: name, project: true }]] : []);
	}
	const all = oneLine(always.join(", "));
	const patterns = all.length > MAX_LABEL ? `${all.slice(0, MAX_LABEL)}…` : all;
	const label = (scope: string): string =>
		wholeTool ? `Always allow ${patterns} in this ${scope}…` : `Always allow: lift the ask on ${patterns} in this ${scope}`;
	const rules = always.join("\n");
	return new Map([
		[label("session"), { rules, project: false }],
		[label("project"), { rules, project: true }],
	]);
}

function title({ name, args }: Question, { why, wholeTool, file }: Ruling): string {
	const cause = `It asks because ${oneLine(why ?? `the whole of ${name} is set to ask`)}.`;
	const scope = wholeTool ? ` "${WHOLE_TOOL}" covers every call of ${name}.` : "";
	return plain(`Run ${name}?\n\n${describe(args, file)}\n\n${cause}${scope}`);
}

export class Asker {
	/** The tools that the user has allowed for this session. */
	readonly allowed = new Set<string>();
	/** Has Go store what the user allows always. */
	save: (allowance: Allowance) => Promise<unknown> = async () => {};
	private readonly callers = new Map<string, AbortController>();
	private lastDialog: Promise<unknown> = Promise.resolve();

	/** Gives why the call may not run, or nothing if it may. Dialogs take turns. */
	refusal(ctx: ExtensionContext, question: Question): Promise<string | undefined> {
		const { name, signal, caller } = question;
		const withdrawn = AbortSignal.any([signal ?? [], caller ? this.callerEnded(caller) : []].flat());
		const answer = this.lastDialog.then(async () => {
			const ruling = await question.rule();
			if (ruling.action !== "ask") return ruling.refusal;
			let outcome: Outcome;
			while (!outcome && !withdrawn.aborted) outcome = await this.show(ctx, question, ruling, withdrawn);
			return withdrawn.aborted ? `The call of ${name} was cancelled before the user had answered.` : outcome?.refusal;
		});
		this.lastDialog = answer.catch(() => {});
		return answer;
	}

	/** Closes the dialogs of a call that has ended, such as a script that ran out of time. */
	withdraw(caller: string): void {
		this.callers.get(caller)?.abort();
		this.callers.delete(caller);
	}

	private async show(ctx: ExtensionContext, question: Question, ruling: Ruling, signal: AbortSignal): Promise<Outcome> {
		const lasting = allowances(question.name, ruling);
		const options = [ONCE, ...lasting.keys(), ...(ruling.wholeTool ? [WHOLE_TOOL] : []), DENY, DENY_WITH_WORDS];
		const picked = (await ctx.ui.select(title(question, ruling), options, { signal })) ?? DENY;
		const allowance = lasting.get(picked);
		if (allowance) return this.allowAlways(ctx, allowance, ruling);
		if (picked === WHOLE_TOOL && ruling.wholeTool) this.allowed.add(question.name);
		if (picked === WHOLE_TOOL || picked === ONCE) return {};

		const byRule = ruling.wholeTool ? "" : `, and was asked because ${ruling.why}`;
		const denial = `The user denied this call of ${question.name}${byRule}.`;
		const words = picked === DENY_WITH_WORDS ? await ctx.ui.input("What should the model be told?", undefined, { signal }) : "";
		if (words === undefined) return undefined;
		return { refusal: words.trim() ? `${denial} They say: ${words}` : `${denial} Do not try it again unless they ask.` };
	}

	/** Lets the user edit a proposed pattern, for as long as Go refuses it. */
	private async allowAlways(ctx: ExtensionContext, allowance: Allowance, { wholeTool }: Ruling): Promise<Outcome> {
		const editable = wholeTool && allowance.rules !== undefined;
		const heading = `Always allow in this ${allowance.project ? "project" : "session"}. One rule to a line; * matches any text.`;
		let { rules } = allowance;
		let fault = "";
		for (;;) {
			if (editable) rules = await ctx.ui.editor(heading + fault, rules);
			if (editable && rules === undefined) return undefined;
			try {
				await this.save({ ...allowance, rules });
				return {};
			} catch (error) {
				fault = `\nNot saved: ${plain(reason(error))}`;
			}
			if (!editable) {
				ctx.ui.notify(fault.trim(), "error");
				return undefined;
			}
		}
	}

	private callerEnded(caller: string): AbortSignal {
		const controller = this.callers.get(caller) ?? new AbortController();
		this.callers.set(caller, controller);
		return controller.signal;
	}
}
