// The dialog before each call of a tool in the ask state.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { plain } from "./text.ts";

const ONCE = "Allow once";
const ALWAYS = "Allow for this session";
const DENY = "Deny";
/** A dialog must fit the screen, so the long arguments share this much room. */
const MAX_CHARACTERS = 1200;
const MAX_LINES = 16;

interface Question {
	name: string;
	args: object;
	signal?: AbortSignal | undefined;
	/** The call that makes this one, such as a script's. */
	caller?: string | undefined;
}

/** Takes the middle out of a text that is too long for the dialog, and says so. */
function shorten(text: string, maxCharacters: number, maxLines: number): string {
	const lines = text.split("\n");
	if (text.length <= maxCharacters && lines.length <= maxLines) return text;
	const head = lines
		.slice(0, maxLines / 2)
		.join("\n")
		.slice(0, maxCharacters / 2);
	const tail = lines
		.slice(-maxLines / 2)
		.join("\n")
		.slice(-maxCharacters / 2);
	return `${head} [${text.length - head.length - tail.length} characters not shown] ${tail}`;
}

/** Shows every argument. The later lines of a text are marked, so that none can pass for another argument. */
function describe(args: object): string {
	const texts = Object.entries(args).map(([key, value]) => `${key}: ${typeof value === "string" ? value : JSON.stringify(value)}`);
	const long = texts.filter((text) => text.length > 100 || text.includes("\n")).length || 1;
	const fitted = texts.map((text) => shorten(text, Math.max(MAX_CHARACTERS / long, 100), Math.max(MAX_LINES / long, 2)));
	return fitted.map((text) => text.replaceAll("\n", "\n  │ ")).join("\n") || "(no arguments)";
}

export class Asker {
	/** The tools that the user has allowed for this session. */
	readonly allowed = new Set<string>();
	private readonly callers = new Map<string, AbortController>();
	private lastDialog: Promise<unknown> = Promise.resolve();

	/** Gives why the call may not run, or nothing if it may. Dialogs take turns. */
	refusal(ctx: ExtensionContext, { name, args, signal, caller }: Question): Promise<string | undefined> {
		const withdrawn = AbortSignal.any([signal ?? [], caller ? this.callerEnded(caller) : []].flat());
		const answer = this.lastDialog.then(async () => {
			if (this.allowed.has(name)) return undefined;
			const title = plain(`Run ${name}?\n\n${describe(args)}`);
			const picked = withdrawn.aborted ? undefined : await ctx.ui.select(title, [ONCE, ALWAYS, DENY], { signal: withdrawn });
			if (picked === ALWAYS) this.allowed.add(name);
			if (picked === ALWAYS || picked === ONCE) return undefined;
			if (withdrawn.aborted) return `The call of ${name} was cancelled before the user had answered.`;
			return `The user denied this call of ${name}. Do not try it again unless they ask.`;
		});
		this.lastDialog = answer.catch(() => {});
		return answer;
	}

	/** Closes the dialogs of a call that has ended, such as a script that ran out of time. */
	withdraw(caller: string): void {
		this.callers.get(caller)?.abort();
		this.callers.delete(caller);
	}

	private callerEnded(caller: string): AbortSignal {
		const controller = this.callers.get(caller) ?? new AbortController();
		this.callers.set(caller, controller);
		return controller.signal;
	}
}
