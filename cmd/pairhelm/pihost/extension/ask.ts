// The dialog before each call of a tool in the ask state.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { plain } from "./text.ts";

const ONCE = "Allow once";
const ALWAYS = "Allow for this session";
const DENY = "Deny";
/** A dialog must fit the screen, so the arguments share this many characters. */
const ROOM = 1200;

interface Question {
	name: string;
	args: object;
	signal?: AbortSignal | undefined;
	/** The call that makes this one, such as a script's. */
	caller?: string | undefined;
}

/** Shows every argument. A long one loses its middle, and the text says so. */
function describe(args: object): string {
	const shown = Object.entries(args).map(([key, value]) => `${JSON.stringify(key).slice(1, -1)}: ${JSON.stringify(value)}`);
	const share = Math.max(Math.floor(ROOM / (shown.filter((line) => line.length > 100).length || 1) / 2), 50);
	const cut = (line: string): string =>
		line.length <= 2 * share ? line : `${line.slice(0, share)} [${line.length - 2 * share} characters not shown] ${line.slice(-share)}`;
	return shown.map(cut).join("\n") || "(no arguments)";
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
