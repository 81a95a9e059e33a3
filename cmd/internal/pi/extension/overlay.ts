// A Pi overlay that shows Go's frames, and sends it keys, the mouse, the size and the theme.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyToClipboard, type ExtensionContext, type Theme } from "@earendil-works/pi-coding-agent";
import { type Component, colorToHex, decodeKittyPrintable, type Focusable, matchesKey, parseKey, type TUI } from "@earendil-works/pi-tui";
import type { Child } from "./child.ts";

const DEFAULT_BACKGROUND = "\x1b[49m";
const PASTE_START = "\x1b[200~";
const PASTE_END = "\x1b[201~";

/** The text that a key types. Older Pis decode only Kitty's form, so modifyOtherKeys' is put in that. */
function typed(data: string): string {
	return /\p{Cc}/u.test(data) ? (decodeKittyPrintable(data.replace(/\[27;(\d+);(\d+)~$/, "[$2;$1u")) ?? "") : data;
}

/** Pi's name for a key. Its parser lacks tmux's Home and End, though its matcher has them, and takes Ctrl+J for Enter. */
function named(data: string): string | undefined {
	if (data === "\n") return "ctrl+j";
	return parseKey(data) ?? (["home", "end"] as const).find((name) => matchesKey(data, name));
}

export class Overlay {
	private tui: TUI | undefined;
	private done: (() => void) | undefined;
	private lines: string[] = [];
	private size = "";
	private surrogate = "";

	constructor(
		private readonly ctx: ExtensionContext,
		private readonly child: Child,
	) {
		Object.assign(child.methods, {
			open: (width: number) => this.open(width),
			frame: (frame: string) => {
				this.lines = frame.split("\n");
				// requestRender would wait out Pi's throttle.
				this.tui?.renderNow();
			},
			copy: (text: string) => copyToClipboard(text),
			edit: (argv: string[]) => this.edit(argv),
		});
	}

	isOpen(): boolean {
		return this.done !== undefined;
	}

	close(): void {
		this.done?.();
		this.done = undefined;
		this.tui = undefined;
	}

	/** Resolves when the overlay has closed. Without a width it spans the screen. */
	private open(width: number): Promise<void> {
		return this.ctx.ui.custom<void>(
			(tui, _theme, _keys, done) => {
				this.tui = tui;
				this.done = done;
				this.lines = [];
				this.size = "";
				const component = this.component(tui);
				component.render(Math.min(width || Infinity, tui.terminal.columns));
				return component;
			},
			{ overlay: true, overlayOptions: { width: width || "100%" } },
		);
	}

	private component(tui: TUI): Component {
		const component: Component & Focusable = {
			focused: false,
			capturesViewportInput: true,
			render: (width) => {
				const size = `${width}x${tui.terminal.rows}`;
				if (size !== this.size) this.child.notify("view", { width, rows: tui.terminal.rows, ...this.theme() });
				this.size = size;
				// A dialog takes the keys but opens under the overlay, where Enter would answer it unseen.
				return component.focused ? this.lines : [];
			},
			invalidate: () => {
				this.size = "";
			},
			handleInput: (data) => this.press(data),
			handleMouse: ({ type, button, x, y, wheelDelta }) => {
				this.child.notify("mouse", { type, button, x, y, wheelDelta });
				return { handled: true, render: false };
			},
		};
		return component;
	}

	private theme(): { colorMode: string; colors: Record<string, string> } {
		const { theme } = this.ctx.ui;
		const colors = Object.entries(theme.colors).map(([token, color]) => {
			// Pi guesses a value for the terminal's own background, and a wrong guess would hide text.
			if (token.endsWith("Bg") && theme.getBgAnsi(token as Parameters<Theme["getBgAnsi"]>[0]) === DEFAULT_BACKGROUND) return [token, ""];
			// An index stays one, so that it follows the terminal's own palette.
			return [token, color.kind === "indexed" ? String(color.index) : colorToHex(color)];
		});
		return { colorMode: theme.getColorMode(), colors: Object.fromEntries(colors) };
	}

	/** Bubble Tea cannot read the Kitty and modifyOtherKeys forms, so Pi's parser does. */
	private press(input: string): void {
		const data = this.surrogate + input;
		// An emoji arrives in two halves.
		this.surrogate = /^[\ud800-\udbff]$/.test(data) ? data : "";
		if (this.surrogate) return;
		if (data.startsWith(PASTE_START))
			this.child.notify("key", { text: data.slice(PASTE_START.length).replace(PASTE_END, ""), paste: true });
		else if (named(data) === "ctrl+z") void this.suspend();
		else this.child.notify("key", { name: named(data), text: typed(data) });
	}

	/** The signal stops Pi before kill returns, and is ignored where no shell could continue it. */
	private suspend(): Promise<void> {
		return this.withoutTerminal(async () => {
			process.kill(0, "SIGTSTP");
		});
	}

	private edit([program = "", ...args]: string[]): Promise<void> {
		return this.withoutTerminal(async () => {
			const [code, signal] = await once(spawn(program, args, { stdio: "inherit" }), "close");
			if (code !== 0) throw new Error(signal ?? `exit status ${code}`);
		});
	}

	private async withoutTerminal(task: () => Promise<void>): Promise<void> {
		const { tui } = this;
		this.tui = undefined;
		tui?.stop();
		try {
			await task();
		} finally {
			tui?.start();
			tui?.requestRender(true);
			if (this.isOpen()) this.tui = tui;
		}
	}
}
