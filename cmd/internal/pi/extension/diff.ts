// Draws a unified diff as Pi draws its own edits.
import { renderDiff, type Theme } from "@earendil-works/pi-coding-agent";

const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;

interface FileDiff {
	title: string;
	notes: string[];
	lines: { sign: string; number?: number; text: string }[];
}

function parse(diff: string): FileDiff[] {
	const files: FileDiff[] = [];
	// A removed line can look like a header, so the hunk's counts say where it ends.
	const old = { at: 0, left: 0 };
	const now = { at: 0, left: 0 };
	for (const line of diff.split("\n")) {
		const file = files.at(-1);
		const hunk = HUNK.exec(line);
		const sign = line[0] ?? " ";
		if (file && old.left + now.left > 0 && " +-".includes(sign)) {
			file.lines.push({ sign, number: sign === "+" ? now.at : old.at, text: line.slice(1) });
			for (const side of [sign === "+" ? [] : old, sign === "-" ? [] : now].flat()) {
				side.at++;
				side.left--;
			}
		} else if (file && hunk) {
			if (file.lines.length > 0) file.lines.push({ sign: " ", text: "..." });
			Object.assign(old, { at: Number(hunk[1]), left: Number(hunk[2] ?? 1) });
			Object.assign(now, { at: Number(hunk[3]), left: Number(hunk[4] ?? 1) });
		} else if (line.startsWith("diff --git ")) {
			files.push({ title: line.replace(/^.* "?b\/|"$/g, ""), notes: [], lines: [] });
		} else if (line.startsWith("--- ") && (!file || file.lines.length > 0)) {
			files.push({ title: line.replace(/^--- "?(a\/)?|"$/g, ""), notes: [], lines: [] });
		} else if (file && /^\+\+\+ "?b\//.test(line)) {
			file.title = line.replace(/^\+\+\+ "?b\/|"$/g, "").trimEnd();
		} else if (file && /^(rename from|deleted file|Binary files|new mode)/.test(line)) {
			file.notes.push(line);
		}
	}
	return files;
}

export function drawDiff(diff: string, theme: Theme): string[] {
	return parse(diff).flatMap(({ title, notes, lines }) => {
		const width = lines.reduce((widest, { number }) => Math.max(widest, String(number ?? "").length), 0);
		const numbered = lines.map(({ sign, number, text }) => `${sign}${String(number ?? "").padStart(width)} ${text}`);
		const heading = [theme.fg("accent", title), ...notes.map((note) => theme.fg("muted", note))].join("  ");
		return ["", heading, ...(lines.length > 0 ? renderDiff(numbered.join("\n")).split("\n") : [])];
	});
}
