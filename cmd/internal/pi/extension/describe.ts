// Shows a call to the user who is asked about it.
import { readFileSync, statSync } from "node:fs";
import { generateDiffString } from "@earendil-works/pi-coding-agent";

/** A dialog must fit the screen, so the long arguments share this much room. */
const MAX_CHARACTERS = 1200;
const MAX_LINES = 14;
/** Comparing larger texts would keep the user waiting. */
const MAX_DIFF_BYTES = 100_000;

interface Change {
	path?: unknown;
	content?: unknown;
	edits?: { oldText: string; newText: string }[];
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
	if (head.length + tail.length >= text.length) return text;
	return `${head} [${text.length - head.length - tail.length} characters not shown] ${tail}`;
}

/** Shows every argument. The later lines of a text are marked, so that none can pass for another argument. */
function listed(args: object): string {
	const texts = Object.entries(args).map(([key, value]) => `${key}: ${typeof value === "string" ? value : JSON.stringify(value)}`);
	const long = texts.filter((text) => text.length > 100 || text.includes("\n")).length || 1;
	const fitted = texts.map((text) => shorten(text, Math.max(MAX_CHARACTERS / long, 100), Math.max(MAX_LINES / long, 2)));
	return fitted.map((text) => text.replaceAll("\n", "\n  │ ")).join("\n") || "(no arguments)";
}

/** A file that is not there is empty. One that cannot be shown gives nothing. */
function textOfFile(path: string): string | undefined {
	try {
		const file = statSync(path, { throwIfNoEntry: false });
		if (!file) return "";
		return file.isFile() && file.size <= MAX_DIFF_BYTES ? readFileSync(path, "utf8") : undefined;
	} catch {
		return undefined;
	}
}

/** Gives the texts to compare: the file before and after, or else each edit's own two. */
function sides({ content, edits }: Change, file: string): [string, string][] {
	const before = textOfFile(file);
	if (typeof content === "string") return before === undefined ? [] : [[before, content]];
	if (!Array.isArray(edits)) return [];
	const fitsOnce = ({ oldText }: { oldText: string }): boolean => before?.split(oldText).length === 2;
	if (before === undefined || !edits.every(fitsOnce)) return edits.map(({ oldText, newText }) => [`${oldText}\n`, `${newText}\n`]);
	// Each edit is about the file as it was, so the last comes first.
	const lastFirst = edits.toSorted((a, b) => before.indexOf(b.oldText) - before.indexOf(a.oldText));
	return [[before, lastFirst.reduce((text, { oldText, newText }) => text.replace(oldText, () => newText), before)]];
}

/** Shows a change to a file as a diff, and any other call as its arguments. */
export function describe(args: object, file: string | undefined): string {
	const pairs = file ? sides(args, file) : [];
	if (pairs.length === 0 || pairs.flat().join("").length > 2 * MAX_DIFF_BYTES) return listed(args);
	const diff = pairs.map(([before, after]) => generateDiffString(before, after, 1).diff).join("\n");
	return listed({ path: (args as Change).path, diff: `\n${diff}` });
}
